"""A stream that comes round says so."""

import copy
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nnbitgen
from generators.helpers import THESIS, lap_by_definition, network_words
from nnbitgen import bit_generator
from nnbitgen.generators import NetworkRun
from nnbitgen.networks import Network, maximal, orthogonal, parity, shift_register

ORTHOGONAL = orthogonal(38, 15)
SHORT = [bit_generator(ORTHOGONAL), bit_generator(parity(shift_register(17, 3), [0, 5]))]
COUNTING = [cls for cls in THESIS if cls.period < 2**64] + SHORT
every_counting_class = pytest.mark.parametrize("cls", COUNTING, ids=lambda cls: cls.__name__)


def near_the_end(cls, left):
    """A generator with so many words left in its lap, and that lap."""
    generator = cls(0)
    if cls.period is None:
        transient, period = cls._network.cycle(cls._network.start(0))
        lap = (max(transient - 1, 0) + period) * len(cls._network.visible) // 64
        generator.random_raw(lap - left, output=False)
        return generator, lap
    state, seed_seq = generator.advance(-left).__getstate__()
    generator.__setstate__((state, seed_seq, {}, {"laps": {"drawn": cls.period - left}}))
    return generator, cls.period


def latched(ticks):
    """Its visible neuron is random until this tick, and then stuck, while the rest go on."""
    network = parity(shift_register(89, 38), [0, 5, 40])
    x = network.start(0)
    weights = np.pad(network.weights, (0, 2))
    n, alarm = len(network), network.step(x, ticks)
    weights[n, : n + 1] = [*(2 * alarm - 1), 2 * n]
    weights[n + 1, [n - 1, n]] = 1
    return Network(weights, [*network.thresholds, alarm.sum(), 1], [n + 1]), [*x, 0, 0]


def test_a_whole_lap_is_drawn_and_no_more():
    generator = nnbitgen.XorParity40(1)
    generator.random_raw(1000)
    assert (generator.lap, generator.laps) == (generator.period, 1000 / generator.period)
    generator = SHORT[0](0)
    with pytest.raises(RuntimeError, match=r"the [\d,]+ words of its lap.*NeuralBitGen"):
        generator.random_raw(10**6)
    words = SHORT[0](0).random_raw(generator.lap)
    assert len(np.unique(words)) == len(words)
    # It stops soon after, and does not go through with a long request.
    with pytest.raises(RuntimeError, match="lap"):
        SHORT[1](0).random_raw(10**15, output=False)


@every_counting_class
@pytest.mark.parametrize(
    "draw",
    [
        lambda bg, n: bg.random_raw(n),
        lambda bg, n: [bg.random_raw() for _ in range(n)],
        lambda bg, n: np.random.Generator(bg).random(n),
        lambda bg, n: np.random.RandomState(bg).random_sample(n),
        lambda bg, n: nnbitgen.Generator(bg).random(n),
        lambda bg, n: [nnbitgen.Generator(bg).random() for _ in range(n)],
        lambda bg, n: nnbitgen.Generator(bg).integers(2**32, size=2 * n),
    ],
)
def test_the_first_word_past_the_lap_raises(cls, draw):
    generator, lap = near_the_end(cls, 300)
    draw(generator, 300)
    assert generator.state == copy.copy(generator).state
    for _ in range(2):
        with pytest.raises(RuntimeError, match=f"the {lap:,} words"):
            draw(generator, 1)
    assert not generator.lock.locked()
    assert generator.state["has_uint32"] == 0


@every_counting_class
def test_copies_keep_the_count_and_a_new_position_starts_it_again(cls):
    generator, _ = near_the_end(cls, 700)
    for twin in (copy.copy(generator), pickle.loads(pickle.dumps(generator))):
        twin.random_raw(700)
        with pytest.raises(RuntimeError, match="lap"):
            twin.random_raw()
    restarts = [lambda bg: bg.__init__(0), lambda bg: setattr(bg, "state", bg.state)]
    if cls.period:
        restarts.append(lambda bg: bg.advance(0))
        assert generator.jumped().laps == 0
    for restart in restarts:
        twin = copy.copy(generator)
        with pytest.raises(RuntimeError, match="lap"):
            twin.random_raw(701)
        restart(twin)
        assert twin.laps == 0
        twin.random_raw(50)


@every_counting_class
def test_wrap_gives_the_true_words_and_counts_the_laps(cls):
    generator, lap = near_the_end(cls, 10)
    expected = network_words(*generator.to_network(), 600)
    assert generator.random_raw() == expected[0]  # which puts stand-ins in the buffer
    assert generator.random_raw(wrap=True) == expected[1]
    assert np.array_equal(generator.random_raw(598, wrap=True), expected[2:])
    assert (generator.lap, generator.laps) == (lap, (lap + 590) / lap)
    with generator.lock:
        pass
    with pytest.raises(RuntimeError, match="lap"):
        generator.random_raw()


@every_counting_class
def test_a_caller_without_the_lock_gets_stand_ins_and_the_next_release_raises(cls):
    generator, _ = near_the_end(cls, 5)
    true = copy.copy(generator).random_raw(1000, wrap=True)
    interface = generator.ctypes
    words = np.array([interface.next_uint64(interface.state) for _ in range(1000)], np.uint64)
    assert np.array_equal(words[:5], true[:5])
    assert not np.isin(words[5:], true).any()
    with pytest.raises(RuntimeError, match="lap"), generator.lock:
        pass


@pytest.mark.parametrize("method", ["random", "standard_normal"])
def test_threads_that_go_past_the_lap_raise(method):
    generator, _ = near_the_end(nnbitgen.XorParity40, 3 * 2**20)
    draw = getattr(nnbitgen.Generator(generator, threads=2), method)
    draw(2**21 + 99)
    with pytest.raises(RuntimeError, match="lap"):
        draw(2**21 + 99)


def test_arrays_written_in_place_are_whole():
    generator, _ = near_the_end(SHORT[1], 5)
    out, deck = np.full(999, -1.0), np.arange(999)
    with pytest.raises(RuntimeError, match="lap"):
        nnbitgen.Generator(generator).random(out=out)
    with pytest.raises(RuntimeError, match="lap"):
        nnbitgen.Generator(generator).shuffle(deck)
    assert out.min() >= 0
    assert sorted(deck) == list(range(999))


@pytest.mark.parametrize("wrapper", [np.random.Generator, nnbitgen.Generator])
@pytest.mark.parametrize("neurons", [[0] * 19 + [0] * 3, [0] * 19 + [1] * 3])
def test_no_sampler_hangs_on_a_constant_stream(wrapper, neurons):
    for draw in (
        lambda rng: rng.integers(3, size=99),
        lambda rng: rng.gumbel(size=9),
        lambda rng: rng.standard_gamma(0.5, 9),
        lambda rng: rng.permutation(99),
    ):
        generator = SHORT[1](0)
        generator.state = generator.state | {"state": {"neurons": neurons, "unread": 0}}
        with pytest.raises(RuntimeError, match="lap"):
            draw(wrapper(generator))


@pytest.mark.parametrize("request_words", [1, 300, 10**4])
def test_a_long_run_of_equal_words_is_a_collapse(request_words):
    network, x = latched(6400 - 2)
    run = NetworkRun(network, start=x)
    lap = 100 + 2048
    for _ in range(lap // request_words):
        run.random_raw(request_words)
        run = copy.deepcopy(run) if request_words > 1 else run
    with pytest.raises(RuntimeError, match=f"the {lap:,} words of its lap, and has collapsed"):
        run.random_raw(request_words)


@settings(max_examples=30)
@given(n=st.integers(2, 17), seed=st.integers(0, 10**6), shown=st.integers(1, 17), data=st.data())
def test_a_lap_of_any_network_ends_with_its_cycle_of_states(n, seed, shown, data):
    network = orthogonal(n, seed).with_visible(range(min(n, shown)))
    run = NetworkRun(network, seed)
    lap = lap_by_definition(network, run.start)
    first = data.draw(st.integers(0, lap))
    words = [run.random_raw(first)]
    run = pickle.loads(pickle.dumps(run))
    words.append(run.random_raw(lap - first))
    with pytest.raises(RuntimeError, match=f"the {lap:,} words"):
        copy.deepcopy(run).random_raw(1)
    words.append(run.random_raw(lap, wrap=True))
    assert np.array_equal(np.concatenate(words), network_words(network, run.start, 2 * lap))
    assert (run.lap, run.laps) == (lap, 2)


@pytest.mark.parametrize("cls", [nnbitgen.NeuralBitGen, nnbitgen.CombinedShiftRegister75])
def test_a_lap_that_is_out_of_reach(cls):
    generator = cls(0)
    assert np.array_equal(generator.random_raw(9, wrap=True), cls(0).random_raw(9))
    assert generator.lap == cls.period
    assert generator.laps < 1e-18


def test_a_run_takes_what_a_bit_generator_refuses():
    for network in (maximal(100), Network([[0]], [1])):
        run = NetworkRun(network, 3)
        assert np.array_equal(run.start, network.start(3))
        assert np.array_equal(run.random_raw(9, wrap=True), network_words(network, run.start, 9))
        assert run.spawn(2)[1].seed_seq.spawn_key == (1,)
    with pytest.raises(ValueError, match="not both"):
        NetworkRun(ORTHOGONAL, 1, start=[0] * 38)
    with pytest.raises(ValueError, match="start must have length 38"):
        NetworkRun(ORTHOGONAL, start=[0])
    with pytest.raises(TypeError, match="no seed"):
        NetworkRun(ORTHOGONAL, start=[0] * 38).spawn(1)
