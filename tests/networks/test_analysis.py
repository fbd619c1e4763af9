import itertools
import math
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from nnbitgen import networks as nn
from nnbitgen.networks import _statistics, thesis
from nnbitgen.networks._trinomials import power_of_z

# The two maximal networks of Example 3.3.
FIRST = nn.Network([[-1, 1, -1], [1, 1, -1], [1, 1, 1]], [0, 1, 2])
SECOND = nn.Network([[-1, -1, 1], [1, -1, 1], [-1, 1, 1]], [0, 1, 1])


@pytest.mark.parametrize("n", [3, 4, 9, 14])
def test_theorem_3_5(n):
    flipped = tuple(range(1 - n % 2, n, 2))
    assert nn.isomorphism(nn.maximal(n), nn.arimoto(n)) == (1, tuple(range(n)), flipped)
    assert nn.isomorphism(nn.maximal(n), nn.orlitsky(n)) == (0, tuple(range(n)), ())


def test_theorem_3_5_at_100_neurons():
    assert nn.relabelled(nn.arimoto(100), flipped=range(1, 100, 2)) == nn.maximal(100)


@pytest.mark.parametrize("network", [FIRST, SECOND, nn.maximal(1), nn.maximal(2), nn.orlitsky(8)])
def test_isomorphism_undoes_a_relabelling(network):
    n, rng = len(network), np.random.default_rng(0)
    for _ in range(10):
        other = nn.relabelled(network, rng.permutation(n), np.flatnonzero(rng.integers(2, size=n)))
        shift, permutation, flipped = nn.isomorphism(network, other)
        states = other.run(other.step([0] * n, shift), 2**n)[:, permutation]
        states[:, list(flipped)] ^= 1
        assert np.array_equal(states, network.run([0] * n, 2**n))


def test_relabelling_keeps_ties_between_fractions():
    network = nn.Network([[0.3, 0.7, 0], [Fraction(1, 3), -1, 2**70], [0, 0, 0]], [1, 0.25, 0])
    order = [2, 0, 1]
    for mask in itertools.product((0, 1), repeat=3):
        other = nn.relabelled(network, order, np.flatnonzero(mask))
        for x in map(np.array, np.ndindex(2, 2, 2)):
            assert np.array_equal(other.step(x[order] ^ mask), network.step(x)[order] ^ mask)


def test_example_3_3():
    assert nn.hamming_sequence(FIRST, [0, 0, 0], 8).tolist() == [1, 2, 1, 1, 1, 2, 1, 1]
    assert nn.hamming_sequence(SECOND, [0, 0, 0], 8).tolist() == [1, 2, 2, 2, 1, 2, 2, 2]
    assert nn.isomorphism(FIRST, SECOND) is None
    assert nn.isomorphism(FIRST, nn.maximal(4)) is None


def test_statistics_have_no_seams_and_count_hidden_neurons(monkeypatch):
    monkeypatch.setattr(_statistics, "STRETCH_BITS", 100)
    network = nn.orthogonal(9, 3)
    x = network.start(0)
    signs = 2 * np.vstack([x, network.run(x, 50)]).astype(int) - 1
    hidden = network.with_visible([0])
    assert np.array_equal(nn.hamming_sequence(hidden, x, 50), (np.diff(signs, axis=0) != 0).sum(1))
    assert np.array_equal(nn.cross_correlation(hidden, x, 50), signs[1:].T @ signs[:-1] / 50)


def test_cross_correlation_leaves_out_the_transient():
    assert nn.cross_correlation(nn.Network([[0]], [0]), [0]).tolist() == [[1]]


@pytest.mark.parametrize("network", [FIRST, SECOND, nn.maximal(8), nn.arimoto(11)])
def test_theorem_3_6_with_its_bound_doubled(network):
    n = len(network)
    bound = 2 * math.comb(n - 1, (n - 1) // 2) / 2**n
    assert (np.abs(nn.cross_correlation(network, [0] * n)).max(axis=1) >= bound).all()


def test_the_numbers_of_threshold_and_self_dual_functions():
    tables = list(itertools.product((0, 1), repeat=8))
    assert sum(map(nn.is_threshold, tables)) == 104
    assert sum(map(nn.is_self_dual, tables)) == 16


def test_a_monotone_function_need_not_be_threshold():
    assert not nn.is_threshold(lambda x: x[0] & x[1] | x[2] & x[3], 4)


def test_the_neurons_of_a_maximal_network_are_threshold_and_self_dual():
    network = nn.maximal(9)
    for table in np.transpose([network.step(x) for x in np.ndindex((2,) * 9)]):
        assert nn.is_threshold(table)
        assert nn.is_self_dual(table)


def test_the_primitive_trinomials():
    trinomials = nn.primitive_trinomials(99)
    assert (len(trinomials), len(nn.primitive_trinomials(29))) == (179, 55)
    rows = [thesis.TABLE_4_1, *thesis.TABLE_4_2, *thesis.TABLE_4_3]
    assert set(itertools.chain(*rows)) <= set(trinomials)


def test_no_primitive_trinomial_is_missed():
    def is_full(n, m):
        network = nn.shift_register(n, m)
        return network.cycle(network.start(0)).period == 2**n - 1

    pairs = [(n, m) for n in range(2, 19) for m in range(1, n)]
    assert nn.primitive_trinomials(18) == [pair for pair in pairs if is_full(*pair)]


def test_trinomials_up_to_the_limit():
    trinomials = nn.primitive_trinomials(256)
    assert {(97, 33), (137, 21), (159, 31), (215, 23)} <= set(trinomials)
    assert len(trinomials) == 491
    lines = (Path(__file__).parent / "data" / "mersenne_factors.txt").read_text().splitlines()
    factors = {n: primes for n, *primes in (map(int, line.split()) for line in lines[1:])}
    for n, primes in factors.items():
        assert pow(math.prod(primes), n, 2**n - 1) == 0
        assert all(pow(base, p, p) == base % p for p in primes for base in (3, 5, 7))
    for n, m in trinomials:
        if m <= n // 2:
            assert all(power_of_z((2**n - 1) // p, n, m) != 1 for p in factors[n])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: nn.isomorphism(nn.shift_register(2, 1), nn.maximal(4)), "first must be a maximal"),
        (lambda: nn.isomorphism(nn.maximal(25), nn.maximal(25)), "at most 24"),
        (lambda: nn.relabelled(FIRST, [0, 0, 1]), "repeats 0"),
        (lambda: nn.relabelled(FIRST, flipped=[3]), "flipped must hold indices"),
        (lambda: nn.hamming_sequence(FIRST, [0], 0), "length 3"),
        (lambda: nn.cross_correlation(FIRST, [0, 0, 0], 0), "at least 1"),
        (lambda: nn.is_threshold([0, 1, 1]), r"2\*\*n values"),
        (lambda: nn.is_threshold(sum, 21), "at most 20"),
        (lambda: nn.is_self_dual(sum, 2), "only 0 and 1"),
        (lambda: nn.primitive_trinomials(257), "at most 256"),
        (lambda: FIRST.cycle([0, 0, 0], max_ticks=-1), "at least 0"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()
