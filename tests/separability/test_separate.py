import itertools
import sys
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from nnbitgen._separability import PointSet, floating, separate, simplex
from nnbitgen._separability.arithmetic import exact_product
from separability.cases import (
    assert_proved,
    hard_states,
    maximal_first_bits,
    random_bits,
    threshold_labels,
)


def give_up(*args, **kwargs):
    raise RuntimeError("Maximum number of iterations reached.")


@pytest.fixture(params=["scipy", "linprog alone", "no scipy"])
def solvers(request, monkeypatch):
    if request.param == "linprog alone":
        monkeypatch.setattr("scipy.optimize.nnls", give_up)
    if request.param == "no scipy":
        monkeypatch.setitem(sys.modules, "scipy.optimize", None)


def decide(points, labels):
    result = separate(points, labels)
    assert_proved(result, points, labels)
    return result


@pytest.mark.usefixtures("solvers")
class TestWithEachSolver:
    @pytest.mark.parametrize(("n", "count"), [(0, 2), (1, 4), (2, 14), (3, 104)])
    def test_counts_the_threshold_functions(self, n, count):
        cube = list(itertools.product((0, 1), repeat=n))
        tables = itertools.product((0, 1), repeat=2**n)
        assert sum(decide(cube, table).separable for table in tables) == count

    def test_typical_data_at_100_neurons(self):
        points = random_bits(1, 300, 100)
        assert decide(points, threshold_labels(points, 2)).separable
        assert not decide(points, random_bits(3, 300)).separable

    @pytest.mark.parametrize("n", [25, 52, 77, 100])
    def test_huge_weights(self, n):
        points = hard_states(n)
        weights = decide(points, maximal_first_bits(points)).weights
        assert max(map(abs, weights)) > 1.5**n

    def test_huge_weights_with_one_wrong_label(self):
        points = np.unique(hard_states(100), axis=0)
        labels = maximal_first_bits(points)
        labels[200] ^= 1
        assert not decide(points, labels).separable

    def test_one_wrong_label_among_thousands(self):
        points = random_bits(4, 5000, 24)
        labels = (points.sum(axis=1) >= 12).astype(int)
        assert decide(points, labels).weights == (1,) * 24
        labels[np.argmax(points.sum(axis=1))] = 0
        assert not decide(points, labels).separable

    @pytest.mark.parametrize("seed", range(6))
    def test_constant_repeated_and_opposite_columns(self, seed):
        core = random_bits(seed, 24, 10)
        points = np.hstack([core, 1 - core, core, 0 * core, 0 * core + 1])
        labels = random_bits(seed + 10, 24)
        assert decide(points, labels).separable == decide(core, labels).separable


@settings(max_examples=200, deadline=None)
@given(st.data(), st.integers(1, 40), st.integers(1, 9))
def test_every_verdict_is_proved_with_scipy_and_without(data, m, n):
    rows = data.draw(arrays(np.uint8, (m, n + 1), elements=st.integers(0, 1), fill=st.nothing()))
    rows = rows[np.unique(rows[:, :n], axis=0, return_index=True)[1]]
    decide(rows[:, :n], rows[:, n])
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "scipy.optimize", None)
        decide(rows[:, :n], rows[:, n])


@pytest.mark.parametrize("status", [0, 2, 4])
@pytest.mark.parametrize("noise", [0.0, 1.0, np.nan])
def test_a_wrong_solver_changes_no_verdict(monkeypatch, status, noise):
    rng = np.random.default_rng(5)

    def nnls(system, target):
        return noise * rng.normal(size=system.shape[1]), 0.0

    def linprog(cost, b_ub, **options):
        duals = SimpleNamespace(marginals=noise * rng.normal(size=len(b_ub)))
        return SimpleNamespace(status=status, x=noise * rng.normal(size=len(cost)), ineqlin=duals)

    monkeypatch.setattr("scipy.optimize.nnls", nnls)
    monkeypatch.setattr("scipy.optimize.linprog", linprog)
    points = random_bits(6, 80, 20)
    assert decide(points, threshold_labels(points, 7)).separable
    assert not decide(points, random_bits(8, 80)).separable


@pytest.mark.parametrize("solver", ["nnls", "linprog"])
def test_either_solver_settles_typical_data_without_exact_pivots(monkeypatch, solver):
    monkeypatch.setattr(f"scipy.optimize.{solver}", give_up)
    monkeypatch.setattr(simplex, "solve", give_up)
    points = random_bits(9, 300, 100)
    assert separate(points, threshold_labels(points, 10)).separable
    assert not separate(points, random_bits(11, 300)).separable


def test_newtons_method_settles_typical_separable_data_alone(monkeypatch):
    monkeypatch.setattr(PointSet, "separate", give_up)
    points = random_bits(9, 1000, 50).astype(np.uint8)
    labels = threshold_labels(points.astype(int), 10).astype(np.uint8)
    assert_proved(PointSet(points).separate_quickly(labels), points, labels)


@pytest.mark.parametrize("guess", [None, np.ones(21)])
def test_a_wrong_quick_guess_changes_no_verdict(monkeypatch, guess):
    monkeypatch.setattr(floating, "any_normal", lambda rows: guess)
    points = random_bits(6, 80, 20)
    for labels in threshold_labels(points, 7), random_bits(8, 80):
        result = PointSet(points.astype(np.uint8)).separate_quickly(labels.astype(np.uint8))
        assert result == decide(points, labels)


@pytest.mark.parametrize(
    "claim",
    [{"normal": np.array([1, 1, 0], object)}, {"multiples": np.array([1, 1, 1, 2], object)}],
)
def test_an_unproved_answer_is_never_returned(monkeypatch, claim):
    monkeypatch.setitem(sys.modules, "scipy.optimize", None)
    monkeypatch.setattr(simplex, "solve", lambda *_: simplex.Solution(np.arange(4), **claim))
    with pytest.raises(ArithmeticError, match="failed its check"):
        separate([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])


@given(st.lists(st.integers(-(2**300), 2**300) | st.integers(-(2**54), 2**54), max_size=70))
def test_products_are_exact(vector):
    matrix = np.random.default_rng(12).integers(-1, 2, (8, len(vector)))
    matrix[0] = 1
    expected = [sum(a * b for a, b in zip(row, vector, strict=True)) for row in matrix.tolist()]
    assert exact_product(matrix, np.array(vector, object)).tolist() == expected


def test_the_diagonals_of_xor_cross_at_their_midpoints():
    overlap = decide([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]).overlap
    assert overlap.ones.coefficients == overlap.zeros.coefficients == (Fraction(1, 2),) * 2


def test_a_point_with_both_labels_is_the_whole_proof():
    overlap = decide([[0, 1], [1, 1], [0, 1], [1, 1]], [1, 0, 1, 1]).overlap
    assert (overlap.zeros.indices, overlap.ones.indices) == ((1,), (3,))


def test_no_points_are_separable():
    assert decide(np.empty((0, 3)), []).separable


@pytest.mark.parametrize("dtype", [bool, np.int8, np.uint64, np.float32, object])
def test_any_numeric_type_and_layout(dtype):
    points, labels = random_bits(13, 30, 9), random_bits(14, 30)
    converted = np.asfortranarray(points.astype(dtype))
    assert separate(converted, labels.astype(dtype)) == separate(points, labels)


@pytest.mark.parametrize(
    ("points", "labels", "error", "message"),
    [
        ([0, 1], [0, 1], ValueError, r"points must have shape \(m, n\)"),
        ([[0], [1]], [0], ValueError, r"labels must have shape \(2,\)"),
        ([[0], [1, 0]], [0, 1], ValueError, "rows of points differ in length"),
        ([[0], [-1]], [0, 1], ValueError, r"points\[1, 0\] is -1"),
        ([[0], [1]], [0, np.nan], ValueError, r"labels\[1\] is nan"),
        ([[0], [1]], [0, None], ValueError, r"labels\[1\] is None"),
        ([[0], [1]], np.ma.array([0, 1], mask=[0, 1]), ValueError, "masked"),
        ([["0"], ["1"]], [0, 1], TypeError, "array of 0s and 1s"),
        (np.zeros((2, 513)), [0, 1], ValueError, "at most 512, not 513"),
    ],
)
def test_bad_input(points, labels, error, message):
    with pytest.raises(error, match=message):
        separate(points, labels)
