import copy
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import nnbitgen
from nnbitgen.networks import Network, maximal, shift_register
from nnbitgen.networks._layout import lay_out
from nnbitgen.networks._tick import Kernel


def plain_run(weights, thresholds, x, ticks):
    """The definition, in Python's own numbers."""
    weights, thresholds = np.array(weights, object), np.array(thresholds, object)
    states = [list(map(int, x))]
    for _ in range(ticks):
        states.append((weights @ np.array(states[-1], object) >= thresholds).astype(int).tolist())
    return states[1:]


near_edges = st.builds(
    lambda sign, bits, offset: sign * (1 << bits) + offset,
    st.sampled_from([-1, 1]),
    st.sampled_from([14, 15, 16, 30, 31, 32, 48, 56, 61, 62, 63, 64, 112, 200]),
    st.integers(-2, 2),
)
numbers = st.integers(-2, 2) | near_edges | st.fractions(-2, 2, max_denominator=6)


@given(st.data(), st.integers(1, 4))
def test_every_state_steps_as_defined(data, n):
    row = st.lists(numbers, min_size=n, max_size=n)
    weights, thresholds = data.draw(st.lists(row, min_size=n, max_size=n)), data.draw(row)
    network = Network(weights, thresholds)
    assert network.weights.tolist() == weights
    assert network.thresholds.tolist() == thresholds
    for x in np.ndindex((2,) * n):
        assert [network.step(x).tolist()] == plain_run(weights, thresholds, x, 1)


@pytest.mark.parametrize("bits", [15, 31, 63])
@pytest.mark.parametrize("sign", [-1, 1])
@pytest.mark.parametrize("excess", [-1, 0, 1])
@pytest.mark.parametrize("threshold", [-1, 0, 1])
def test_sums_at_the_edge_of_a_lane(bits, sign, excess, threshold):
    weights = [[sign << (bits - 1), sign * ((1 << (bits - 1)) + excess)], [1, 1]]
    network = Network(weights, [threshold, 1])
    for x in np.ndindex(2, 2):
        assert network.run(x, 1).tolist() == plain_run(weights, [threshold, 1], x, 1)
        assert (network.weights @ x).tolist() == (np.array(weights, object) @ x).tolist()


@pytest.mark.parametrize("n", [7, 33, 64, 65, 200])
@pytest.mark.parametrize("density", [0.02, 0.2, 1])
@pytest.mark.parametrize("scale", [1, 2**20, 2**50, 2**130])
def test_sparse_and_dense_networks_run_as_defined(n, density, scale):
    rng = np.random.default_rng(n)
    coarse, fine = rng.integers(-2, 3, (2, n, n)).astype(object)
    weights = (coarse * scale + fine) * (rng.random((n, n)) < density)
    thresholds = weights.sum(axis=1) // 2 + 1
    visible = rng.permutation(n)[: n // 2 + 1]
    network, x = Network(weights, thresholds), rng.integers(2, size=n)
    expected = np.array(plain_run(weights, thresholds, x, 7))
    assert np.array_equal(network.run(x, 7), expected)
    assert np.array_equal(network.step(x, 7), expected[-1])
    assert np.array_equal(network.with_visible(visible).run(x, 7), expected[:, visible])
    layout = lay_out(*network.synapses, network.thresholds, network.visible)
    for method in [(1, 0), (1, 2), (1, 8), (3, 4), (64, 2)]:
        state = network._pack(x)
        Kernel(layout, method).advance(state, 7)
        assert np.array_equal(state, network._pack(expected[-1]))


@pytest.mark.parametrize("backend", sorted(set(nnbitgen.backends()) - {nnbitgen.backend()}))
def test_every_back_end_ticks_as_defined(backend):
    code = f"""if True:
        import runpy, nnbitgen
        assert nnbitgen.backend() == {backend!r}
        check = runpy.run_path({__file__!r})["test_sparse_and_dense_networks_run_as_defined"]
        for scale in (1, 2**20, 2**50, 2**130):
            check(65, 1, scale), check(65, 0.02, scale)
    """
    environment = os.environ | {"NNBITGEN_BACKEND": backend}
    subprocess.run([sys.executable, "-c", code], env=environment, check=True)


def test_a_long_run_has_no_seam_between_batches():
    network = shift_register(1000, 3).with_visible([0, 1, 2])
    out = network.run(network.start(0), network._kernel.batch + 2000)[:, 0]
    assert np.array_equal(out[1000:], out[3:-997] ^ out[:-1000])


@pytest.mark.parametrize(
    "row",
    [
        [0.3, 0.7],
        np.array([0.3, 0.7]),
        np.array([0.3, 0.7], np.float32),
        np.array([0.3, 0.7], np.float16),
        [Decimal("0.3"), Fraction(7, 10)],
    ],
)
def test_a_float_is_the_decimal_that_it_prints_as(row):
    network = Network([row, row], [1, 1.0000000000000002])
    assert network.weights[0].tolist() == [Fraction(3, 10), Fraction(7, 10)]
    assert network.step([1, 1]).tolist() == [1, 0]


def test_large_numbers_stay_whole():
    assert Network([[2**70 + 1, 0.5], [1e23, 0]], [0, 0]).weights[:, 0].tolist() == [
        2**70 + 1,
        10**23,
    ]
    assert Network(np.array([[2**64 - 1]], np.uint64), [0]).weights[0, 0] == 2**64 - 1
    huge = 10**20_000
    network = Network([[huge, -1], [huge, -1]], [huge, huge - 1])
    assert network.step([1, 1]).tolist() == [0, 1]


def test_synapses_between_the_same_neurons_add_up():
    network = Network.from_synapses([1, 0, 1, 0], [0, 1, 0, 1], [2**62, 1, 2**62, -1], [1, 1])
    assert network == Network([[0, 0], [2**63, 0]], [1, 1])


@pytest.mark.parametrize("kind", [sparse.csr_matrix, sparse.csc_array, sparse.dia_array])
def test_a_sparse_matrix(kind):
    weights = np.array([[0, 0.3], [-2, 0.7]])
    assert Network(kind(weights), [1, 0], [1]) == Network(weights, [1, 0], [1])
    with pytest.raises(ValueError, match="square"):
        Network(kind(weights[:1]), [1, 0])


def test_a_network_without_synapses():
    assert Network.from_synapses([], [], [], [0, 1]).step([0, 1]).tolist() == [1, 0]


def test_no_ticks():
    assert maximal(3).run([0, 1, 0], 0).shape == (0, 3)
    assert maximal(3).step([False, True, False], 0).tolist() == [0, 1, 0]


def test_a_network_is_immutable():
    weights, thresholds, x = np.array([[1]]), np.array([1]), np.array([1], np.int8)
    network = Network(weights, thresholds)
    weights[0, 0], thresholds[0] = -1, 5
    network.step(x)[0] = 0
    assert network.step(x).tolist() == [1]
    for array in (network.weights, network.thresholds, network.visible, *network.synapses):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0
    with pytest.raises(AttributeError, match="immutable"):
        network.weights = weights


def test_equality_and_copies():
    network = shift_register(5, 2)
    assert len({network, Network(network.weights * 1.0, network.thresholds.tolist())}) == 1
    assert network not in (shift_register(5, 3), network.with_visible([0]), "network")
    for twin in (pickle.loads(pickle.dumps(network)), copy.deepcopy(network)):
        assert twin == network
        assert np.array_equal(twin.start(1), network.start(1))


def test_threads_share_a_network():
    network = maximal(100)
    with ThreadPoolExecutor(3) as pool:
        runs = list(pool.map(lambda _: network.run([0] * 100, 5000), range(3)))
    assert all(np.array_equal(run, runs[0]) for run in runs)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        (([[1, 2]], [0]), ValueError, "square"),
        (([[1, 2], [3]], [0, 0]), ValueError, "row 1 has length 1"),
        (([1, 2], [0, 0]), ValueError, "square"),
        (([], []), ValueError, "at least one neuron"),
        ((np.zeros((1, 1, 1)), [0]), ValueError, "one-dimensional"),
        ((3, [0]), TypeError, "weights must be a sequence"),
        (([[np.nan]], [0]), ValueError, r"weights\[0\] must be finite, but got NaN"),
        ((np.array([[np.nan]]), [0]), ValueError, "NaN"),
        (([[1]], np.array([np.inf])), ValueError, "thresholds must be finite"),
        (([[1j]], [0]), TypeError, "complex"),
        (([["1"]], [0]), TypeError, "str"),
        (([[None]], [0]), TypeError, "NoneType"),
        (([[Decimal("1e999999999")]], [0]), ValueError, "exponents"),
        ((np.ma.masked_all((1, 1)), [0]), ValueError, "masked"),
        (([[1]], [0, 0]), ValueError, "thresholds must have length 1"),
        (([[1]], [0], [1]), ValueError, "visible must hold indices from 0 to 0"),
        (([[1]], [0], [-1]), ValueError, "visible must hold indices from 0 to 0"),
        (([[1]], [0], [0, 0]), ValueError, "repeats 0"),
        (([[1]], [0], [False]), TypeError, "bool"),
        (([[1]], [0], []), ValueError, "at least one"),
    ],
)
def test_bad_networks(arguments, error, message):
    with pytest.raises(error, match=message):
        Network(*arguments)


@pytest.mark.parametrize(
    ("x", "ticks", "error", "message"),
    [
        ([0, 1], 1, ValueError, "length 3, not 2"),
        ([0, 1, -1], 1, ValueError, "item 2"),
        ([0, 256, 1], 1, ValueError, "item 1"),
        ([0.5, 0, 1], 1, ValueError, "only 0 and 1"),
        ([np.nan, 0, 1], 1, ValueError, "only 0 and 1"),
        (["0", "1", "0"], 1, ValueError, "only 0 and 1"),
        ([[0, 1, 0]], 1, ValueError, "one-dimensional"),
        (5, 1, TypeError, "sequence"),
        ([0, 1, 0], -1, ValueError, "at least 0"),
        ([0, 1, 0], 2.0, TypeError, "integer"),
        ([0, 1, 0], 2**64, ValueError, "at most"),
    ],
)
def test_bad_runs(x, ticks, error, message):
    for method in (maximal(3).run, maximal(3).step):
        with pytest.raises(error, match=message):
            method(x, ticks)


def test_a_matrix_too_large_is_refused():
    with pytest.raises(ValueError, match="32,768"):
        _ = shift_register(100_000, 1).weights
