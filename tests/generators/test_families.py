"""The kernels for the thesis's families, against the general tick."""

import copy
import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from generators.helpers import lap_by_definition, network_words
from nnbitgen import bit_generator
from nnbitgen.generators import NetworkRun
from nnbitgen.networks import (
    Network,
    combine,
    copies,
    load,
    maximal,
    orthogonal,
    parity,
    permuted,
    save,
    shift_register,
    thesis,
)
from nnbitgen.networks._family import SETTLING_TICKS
from nnbitgen.networks._inputs import bits_of, number_of
from nnbitgen.networks._walks import find_cycle


@st.composite
def sources(draw, most):
    """A register or a core."""
    if draw(st.booleans()):
        n = draw(st.integers(3, min(most, 64)))
        return permuted(maximal(n), draw(st.permutations(range(n))))
    n = draw(st.integers(3, most))
    return shift_register(n, draw(st.integers(1, n - 1) | st.sampled_from([n - 1, n - 2])))


def some(network):
    return st.lists(st.sampled_from(network.visible.tolist()), min_size=1, max_size=12, unique=True)


def families(most):
    def grown(smaller):
        return st.one_of(
            smaller.flatmap(lambda network: some(network).map(network.with_visible)),
            smaller.flatmap(lambda network: some(network).map(lambda taps: parity(network, taps))),
            st.lists(smaller, min_size=1, max_size=3).map(lambda parts: combine(*parts)),
            st.builds(copies, smaller, st.integers(1, 3)),
        )

    return st.recursive(sources(most), grown, max_leaves=4)


def any_state(network):
    return st.integers(0, 2**32).map(
        lambda seed: np.random.default_rng(seed).integers(2, size=len(network))
    )


def started(network, x, unread=0):
    cls = bit_generator(network)
    assert network._family.kernel is not None
    generator = cls.__new__(cls)
    fields = {"neurons": x, "unread": unread}
    generator.state = {
        "bit_generator": cls.__name__,
        "state": fields,
        "has_uint32": 0,
        "uinteger": 0,
    }
    return generator


@settings(max_examples=40)
@given(network=families(140), data=st.data())
def test_the_words_and_states_are_the_network_s_from_any_state(network, data):
    x, columns = data.draw(any_state(network)), len(network.visible)
    unread = data.draw(st.integers(0, columns - 1))
    sizes = data.draw(st.lists(st.integers(0, 9) | st.integers(0, 1200), max_size=4))
    ticks = 64 * (sum(sizes) + 1) // columns + 1
    bits = np.append(x[network.visible][columns - unread :], network.run(x, ticks))
    expected = np.packbits(bits[: 64 * sum(sizes)], bitorder="little").view("<u8")

    generator, drawn = started(network, x, unread), 0
    for size in sizes:
        assert np.array_equal(generator.random_raw(size, wrap=True), expected[drawn:][:size])
        drawn += size
        ticks = -((unread - 64 * drawn) // columns)
        assert generator.state["state"] == {
            "neurons": network.step(x, ticks).tolist(),
            "unread": unread + ticks * columns - 64 * drawn,
        }
        generator = copy.copy(generator) if size % 2 else generator


@settings(max_examples=30)
@given(network=families(6), data=st.data())
def test_cycles_and_laps_are_those_of_the_general_tick(network, data):
    x = data.draw(any_state(network))
    orbit = general_orbit(network, x, 3000)
    assert network._family.cycle(number_of(x), 3000, lambda ticks: None) == orbit
    if orbit is not None:
        generator, lap = started(network, x), lap_by_definition(network, x)
        generator.random_raw(lap // 2)
        generator = copy.copy(generator)
        generator.random_raw(lap - lap // 2)
        with pytest.raises(RuntimeError, match=f"the {lap:,} words"):
            generator.random_raw()


def general_orbit(network, x, limit):
    return find_cycle(network._kernel, network._pack(x), limit, lambda ticks: None)


@pytest.mark.parametrize(
    "network",
    [
        *(shift_register(n, m) for n, m in [(16, 7), (18, 9), (21, 5), (128, 1), (256, 255)]),
        shift_register(17, 3),
        permuted(maximal(20), thesis.PERMUTATION_20),
        maximal(17),
    ],
    ids=repr,
)
def test_long_cycles_are_found_to_the_tick(network):
    network, x = network.with_visible([1]), network.start(0)
    transient, period = general_orbit(network, x, 10**7)
    family = network._family
    assert family.cycle(number_of(x), period, lambda ticks: None) == (transient, period)
    assert family.cycle(number_of(x), period - 1, lambda ticks: None) is None
    generator = started(network, x)
    for _ in range(period // 64 // 37):
        generator.random_raw(37)
        generator = copy.copy(generator) if period < 10**5 else generator
    with pytest.raises(RuntimeError, match=f"the {max(period // 64, 1):,} words"):
        generator.random_raw(38)


@pytest.mark.parametrize(("n", "m"), [(n, m) for n in range(3, 7) for m in range(1, n)])
def test_a_register_settles_from_every_state(n, m):
    network = shift_register(n, m)
    (register,) = network._family.sources
    for x in itertools.product([0, 1], repeat=n + 2):
        settled = network.step(x, SETTLING_TICKS)
        assert number_of(settled) == register.with_helpers(number_of(settled[:n]))


@pytest.mark.parametrize("n", [8, 9, 32, 33, 63, 64])
def test_the_longest_prefixes_of_a_core(n):
    network = permuted(maximal(n), np.random.default_rng(n).permutation(n))
    for length in range(n + 1):
        x = bits_of(0x5555555555555555 & (1 << length) - 1, n)
        for start in (x, 1 - x):
            run = NetworkRun(network, start=start).random_raw(2 * n, wrap=True)
            assert np.array_equal(run, network_words(network, start, 2 * n))


@pytest.mark.parametrize(
    "make",
    [
        thesis.permuted_maximal_37,
        thesis.xor_parity_40,
        thesis.combined_shift_register_75,
        thesis.many_visible_1184,
    ],
)
def test_the_thesis_s_networks_are_known_by_their_weights_alone(make, tmp_path):
    network = make()
    save(Network(network.weights, network.thresholds, network.visible), tmp_path / "plain.json")
    plain = load(tmp_path / "plain.json")
    assert plain._family.kernel is not None
    expected = network_words(plain, plain.start(1), 700)
    assert np.array_equal(bit_generator(plain)(1).random_raw(700), expected)


@settings(max_examples=40)
@given(network=families(7), data=st.data())
def test_a_network_with_one_number_changed_is_not_mistaken_for_its_family(network, data):
    weights, thresholds = network.weights.copy(), network.thresholds.copy()
    neuron = data.draw(st.integers(0, len(network) - 1))
    if data.draw(st.booleans()):
        thresholds[neuron] += data.draw(st.sampled_from([-1, 1]))
    else:
        weights[neuron, data.draw(st.integers(0, len(network) - 1))] += data.draw(
            st.integers(-2, 2)
        )
    changed = Network(weights, thresholds, network.visible)
    x = data.draw(any_state(changed))
    words = NetworkRun(changed, start=x).random_raw(3 * len(changed.visible), wrap=True)
    assert np.array_equal(words, network_words(changed, x, len(words)))


def test_what_is_left_to_the_general_tick():
    assert orthogonal(30, 0)._family is None
    assert maximal(65)._family is None
    assert combine(shift_register(7, 1), orthogonal(9, 0))._family is None
    assert parity(maximal(9), range(3)).with_visible(None)._family.kernel is None
    deep = maximal(9)
    for depth in range(2, 64, 2):
        deep = combine(deep)
        assert (deep._family is None) == (depth > 60)
        if depth == 60:
            x = np.arange(len(deep)) % 2
            assert np.array_equal(started(deep, x).random_raw(7), network_words(deep, x, 7))
