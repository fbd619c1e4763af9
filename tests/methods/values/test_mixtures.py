"""Arrays of parameters in which neighbours take different branches, or are degenerate."""

import zlib
from itertools import product

import numpy as np
import pytest

from oracle import Pair
from regimes import EXTREMES, PARAMETER_COUNTS, REGIMES

NAN, INF, LEAST, MOST = np.nan, np.inf, 5e-324, np.finfo(float).max
POISSON_LIMIT = 9.223372006484771e18
METHODS = [method for method, count in PARAMETER_COUNTS.items() if count]


def about(*values):
    return [near for x in values for near in (np.nextafter(x, -INF), x, np.nextafter(x, INF))]


# Zeros and the borders between branches: real programs meet these, so our own code must draw them.
BORDERS = {
    **{name: [(1, 0), (0, 0)] for name in ("normal", "lognormal", "laplace", "logistic", "gumbel")},
    **{name: [(0,), (1,)] for name in ("exponential", "rayleigh", "weibull")},
    **{name: [*product(about(2))] for name in ("chisquare", "standard_t")},
    "uniform": [(0, 0), (2, 2)],
    "standard_gamma": [*product([0, *about(1)])],
    "gamma": [*product([0, *about(1)], [0, 1])],
    "beta": [*product([0.5, *about(1)], repeat=2)],
    "f": [*product(about(2), repeat=2)],
    "noncentral_chisquare": [*product(about(1, 2, 3), [0, *about(20)])],
    "noncentral_f": [*product(about(1, 3), [2], [0, 20])],
    "triangular": [(0, 0, 1), (0, 1, 1)],
    "vonmises": [*product([0, np.pi], [0, *about(1e-8, 1e-5, 1e6)])],
    "poisson": [*product([0, *about(10)])],
    "binomial": [
        *product([0, 1, 59, 60, 61, 62], [0, 1, *about(0.5)]),
        *product([300], about(0.1)),
    ],
    "negative_binomial": [*product(about(1), [0.5, 1])],
    "geometric": [*product([1, *about(1 / 3)])],
    "hypergeometric": [(0, 0, 0), *product([0, 1, 20], [21], [0, 9, 10, 11, 12, 20, 21])],
    "logseries": [(0,)],
}

ANY = [0.0, LEAST, 1e-308, 1e-103, 0.5, 1.0, 3.0, 1e154, MOST, INF, NAN]
CHANCES = [0.0, LEAST, 1e-300, 2**-53, 0.5, 1 - 2**-53, 1.0]
# Candidates at NumPy's limits; it refuses some of them.
LIMITS = {
    "poisson": [*product([LEAST, 1e-308, 2**53, POISSON_LIMIT])],
    "binomial": [*product([1, 2**31, 2**53 + 1, 2**62, 2**63 - 1], CHANCES)],
    "negative_binomial": [*product(ANY, CHANCES)],
    "geometric": [*product(CHANCES)],
    "logseries": [*product(CHANCES)],
    "hypergeometric": [*product([1, 10**9 - 1], [1, 10**9 - 1], [1, 10, 10**9 - 10, 10**9])],
    # NumPy 2.0 never returns for a of 1025 or more, or for a very near 1.
    "zipf": [(1.001,), (1024.0,)]
    + [(1 + 2**-52,), (1025.0,), (INF,)] * (np.lib.NumpyVersion(np.__version__) >= "2.1.0"),
    "triangular": [*product([-INF, -MOST, 0.0, NAN], [0.0, LEAST, NAN], [LEAST, MOST, INF, NAN])],
}


def limits(method):
    def numpy_takes(args):
        try:
            getattr(np.random.default_rng(0), method)(*([arg] for arg in args), size=1)
        except (ValueError, OverflowError):
            return False
        return True

    values = [*ANY, -INF, -0.0] if PARAMETER_COUNTS[method] < 3 else [LEAST, 0.5, MOST, INF, NAN]
    with np.errstate(all="ignore"):
        candidates = LIMITS.get(method) or product(values, repeat=PARAMETER_COUNTS[method])
        return [args for args in candidates if numpy_takes(args)]


def drawn_from(regimes, method, rng):
    chosen = [regime for regime in regimes if regime.method == method]
    return [regime.call(rng, None)[0] for regime in chosen for _ in range(10)]


def compare_mixed(method, common, rare, rng):
    pair = Pair(int(rng.integers(2**32)))
    columns = [np.array(column) for column in zip(*common, *rare, strict=True)]
    for args in rare:
        pair.check_valid(method, *args, size=int(rng.choice([1, 40, 600])))
    # Rare ones from alone in a block to everywhere, and in runs of equal parameters.
    for share, run in [(0.003, 1), (0.1, 1), (0.9, 1), (0.3, 7), (0.3, 300)]:
        count = 3000 // run
        picks = rng.integers(len(common), size=count)
        if rare:
            is_rare = rng.random(count) < share
            picks[is_rare] = len(common) + rng.integers(len(rare), size=is_rare.sum())
        pair.check_valid(method, *(column[picks].repeat(run) for column in columns))


@pytest.mark.parametrize("method", METHODS)
def test_regimes_mixed_with_zeros_and_borders(method, own_path):
    rng = np.random.default_rng(zlib.crc32(method.encode()))
    compare_mixed(method, drawn_from(REGIMES, method, rng), BORDERS.get(method, []), rng)


@pytest.mark.parametrize("method", METHODS)
def test_regimes_mixed_with_nan_infinity_and_limits(method):
    rng = np.random.default_rng(zlib.crc32(method.encode()))
    rare = limits(method) + drawn_from(EXTREMES, method, rng)
    compare_mixed(method, drawn_from(REGIMES, method, rng), rare, rng)


SIZES = [None, 3, 700]


@pytest.mark.parametrize(
    "chances",
    [[1], [0, 1], [1, 0], [0, 0, 0], [0.5, 0, 0.5, 0], [0.1] * 10, [0.9, 0.1, 0.7], [1 / 3] * 4],
    ids=str,
)
def test_multinomial_with_empty_parts(chances, own_path):
    pair = Pair(1)
    for n, size in product([0, 1, 7, 61, 10**6], SIZES):
        pair.check_valid("multinomial", n, chances, size)
    pair.check_valid("multinomial", np.resize([0, 1, 7, 61, 10**6], 700), chances)


@pytest.mark.parametrize(
    "chances", [[0.5, 0.5 + 1e-13, 0], [1, 1e-13, 1e-13, 0], [LEAST, 1 - 2**-53, 2**-53]], ids=str
)
def test_multinomial_whose_chances_round_past_1(chances):
    pair = Pair(1)
    for n, size in product([1, 61, 10**15, 2**63 - 1], SIZES):
        pair.check_valid("multinomial", n, chances, size)


@pytest.mark.parametrize(
    "alpha",
    [[2], [0.05], [0, 1, 0.5, 4], [0.01, 0, 0.02, 0, 0], [0, 0.05], *product(about(0.1), [0.01])],
    ids=str,
)
def test_dirichlet_with_empty_parts(alpha, own_path):
    pair = Pair(2)
    for size in SIZES:
        pair.check_valid("dirichlet", alpha, size)


def test_dirichlet_at_the_limits():
    pair = Pair(3)
    for alpha, size in product([(), (0, 0, 0), *product(ANY, repeat=2)], [None, 40]):
        pair.check_valid("dirichlet", alpha, size)


@pytest.mark.parametrize("way", ["marginals", "count"])
@pytest.mark.parametrize("colors", [[30], [0, 30], [30, 0, 0], [1, 0, 25, 14], [1] * 40], ids=str)
def test_multivariate_hypergeometric_with_empty_colors(colors, way, own_path):
    pair, total = Pair(4), sum(colors)
    for sample, size in product([0, 1, 10, total // 2, total // 2 + 1, total], SIZES):
        pair.check_valid("multivariate_hypergeometric", colors, sample, size, way)
