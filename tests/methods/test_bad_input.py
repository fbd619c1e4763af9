"""Odd and bad input gets NumPy's result, error and warning, and consumes what NumPy consumes."""

import inspect
from fractions import Fraction

import numpy as np
import pytest

from oracle import Made, Pair
from regimes import METHODS, REGIMES, UNSIZED

NAN, INF = float("nan"), float("inf")

SIZES = [-1, 1.5, "3", (2, -1), (2, 1.5), 2**56, 2**62, 2**70, (2**40, 2**40), True, [2, 3]]
SIZES += [np.int8(3), np.array([2, 2]), np.array(3), (), 0, (0, 3), (1,) * 64, (1,) * 65, range(2)]
VALUES = [-1, -0.0, 0, 1.5, 2.0, -1e308, NAN, -INF, 10**400, 1j, "1", "a", None, True]
VALUES += [Fraction(1, 2), np.float32(0.1), np.longdouble(1), np.array(2.0), np.ma.masked, []]
VALUES += [[1, -1], [1, NAN], [1, -0.0], [1, 0], [0.5, 1.5], [[1], [2, 3]], ["1"], [1, 2, 3]]
VALUES += [np.ma.array([1, 1], mask=[0, 1]), np.ma.array([1, 1], mask=True), np.ones((1,) * 33)]
VALUES += [np.timedelta64(3, "s"), np.array([1 + 1j]), np.array([True]), np.ones(2, "u8"), [[0.5]]]
# As the first argument of a shuffle or a choice, or as a length, these would ask for all memory.
HUGE = [1e308, 10**9, 2**63, np.uint64(2**64 - 1), [10**30, 1], [1, 1e19], [10**9, 1]]


def read_only(array):
    array.flags.writeable = False
    return array


OUTS = [np.zeros(4, "f4"), np.zeros(4, ">f8"), np.zeros(4, "i8"), np.zeros(()), np.zeros(0)]
OUTS += [np.zeros((2, 3), order="F"), np.zeros(4), [0.0] * 4, Made(lambda: np.zeros(8)[::2])]
OUTS += [Made(lambda: read_only(np.zeros(4))), Made(lambda: np.zeros(33, "u1")[1:].view("f8"))]


def valid_arguments(method, size=None):
    regime = next(regime for regime in REGIMES if regime.method == method)
    return list(regime.call(np.random.default_rng(0), size, arrays=True)[0])


@pytest.mark.parametrize("method", METHODS)
def test_odd_parameters(method):
    pair = Pair()
    sizes = [{}] if method in UNSIZED else [{}, {"size": 2}, {"size": 0}]
    # NumPy 2.0's zipf never returns for a huge a.
    values = VALUES if method in (*UNSIZED, "choice", "zipf") else VALUES + HUGE
    for valid in (valid_arguments(method), valid_arguments(method, 2)):
        for place in range(len(valid)):
            for value in values:
                for size in sizes:
                    pair.call(method, *valid[:place], value, *valid[place + 1 :], **size)
                pair.check_state()


@pytest.mark.parametrize("method", sorted(set(METHODS) - UNSIZED))
def test_odd_sizes(method):
    pair = Pair()
    for valid in (valid_arguments(method), valid_arguments(method, 3)):
        for size in SIZES:
            pair.check(method, *valid, size=size)


@pytest.mark.parametrize("regime", [r for r in REGIMES if r.takes_arrays], ids=str)
def test_one_bad_value_late_in_a_long_array(regime):
    pair = Pair()
    args, kwargs = regime.call(np.random.default_rng(0), 2500, arrays=True)
    for place, arg in enumerate(args):
        if np.ndim(arg):
            spoilt = arg.copy()
            spoilt[-2] = -1
            pair.check(regime.method, *args[:place], spoilt, *args[place + 1 :], **kwargs)


@pytest.mark.parametrize("method", ["random", "standard_normal", "standard_exponential"])
def test_odd_outs_and_dtypes(method):
    pair = Pair()
    for out in OUTS:
        for size in (None, 4, (4,), 5, (2, 3), [4], 4.0):
            pair.check(method, size, out=out)
    for dtype in ("i8", "f2", ">f8", "nonsense", None, object, "m8[s]"):
        pair.check(method, 3, dtype)


def test_odd_outs_and_dtypes_of_gamma():
    pair = Pair()
    for dtype in ("f8", "f4", "f2", ">f8", "nonsense", None):
        for shape in (
            2,
            -1,
            1e-60,
            1e60,
            [2.0] * 4,
            [2.0] * 3,
            [1e60],
            np.ones(4),
            np.ones(4, "i8"),
        ):
            for out in (None, *OUTS):
                pair.call("standard_gamma", shape, None, dtype, out)
                pair.call("standard_gamma", shape, 4, dtype, out)
            pair.check_state()


@pytest.mark.parametrize(
    ("method", "args"),
    [
        ("uniform", (2, 1)),
        ("uniform", (-1e308, 1e308)),
        ("uniform", ([-1e308], 1e308)),
        ("uniform", ([0.0], -0.0)),
        ("triangular", (1, 1, 1)),
        ("triangular", ([0, 1], 1, [2, 1])),
        ("triangular", ([0, 2], 1, 3)),
        ("triangular", (0, [1, 4], 3)),
        ("poisson", (9.223372006484772e18,)),
        ("negative_binomial", (1e18, 0.01)),
        ("negative_binomial", ([1, 1e18], [[0.5], [0.01]])),
        ("negative_binomial", ([1.0], 5e-324)),
        ("hypergeometric", (3, 4, 8)),
        ("hypergeometric", ([3, 9], 4, [[7], [8]])),
        ("multinomial", (5, [0.5, 0.5 + 2e-12, 0])),
        ("multinomial", (5, np.full(11, 0.1, "f4") * (np.arange(11) < 10))),
        ("multinomial", ([5, 5], [[0.5, 0.5, 0], [0.6, 0.6, 0]])),
        ("multinomial", ([5, 5, 5], [[0.5, 0.5]] * 2)),
        ("multinomial", ([5, 5], [0.5, 0.5], 1)),
        ("multivariate_hypergeometric", ([3, 4], 8)),
        ("multivariate_hypergeometric", ([2**62, 2**62], 8)),
        ("multivariate_hypergeometric", ([3, 4], 2, None, "other")),
        ("choice", (3, 3, False, [0.5, 0.5, 0])),
        ("multivariate_normal", ([0, 0], [[1, 2], [2, 1]])),
        ("multivariate_normal", ([0, 0], [[1, 2], [2, 1]], 3, "raise")),
        ("multivariate_normal", ([0, 0], [[1, 2], [2, 1]], 3, "ignore")),
        ("multivariate_normal", ([0, 0], [[1, 0], [0, 1]], 3, "other")),
        ("multivariate_normal", ([0, 0], [[1, NAN], [NAN, 1]])),
        ("standard_exponential", (3, "f8", "other")),
        ("standard_exponential", (3, "f4", None)),
    ],
)
def test_parameters_that_are_bad_together(method, args):
    pair = Pair()
    for _ in range(2):  # nothing remembered may silence the second
        pair.check(method, *args)


@pytest.mark.skipif(np.lib.NumpyVersion(np.__version__) < "2.4.0", reason="has no signatures")
@pytest.mark.parametrize("method", METHODS)
def test_parameters_by_name(method, own_path):
    names = list(inspect.signature(getattr(np.random.Generator, method)).parameters)[1:]
    Pair().check_valid(method, **dict(zip(names, valid_arguments(method), strict=False)))
