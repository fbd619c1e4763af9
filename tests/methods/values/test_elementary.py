"""The kernels' exp, log and pow against exact arithmetic, and against the C library."""

import math
from decimal import Context, Decimal

import numpy as np
import pytest

import nnbitgen
from nnbitgen._samplers import elementary

EXACT = Context(prec=40)
COUNT = 512


@pytest.fixture(autouse=True)
def tables():
    nnbitgen.fast_paths()


def exact(name, x, y):
    if name == "pow":
        return EXACT.exp(EXACT.multiply(EXACT.ln(Decimal(x)), Decimal(y)))
    return EXACT.exp(Decimal(x)) if name == "exp" else EXACT.ln(Decimal(x))


def library_excess(name, x, y):
    """By how much the library's error may exceed half a ULP."""
    if name == "pow":
        return 0.011 + 1.5 * 2**-15 * abs(y * math.log(x))
    return 0.011 if name == "exp" else 0.02


RANGES = [
    ("exp", (-680, 680), (0, 0)),
    ("exp", (-0.01, 0.01), (0, 0)),
    ("log", (0, 1), (0, 0)),
    ("log", (0.99, 1.01), (0, 0)),
    ("log", (1, 1e280), (0, 0)),
    ("pow", (0, 9), (0.1, 5)),
    ("pow", (0.5, 1.5), (-300, 300)),
]


@pytest.mark.parametrize(("name", "xs", "ys"), RANGES, ids=str)
def test_a_result_is_farther_from_a_tie_than_the_library_errs(name, xs, ys):
    rng = np.random.default_rng(7)
    x, y = rng.uniform(*xs, COUNT).tolist(), rng.uniform(*ys, COUNT).tolist()
    results = elementary.certified(name, x, y)
    assert results.count(None) < 0.15 * COUNT
    for point, power, result in zip(x, y, results, strict=True):
        if result is not None:
            error = abs(exact(name, point, power) - Decimal(result)) / Decimal(math.ulp(result))
            assert error < 0.5 - library_excess(name, point, power)


@pytest.mark.skipif(not elementary.library_is_known(), reason="the library's bounds are unknown")
@pytest.mark.parametrize(("name", "xs", "ys"), RANGES, ids=str)
def test_the_results_are_the_librarys(name, xs, ys):
    assert elementary.build_tables()
    rng = np.random.default_rng(8)
    function = {"exp": lambda x, _: math.exp(x), "log": lambda x, _: math.log(x), "pow": math.pow}
    for _ in range(40):
        x, y = rng.uniform(*xs, COUNT).tolist(), rng.uniform(*ys, COUNT).tolist()
        for point, power, result in zip(x, y, elementary.certified(name, x, y), strict=True):
            assert result in (None, function[name](point, power))


@pytest.mark.parametrize("name", ["exp", "log", "pow"])
def test_the_ends_of_the_doubles_are_left_to_the_library(name):
    x = [math.inf, -math.inf, math.nan, 1.7e308, -1e4]
    x += [710.0, -745.0] if name == "exp" else [0.0, -0.0, 5e-324, -1.0]
    assert elementary.certified(name, x, [2.0] * len(x)) == [None] * len(x)
