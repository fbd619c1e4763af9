"""Every branch of NumPy's algorithm for every method of Generator, with parameters that reach it.

The tests of values, tools/long_values.py and benchmarks/sweep.py all draw their calls from here.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

METHODS = sorted(
    {name for name in dir(np.random.Generator) if not name.startswith("_")}
    - {"bit_generator", "spawn"}
)
# These take their size from their argument.
UNSIZED = {"bytes", "shuffle", "permutation", "permuted"}
# These give a row for each draw.
ROW_METHODS = {"dirichlet", "multinomial", "multivariate_hypergeometric", "multivariate_normal"}


class Draw:
    """Draws parameters: Python numbers if `shape` is None, and otherwise arrays of that shape."""

    def __init__(self, rng, count, shape):
        self.rng, self.count, self.shape = rng, count, shape
        self.broadcasts = False

    def vector(self, low, high, shape):
        """Spread evenly over the orders of magnitude, if the range is positive."""
        if low <= 0:
            return self.rng.uniform(low, high, shape)
        values = np.exp(self.rng.uniform(np.log(low), np.log(high), shape)).clip(low, high)
        return float(values) if shape is None else values

    def counts(self, low, high, shape):
        values = np.rint(self.vector(low, high, shape)).astype(np.int64)
        return int(values) if shape is None else values

    def real(self, low, high):
        self.broadcasts = True
        return self.vector(low, high, self.shape)

    def whole(self, low, high):
        self.broadcasts = True
        return self.counts(low, high, self.shape)

    def chances(self, parts, shape=None):
        return self.rng.dirichlet(np.full(parts, 2.0), shape)

    def covariance(self, parts):
        factor = self.rng.normal(size=(parts, 2 * parts))
        return factor @ factor.T


class Regime(NamedTuple):
    method: str
    branch: str
    parameters: Callable[[Draw], tuple[Any, ...]]
    options: dict[str, Any]

    def __str__(self):
        return f"{self.method}, {self.branch}" if self.branch else self.method

    def call(self, rng, size, arrays=False):
        """Return fresh (args, kwargs) for `size` draws; with `arrays`, each has its own."""
        draw = Draw(rng, 1 if size is None else int(np.prod(size)), size if arrays else None)
        args = self.parameters(draw)
        sized = size is not None and self.method not in UNSIZED and not (arrays and draw.broadcasts)
        return args, self.options | ({"size": size} if sized else {})

    @property
    def takes_arrays(self):
        draw = Draw(np.random.default_rng(0), 1, None)
        self.parameters(draw)
        return draw.broadcasts

    @property
    def parts(self):
        """How many values one draw gives."""
        args, _ = self.call(np.random.default_rng(0), None)
        return len(args[self.method == "multinomial"]) if self.method in ROW_METHODS else 1


def regime(method, branch="", parameters=(), /, **options):
    """The parameters are a function of a Draw, or each a constant or a range (low, high)."""

    def from_ranges(d):
        return tuple(
            (d.whole if isinstance(p[0], int) else d.real)(*p) if isinstance(p, tuple) else p
            for p in parameters
        )

    return Regime(method, branch, parameters if callable(parameters) else from_ranges, options)


def _binomial(trials, means, flipped=False):
    def parameters(d):
        n = d.whole(*trials)
        p = d.real(*means) / n
        return n, 1 - p if flipped else p

    return parameters


def _hypergeometric(colors, sample, complement=False):
    def parameters(d):
        good, bad, drawn = d.whole(*colors), d.whole(*colors), d.whole(*sample)
        return good, bad, good + bad - drawn if complement else drawn

    return parameters


def _multinomial(trials, parts):
    return lambda d: (d.whole(*trials), d.chances(parts, d.shape))


def _dirichlet(alphas, parts):
    return lambda d: (d.vector(*alphas, parts),)


def _urn(colors, parts, sample):
    return lambda d: (d.counts(*colors, parts), d.counts(*sample, None))


def _normal_rows(parts):
    return lambda d: (d.vector(-5, 5, parts), d.covariance(parts))


def _rows(d, width):
    return np.arange(max(d.count // width, 1) * width).reshape(-1, width)


def _population(d):
    return d.counts(2, 4, None) * d.count + 10


# A range of ints gives whole numbers, and a range of floats real ones.
LOC, SCALE = (-5.0, 5.0), (0.1, 10.0)
SMALL, NEAR_1, LARGE = (0.05, 0.95), (1.05, 3.0), (3.0, 300.0)  # shapes of a gamma
FEW, MANY = (0.2, 1.9), (2.5, 100.0)  # degrees of freedom, either side of a shape of 1
F4 = {"dtype": np.float32}

REGIMES = [
    regime("random"),
    regime("random", "float32", **F4),
    regime("standard_normal"),
    regime("standard_normal", "float32", **F4),
    regime("standard_exponential"),
    regime("standard_exponential", "float32", **F4),
    regime("standard_exponential", "inversion", method="inv"),
    regime("standard_exponential", "inversion in float32", method="inv", **F4),
    regime("standard_cauchy"),
    regime("uniform", "", [LOC, (6.0, 100.0)]),
    *(regime(name, "", [LOC, SCALE]) for name in ("normal", "laplace", "logistic", "gumbel")),
    regime("lognormal", "", [LOC, (0.05, 2.0)]),
    *(regime(name, "", [SCALE]) for name in ("exponential", "rayleigh")),
    *(regime(name, "", [(0.3, 8.0)]) for name in ("weibull", "pareto", "power")),
    regime("triangular", "", [(-5.0, 0.0), (0.0, 2.0), (2.5, 9.0)]),
    regime("wald", "", [SCALE, SCALE]),
    regime("standard_gamma", "shape below 1", [SMALL]),
    regime("standard_gamma", "shape 1", [1.0]),
    regime("standard_gamma", "shape above 1", [(1.05, 300.0)]),
    regime("standard_gamma", "shape below 1 in float32", [SMALL], **F4),
    regime("standard_gamma", "shape above 1 in float32", [(1.05, 300.0)], **F4),
    regime("gamma", "shape below 1", [SMALL, SCALE]),
    regime("gamma", "shape 1", [1.0, SCALE]),
    regime("gamma", "shape 1 to 3", [NEAR_1, SCALE]),
    regime("gamma", "shape above 3", [LARGE, SCALE]),
    regime("gamma", "any shape", [(0.2, 20.0), SCALE]),
    regime("chisquare", "df below 2", [FEW]),
    regime("chisquare", "df 2", [2]),
    regime("chisquare", "df above 2", [MANY]),
    regime("standard_t", "df below 2", [FEW]),
    regime("standard_t", "df 2", [2]),
    regime("standard_t", "df above 2", [MANY]),
    regime("f", "dfnum below 2", [FEW, MANY]),
    regime("f", "dfnum 2", [2, MANY]),
    regime("f", "both above 2", [MANY, MANY]),
    regime("beta", "both below 1", [SMALL, SMALL]),
    regime("beta", "both 1", [1, 1]),
    regime("beta", "one below 1", [SMALL, LARGE]),
    regime("beta", "one equal to 1", [1, LARGE]),
    regime("beta", "both 1 to 3", [NEAR_1, NEAR_1]),
    regime("beta", "both above 3", [LARGE, LARGE]),
    regime("beta", "counts", [(1, 50), (1, 50)]),
    regime("beta", "any", [(0.2, 20.0), (0.2, 20.0)]),
    regime("noncentral_chisquare", "central", [MANY, 0]),
    regime("noncentral_chisquare", "df below 1, nonc below 20", [SMALL, (0.2, 19.0)]),
    regime("noncentral_chisquare", "df below 1, nonc above 20", [SMALL, (21.0, 2000.0)]),
    regime("noncentral_chisquare", "df 1 to 3", [(1.1, 2.9), (0.2, 500.0)]),
    regime("noncentral_chisquare", "df above 3", [(3.5, 100.0), (0.2, 500.0)]),
    regime("noncentral_f", "dfnum 1", [1, MANY, (0.2, 50.0)]),
    regime("noncentral_f", "dfnum 1 to 3", [(1.1, 2.9), MANY, (0.2, 50.0)]),
    regime("noncentral_f", "dfnum above 3", [(3.5, 100.0), MANY, (0.2, 50.0)]),
    regime("vonmises", "uniform", [(-3.0, 3.0), (1e-12, 9e-9)]),
    regime("vonmises", "series", [(-3.0, 3.0), (2e-8, 9e-6)]),
    regime("vonmises", "rejection", [(-3.0, 3.0), (0.1, 100.0)]),
    regime("vonmises", "wrapped normal", [(-3.0, 3.0), (2e6, 1e9)]),
    regime("poisson", "mean below 1", [(0.01, 1.0)]),
    regime("poisson", "mean 1 to 10", [(1.0, 9.9)]),
    regime("poisson", "mean 10 to 100", [(10.0, 100.0)]),
    regime("poisson", "mean 100 to 10^6", [(100.0, 1e6)]),
    regime("poisson", "mean 0 to 30", [(0.0, 30.0)]),
    regime("binomial", "one trial", [1, (0.0, 1.0)]),
    regime("binomial", "few trials", [(2, 30), (0.0, 1.0)]),
    regime("binomial", "inversion, mean below 1", _binomial((10, 10**6), (0.01, 1))),
    regime("binomial", "inversion", _binomial((60, 10**5), (1, 29))),
    regime("binomial", "inversion, p above 1/2", _binomial((60, 10**5), (1, 29), True)),
    regime("binomial", "BTPE, mean below 300", _binomial((600, 10**5), (31, 300))),
    regime("binomial", "BTPE, mean above 300", [(10**4, 10**7), (0.03, 0.5)]),
    regime("binomial", "BTPE, p above 1/2", [(1000, 10**5), (0.5, 0.96)]),
    regime("binomial", "any", [(0, 2000), (0.0, 0.05)]),
    regime("negative_binomial", "n below 1", [SMALL, (0.05, 0.9)]),
    regime("negative_binomial", "mean below 10", [(1.5, 6.0), (0.5, 0.95)]),
    regime("negative_binomial", "mean about 10", [(4, 9), (0.3, 0.5)]),
    regime("negative_binomial", "mean above 10", [(20, 500), (0.01, 0.3)]),
    regime("geometric", "inversion", [(1e-4, 0.33)]),
    regime("geometric", "search", [(0.34, 0.99)]),
    regime("hypergeometric", "sample below 10", _hypergeometric((10, 10**4), (1, 9))),
    regime("hypergeometric", "all but a few", _hypergeometric((10, 10**4), (1, 9), True)),
    regime("hypergeometric", "HRUA, small urn", _hypergeometric((25, 60), (10, 40))),
    regime("hypergeometric", "HRUA", _hypergeometric((300, 10**4), (10, 500))),
    regime("hypergeometric", "HRUA, large urn", _hypergeometric((10**5, 10**8), (10**3, 10**5))),
    regime("logseries", "p below 0.9", [(0.05, 0.9)]),
    regime("logseries", "p near 1", [(0.9, 0.9999)]),
    regime("zipf", "a below 1.5", [(1.05, 1.5)]),
    regime("zipf", "a above 1.5", [(1.5, 6.0)]),
    regime("multinomial", "one trial, 6 parts", _multinomial((1, 1), 6)),
    regime("multinomial", "inversion, 4 parts", _multinomial((5, 60), 4)),
    regime("multinomial", "BTPE, 5 parts", _multinomial((1000, 10**6), 5)),
    regime("multinomial", "100 parts", _multinomial((50, 10**4), 100)),
    regime("dirichlet", "alphas below 0.1", _dirichlet((0.005, 0.09), 5)),
    regime("dirichlet", "alphas below 1", _dirichlet((0.1, 0.95), 5)),
    regime("dirichlet", "alphas 1", _dirichlet((1, 1), 5)),
    regime("dirichlet", "alphas above 1", _dirichlet((1.05, 100), 4)),
    regime("dirichlet", "100 parts", _dirichlet((0.2, 20), 100)),
    regime("multivariate_hypergeometric", "sample below 10", _urn((5, 50), 4, (2, 9))),
    regime("multivariate_hypergeometric", "HRUA", _urn((100, 5000), 4, (50, 300))),
    regime("multivariate_hypergeometric", "count", _urn((5, 50), 4, (2, 20)), method="count"),
    regime("multivariate_normal", "3 parts", _normal_rows(3)),
    regime("multivariate_normal", "30 parts", _normal_rows(30)),
    regime("multivariate_normal", "eigh", _normal_rows(5), method="eigh"),
    regime("multivariate_normal", "cholesky", _normal_rows(5), method="cholesky"),
    regime("integers", "32 bits", [(2, 10**6)]),
    regime("integers", "32 bits, often rejected", [(2**31 + 1, 3 * 2**30)]),
    regime("integers", "64 bits", [(-1000, 0), (2**33, 2**62)]),
    regime("integers", "int32", [(2, 10**6)], dtype=np.int32),
    regime("integers", "int16", [(2, 30_000)], dtype=np.int16),
    regime("integers", "uint8", [(2, 255)], dtype=np.uint8, endpoint=True),
    regime("integers", "bool", [2], dtype=bool),
    regime("bytes", "", lambda d: (8 * d.count,)),
    regime("choice", "of a range", lambda d: (d.counts(2, 10**6, None),)),
    regime("choice", "of an array", lambda d: (d.vector(0, 1, 1000),)),
    regime("choice", "5 weights", lambda d: (5,), p=np.array([0.1, 0.3, 0.05, 0.4, 0.15])),
    regime("choice", "1,000 weights", lambda d: (1000,), p=np.arange(1000) / 499_500),
    regime("choice", "no replacement, dense", lambda d: (_population(d),), replace=False),
    regime("choice", "no replacement, sparse", lambda d: (100 * _population(d),), replace=False),
    regime("shuffle", "an array", lambda d: (np.arange(d.count),)),
    regime("shuffle", "rows", lambda d: (_rows(d, 4),)),
    regime("shuffle", "a list", lambda d: (list(range(d.count)),)),
    regime("permutation", "a range", lambda d: (d.count,)),
    regime("permutation", "an array", lambda d: (np.arange(d.count, dtype=np.float32),)),
    regime("permuted", "flat", lambda d: (np.arange(d.count),)),
    regime("permuted", "rows", lambda d: (_rows(d, 10),), axis=1),
]

# The methods that take only numbers or arrays of them, and then a size.
PARAMETER_COUNTS = {
    r.method: len(r.call(np.random.default_rng(0), None)[0])
    for r in REGIMES
    if r.takes_arrays and r.method not in ("integers", "multinomial")
} | {"standard_cauchy": 0}

TINY, HUGE = (1e-300, 1e-20), (1e20, 1e300)

# Valid, but at NumPy's limits, or where results overflow, underflow or lose all their digits.
EXTREMES = [
    regime("uniform", "huge", [(-8e307, 0.0), (1e300, 8e307)]),
    regime("normal", "subnormal", [0.0, (1e-320, 1e-305)]),
    regime("lognormal", "overflow and underflow", [(-700.0, 700.0), (10.0, 300.0)]),
    regime("lognormal", "near 1", [0.0, (1e-18, 1e-3)]),
    *(regime(name, "huge", [HUGE, (1e300, 1e308)]) for name in ("laplace", "logistic", "gumbel")),
    *(regime(name, "tiny", [(1e-4, 0.05)]) for name in ("weibull", "pareto", "power")),
    *(regime(name, "huge", [(1e3, 1e20)]) for name in ("weibull", "pareto", "power")),
    regime("triangular", "mode at an end", [0.0, 0.0, (1e-200, 1e200)]),
    regime("wald", "skewed", [(1e3, 1e12), (1e-12, 1e-3)]),
    regime("wald", "narrow", [(1e-12, 1e-3), (1e3, 1e12)]),
    regime("standard_gamma", "tiny", [(1e-8, 0.05)]),
    regime("standard_gamma", "about 1", [(1 - 1e-9, 1 + 1e-9)]),
    regime("standard_gamma", "huge", [(1e3, 1e18)]),
    regime("standard_gamma", "tiny in float32", [(1e-8, 0.05)], **F4),
    regime("standard_gamma", "huge in float32", [(1e3, 1e12)], **F4),
    regime("standard_t", "tiny", [(1e-4, 0.1)]),
    regime("f", "tiny", [(1e-4, 0.1), (1e-4, 0.1)]),
    regime("beta", "underflow", [(1e-5, 0.02), (1e-5, 0.02)]),
    regime("beta", "tiny", [TINY, TINY]),
    regime("beta", "lopsided", [(1e-4, 0.05), (1e3, 1e15)]),
    regime("noncentral_chisquare", "huge nonc", [SMALL, (1e4, 1e18)]),
    regime("vonmises", "narrow, far mu", [(-1e6, 1e6), (100.0, 1e6)]),
    regime("poisson", "tiny", [(1e-20, 0.01)]),
    regime("poisson", "about 10", [(10 - 1e-9, 10 + 1e-9)]),
    regime("poisson", "mean 10^6 to 10^10", [(1e6, 1e10)]),
    regime("poisson", "huge", [(1e10, 9e18)]),
    regime("binomial", "mean about 30", _binomial((61, 10**4), (30 - 1e-9, 30 + 1e-9))),
    # Before NumPy 2.4, inversion may never return if p is near the rounding of 1 - p.
    regime("binomial", "inversion, huge n", _binomial((10**8, 10**15), (0.01, 29))),
    regime("binomial", "BTPE, huge n, tiny p", _binomial((10**8, 10**18), (31, 10**4))),
    regime("binomial", "BTPE, huge n", [(10**8, 10**17), (0.01, 0.99)]),
    regime("negative_binomial", "tiny p", [(0.01, 100.0), (1e-15, 1e-3)]),
    regime("negative_binomial", "huge n", [(1e4, 1e15), (0.5, 1.0)]),
    regime("geometric", "tiny", [(1e-22, 1e-4)]),
    regime("geometric", "about 1/3", [(1 / 3 - 1e-15, 1 / 3 + 1e-15)]),
    regime("hypergeometric", "huge", _hypergeometric((5 * 10**8, 10**9 - 2), (10**5, 10**9 - 20))),
    regime("hypergeometric", "lopsided", [(1, 20), (10**6, 10**9 - 2), (10, 10**6)]),
    regime("logseries", "nearly 1", lambda d: (1 - d.real(2e-16, 1e-4),)),
    regime("zipf", "nearly 1", [(1.001, 1.05)]),
    regime("zipf", "large", [(6.0, 1000.0)]),
    regime("multinomial", "huge n", _multinomial((10**8, 10**17), 4)),
    regime("dirichlet", "tiny", _dirichlet((1e-6, 0.005), 4)),
    regime("dirichlet", "lopsided", _dirichlet((1e-4, 1e6), 6)),
    regime("multivariate_hypergeometric", "huge", _urn((10**7, 2 * 10**8), 4, (10, 10**7))),
    regime("integers", "64 bits, often rejected", [-(2**62), (2**62 + 2**20, 3 * 2**61)]),
]
