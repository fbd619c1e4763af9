"""How many words each stream has to itself: alone, among siblings, and among jumped copies."""

import collections
import functools
import itertools

import numpy as np
import pytest
from numpy.random import SeedSequence
from numpy.random.bit_generator import ISeedSequence

from generators.helpers import THESIS, at, position_of, positions_of
from nnbitgen import (
    CombinedShiftRegister75,
    ManyVisible1184,
    Orthogonal66,
    PermutedMaximal37,
    XorParity40,
)
from nnbitgen.generators._many_visible import SLOTS
from nnbitgen.generators._permuted_maximal import STARTS
from nnbitgen.networks import maximal, permuted, thesis
from nnbitgen.networks._cores import WAYPOINT_SPACING, waypoints_31
from nnbitgen.networks._inputs import bits_of

HALF = 2_021_490_384 // 2
# The ticks after which the bits come again, as they were or complemented.
LAPS = {
    CombinedShiftRegister75: (2**11 - 1) * (2**25 - 1) * (2**29 - 1),
    XorParity40: 32_767 * 106_651,
    Orthogonal66: 309_426_758 // 2,
}
# What the docs promise, in words: for a seed alone; for n siblings, times n; the same for jumps,
# and up to which n.
PROMISES = {
    PermutedMaximal37: (1.3e6, 1.9e6, 0.56e6, 100),
    CombinedShiftRegister75: (5.7e17, 1.9e17, 1.9e17, 1000),
    XorParity40: (54.6e6, 18e6, 18e6, 1000),
    Orthogonal66: (2.4e6, 0.8e6, 0.8e6, 1000),
    ManyVisible1184: (2.9e6, 0.95e6, 1.2e6, 4),
}


@functools.cache
def twins():
    """Each stretch of half of the 37 neurons' cycle: its start, its length, how far on its twin is.

    Neuron 26 acts only where neurons 0 to 25 alternate. Between two such ticks, the state with
    that neuron flipped shows the same bits.
    """
    core = permuted(maximal(31), thesis.PERMUTATION_31)
    waypoints = waypoints_31().tolist()
    known = {w ^ flip: leg for leg, w in enumerate(waypoints) for flip in (0, 2**31 - 1)}

    def tick_of(state):
        bits = core.run(bits_of(state, 31), WAYPOINT_SPACING)
        later = np.packbits(bits, axis=1, bitorder="little").view("<u4")[:, 0].tolist()
        ticks, leg = next((t, known[x]) for t, x in enumerate(later, 1) if x in known)
        return (leg * WAYPOINT_SPACING - ticks) % HALF

    ends = np.array([tick_of(0x1555555 | rest << 26) for rest in range(32)])
    lengths = ((ends[:, np.newaxis] - ends - 1) % HALF + 1).min(axis=1)
    return (ends - lengths) % HALF, lengths, (ends[np.arange(32) ^ 1] - ends) % HALF


def least_gap(positions, lap):
    ordered = sorted(position % lap for position in positions)
    return min(b - a for a, b in zip(ordered, [*ordered[1:], ordered[0] + lap], strict=True))


def fresh_words(cls, streams):
    """The words that streams with these positions give before any shows bits that one has shown."""
    if cls in LAPS:
        return least_gap([position for (position,) in streams], LAPS[cls]) / 64
    copies = np.ravel(streams)
    ticks = least_gap(copies.tolist(), HALF)
    for start, length, lag in zip(*twins(), strict=True):
        # How far each copy is into the stretch, and into its twin; negative while on its way.
        one, other = (
            (copies - first - length) % HALF + length - HALF for first in (start, start + lag)
        )
        one, other = one[one > -ticks, np.newaxis], other[other > -ticks]
        met = np.maximum(np.maximum(one, other), 0) - np.minimum(one, other)
        ticks = met.min(initial=ticks)
    return ticks * len(streams[0]) / 64


def extremes(cls):
    """Generators at the first and at the last place where a seed can start."""
    starts = cls(0)._cycle.starts
    if cls is not ManyVisible1184:
        return [at(cls, starts[0]), at(cls, starts[-1])]
    generators = [cls(0), cls(0)]
    for first, generator in enumerate(generators):
        # Each copy is as near as it can be to one of its neighbours.
        positions = [slot + starts[-((first + k) % 2)] for k, slot in enumerate(SLOTS)]
        generator.state = generator.state | {"state": {"positions": positions}}
    return generators


def repeats(streams, probes):
    """How often a probe, or its complement, starts at any bit of the streams."""
    wanted = np.concatenate([probes, ~probes])
    is_likely = np.zeros(2**16, bool)
    is_likely[wanted.astype(np.uint16)] = True
    found = 0
    for words in streams:
        for shift in np.arange(64, dtype=np.uint64):
            shifted = words[:-1] >> shift | words[1:] << np.uint64(1) << (np.uint64(63) - shift)
            found += np.isin(shifted[is_likely[shifted.astype(np.uint16)]], wanted).sum()
    return found


def test_the_37_neurons_show_each_stretch_twice_in_half_a_cycle():
    for start, length, lag in zip(*map(np.ndarray.tolist, twins()), strict=True):
        for tick in (start, start + length // 2, start + length - 64 * 20):
            one, other = (at(PermutedMaximal37, t).random_raw(20) for t in (tick, tick + lag))
            assert set((one ^ other).tolist()) in ({0}, {2**64 - 1})


def test_the_37_neurons_start_in_ten_stretches_that_lead_back_to_the_first():
    starts, _, lags = twins()
    assert sum(start in STARTS for start in starts.tolist()) == 10
    assert not any(
        t in STARTS and (t + lag) % HALF in STARTS
        for t, lag in zip(starts.tolist(), lags.tolist(), strict=True)
    )
    assert lags[starts == STARTS.start] == len(STARTS)


@pytest.mark.parametrize("cls", THESIS)
def test_a_seed_alone(cls):
    starts = STARTS if cls is ManyVisible1184 else cls(0)._cycle.starts
    streams = [positions_of(generator) for generator in extremes(cls) + list(map(cls, range(30)))]
    assert all(position in starts for stream in streams for position in stream)
    assert min(fresh_words(cls, [stream]) for stream in streams) >= PROMISES[cls][0]


@pytest.mark.parametrize("cls", THESIS)
@pytest.mark.parametrize("seed", range(3))
def test_a_parent_and_its_children(cls, seed):
    parent = cls(seed)
    positions = list(map(positions_of, [parent, *parent.spawn(3), *parent.spawn(296)]))
    for n in [*range(2, 32), 71, 170, 300]:
        assert fresh_words(cls, positions[:n]) >= PROMISES[cls][1] / n


@pytest.mark.parametrize("cls", THESIS)
@pytest.mark.parametrize("where", [0, -1])
def test_jumped_copies(cls, where):
    *_, words, most = PROMISES[cls]
    first = extremes(cls)[where]
    positions = [positions_of(first.jumped(k)) for k in range(most)]
    for n in range(2, most + 1):
        assert fresh_words(cls, positions[:n]) >= words / n


@pytest.mark.parametrize("cls", THESIS)
def test_later_generations(cls):
    families = [[tuple(positions_of(one)) for one in child.spawn(8)] for child in cls(7).spawn(8)]
    for family in families:
        assert fresh_words(cls, family) >= PROMISES[cls][1] / 8
    elders = [cls(7), *cls(7).spawn(8), *map(cls(7).jumped, range(1, 9))]
    assert len({tuple(positions_of(elder)) for elder in elders}.union(*families)) == 81


@pytest.mark.parametrize(
    ("cls", "words"),
    [(PermutedMaximal37, 400_000), (Orthogonal66, 100_000)],
)
def test_no_two_siblings_are_equal_or_complementary(cls, words):
    streams = [child.random_raw(words) for child in cls(0).spawn(8)]
    probes = np.concatenate([stream[:: words // 8] for stream in streams])
    assert repeats(streams, probes) == len(probes)


def test_the_40_neurons_show_short_stretches_again_within_a_lap():
    core_ticks, register_ticks = 106_651, 32_767
    core = permuted(maximal(20), thesis.PERMUTATION_20)
    # A stretch and its complement have the same changes.
    changes = np.diff(core.run(bits_of(1, 20), core_ticks + 4096)[:, 0] == 1).tobytes()

    def lags(bits):
        ticks_of = collections.defaultdict(list)
        for tick in range(core_ticks):
            ticks_of[hash(changes[tick : tick + bits - 1])].append(tick)
        in_core = {b - a for ts in ticks_of.values() for a, b in itertools.permutations(ts, 2)}
        # The whole network repeats the stretch when the register is back too.
        return [
            register_ticks * (lag * pow(register_ticks, -1, core_ticks) % core_ticks)
            for lag in in_core
        ]

    assert min(lags(64)) // 64 == 569_838
    assert not lags(4096)


def test_no_two_of_the_32_copies_are_equal_or_complementary():
    generator = ManyVisible1184(0)
    positions = positions_of(generator)
    octets = generator.random_raw(1 << 20).astype("<u8").view(np.uint8).reshape(-1, 4)
    copies = [np.packbits(octets[:, k // 8] >> k % 8 & 1, bitorder="little") for k in range(32)]
    streams = [copy.view("<u8") for copy in copies]
    assert repeats(streams, np.concatenate([stream[::8192] for stream in streams])) == 128

    alone = [at(PermutedMaximal37, position).random_raw() for position in positions]
    assert alone == [int(stream[0]) for stream in streams]


def test_no_seed_or_sibling_gives_the_32_copies_the_words_of_another():
    generators = [*map(ManyVisible1184, range(30)), *ManyVisible1184(0).spawn(70)]
    words = np.sort(np.concatenate([generator.random_raw(4000) for generator in generators]))
    assert np.diff(words).all()
    # Nor later: for that, all the copies would have to lead the first by the same ticks.
    leads = {tuple(np.diff(positions_of(generator))) for generator in generators}
    assert len(leads) == len(generators)


@pytest.mark.parametrize("cls", THESIS)
def test_spawn_keys_that_users_write(cls):
    keys = [(), (0,), (2**32,), (2**64,), (0, 1), (1, 0), (np.int64(9),)]
    positions = [position_of(cls(SeedSequence(1, spawn_key=key))) for key in keys]
    assert len(set(positions)) == len(keys)
    assert positions[-1] == position_of(cls(1).spawn(10)[9])


def test_any_seed_sequence_will_do():
    class Fixed(ISeedSequence):
        def generate_state(self, n_words, dtype=np.uint32):
            return np.array([77, 0], dtype)

    assert position_of(XorParity40(Fixed())) == 77
