"""Single functions, the Ueda form and Table 2.1, against the thesis."""

import itertools
import math
from fractions import Fraction
from functools import partial

import numpy as np
import pytest

from nnbitgen import networks as nn
from nnbitgen.networks._counting import sorted_self_dual_functions

TABLES_OF_3 = list(itertools.product((0, 1), repeat=8))


def states(n):
    return [x[::-1] for x in itertools.product((0, 1), repeat=n)]


def flipped(x, *places):
    return tuple(bit ^ (i in places or not places) for i, bit in enumerate(x))


@pytest.mark.parametrize(
    ("n", "count"), list(enumerate([2, 4, 14, 104, 1882, 94_572, 15_028_134, 8_378_070_864]))
)
def test_table_2_1(n, count):
    assert nn.count_threshold_functions(n, progress=False) == count


def test_definition_2_7():
    for table in TABLES_OF_3:
        f = dict(zip(states(3), table, strict=True))
        assert nn.dual(f.get, 3).tolist() == [1 - f[flipped(x)] for x in states(3)]
        assert nn.is_self_dual(table) == np.array_equal(nn.dual(table), table)


@pytest.mark.parametrize("i", range(4))
def test_equation_2_5(i):
    for table in TABLES_OF_3[::7]:
        g = dict(zip(states(3), table, strict=True))
        rests = [(x[i], x[:i] + x[i + 1 :]) for x in states(4)]
        expected = [1 - g[rest] if bit else g[flipped(rest)] for bit, rest in rests]
        assert nn.self_dualised(table, index=i).tolist() == expected


def test_lemma_2_3():
    made = [nn.self_dualised(table) for table in TABLES_OF_3]
    assert all(map(nn.is_self_dual, made))
    assert len({table.tobytes() for table in made}) == 2**8  # which is every self-dual function
    assert list(map(nn.is_threshold, made)) == list(map(nn.is_threshold, TABLES_OF_3))


def test_definition_3_8():
    for table in TABLES_OF_3:
        f = dict(zip(states(3), table, strict=True))
        expected = [sum(f[x] != f[flipped(x, i)] for x in f) for i in range(3)]
        assert nn.influence(table).tolist() == expected


@pytest.mark.parametrize("n", range(2, 8))
def test_twice_the_bound_of_lemma_3_10_holds_and_is_reached_for_odd_n(n):
    least = min(nn.influence(table).max() for table in sorted_self_dual_functions(n))
    bound = 2 * math.comb(n - 1, (n - 1) // 2)
    assert least == bound if n % 2 else least > bound


@pytest.mark.parametrize("network", [nn.maximal(7), nn.arimoto(6), nn.orlitsky(5)])
def test_lemma_3_11(network):
    n = len(network)
    influences = np.array([nn.influence(table) for table in nn.truth_tables(network)])
    correlations = nn.cross_correlation(network, [0] * n)
    assert np.array_equal(correlations, np.sign(network.weights) * influences / 2**n)


@pytest.mark.parametrize("n", [1, 2, 5])
@pytest.mark.parametrize("scale", [1, 2**61, 2**200, Fraction(1, 3)])
def test_truth_tables_are_the_tick(n, scale):
    numbers = np.random.default_rng(n).integers(-2, 3, (n + 1, n)).astype(object) * scale
    network = nn.Network(numbers[1:], numbers[0], visible=[0])
    assert np.array_equal(nn.truth_tables(network).T, [network.step(x) for x in states(n)])


def equation_3_2(i, x):
    d = 0
    for bit in reversed(x[i:]):
        d = bit & (1 - d)
    return all(x[:i]) & d


@pytest.mark.parametrize("n", [1, 2, 3, 6, 9])
def test_arimotos_network_has_the_printed_ueda_form(n):
    functions = [partial(equation_3_2, i) for i in range(n)]
    assert nn.ueda_form(nn.arimoto(n)).tolist() == [list(map(f, states(n))) for f in functions]
    assert nn.from_ueda_form(functions).cycle([0] * n) == (0, 2**n)


@pytest.mark.parametrize("seed", range(4))
def test_the_ueda_form_gives_back_the_network_and_its_fixed_points(seed):
    network = nn.orthogonal(6, seed)
    form = nn.ueda_form(network)
    assert np.array_equal(nn.truth_tables(nn.from_ueda_form(form)), nn.truth_tables(network))
    fixed = [np.array_equal(network.step(x), x) for x in states(6)]
    assert np.array_equal(~(form | form[:, ::-1]).any(axis=0), fixed)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: nn.count_threshold_functions(8), "at most 7"),
        (lambda: nn.self_dualised([0, 1], index=2), "index must be at most 1"),
        (lambda: nn.influence([0, 2]), "only 0 and 1"),
        (lambda: nn.truth_tables(nn.maximal(21)), "at most 20"),
        (lambda: nn.ueda_form(nn.Network([[1, 0], [1, 1]], [1, 2])), "neuron 1 is not"),
        (lambda: nn.from_ueda_form([]), "at least 1"),
        (lambda: nn.from_ueda_form([[1, 1]]), r"0 wherever x\[0\] is 0"),
        (lambda: nn.from_ueda_form([[0, 1], [0, 0]]), r"2\*\*n values, such as 4"),
        (lambda: nn.from_ueda_form([lambda x: x[0] & (x[1] ^ x[2])] * 3), "0 is not a threshold"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()
