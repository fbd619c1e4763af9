"""The methods of RandomState that are a sampler of its table. Each only names its arguments."""

import numpy as np

from nnbitgen._methods import fallback
from nnbitgen._samplers.legacy_table import SAMPLERS

cimport numpy as cnp

from nnbitgen._methods.arrays cimport read_integer
from nnbitgen._methods.driver cimport draw_with, path_of
from nnbitgen._methods.engine cimport Engine, Path
from nnbitgen._methods.normal_cache cimport cache_within, legacy_engine
from nnbitgen._samplers cimport numpys
from nnbitgen._samplers.polar cimport next_polar
from nnbitgen._stream.buffer cimport next_unit
from nnbitgen._stream.lock cimport hold, let_go

cnp.import_array()

cdef object FALLBACK = fallback  # a module's own names may be gone at shutdown

PATHS = {name: path_of(entry, name, {}) for name, entry in SAMPLERS.items()}
cdef dict BY_NAME = PATHS
cdef Path UNIT = PATHS["random_sample"], NORMAL = PATHS["standard_normal"]


cdef object hand_over(state, Path path, size, a, b, c):
    # Unpacking a tuple of them would cost more than our lock saves.
    cdef size_t count = len(path.sampler.parameters)
    method = getattr(FALLBACK.Legacy, path.method)
    if count < 2:
        return method(state, a, size) if count else method(state, size)
    return method(state, a, b, size) if count == 2 else method(state, a, b, c, size)


cdef object sample_by(state, Engine engine, Path path, size, a, b, c):
    try:
        result = draw_with(engine, path, a, b, c, size, None, cache_within(state))
    finally:
        if numpys.failures:
            numpys.raise_failure()
    if result is None:
        return hand_over(state, path, size, a, b, c)
    if sizeof(long) < 8 and path.sampler.result in b"iI" and cnp.PyArray_CheckExact(result):
        return cnp.PyArray_Cast(result, cnp.NPY_LONG)
    return result


cdef inline object sample(state, str name, size, a=None, b=None, c=None):
    return sample_by(state, legacy_engine(state), <Path>BY_NAME[name], size, a, b, c)


cdef inline object sample_plain(state, Engine engine, Path path, size):
    """For UNIT and NORMAL, whose single values are the commonest calls of all."""
    cdef double value
    if size is not None or not engine.takes(path):
        return sample_by(state, engine, path, size, None, None, None)
    hold(engine.lock)
    if path is UNIT:
        value = next_unit(engine.stream)
    else:
        value = next_polar(engine.stream, cache_within(state))
    let_go(engine.lock)
    return value


cdef bint is_flat(values) except -1:
    if type(values) is not list and type(values) is not tuple:
        return cnp.PyArray_CheckExact(values) and cnp.PyArray_NDIM(values) == 1
    for value in values:
        if not isinstance(value, (float, int)):
            return False
    return True


class LegacyDistributions(np.random.RandomState):
    __slots__ = ()

    def random_sample(self, size=None):
        return sample_plain(self, legacy_engine(self), UNIT, size)

    def standard_normal(self, size=None):
        return sample_plain(self, legacy_engine(self), NORMAL, size)

    # NumPy's next three call the two above, which a subclass may override.

    def random(self, size=None):
        cdef Engine engine = legacy_engine(self)
        if not engine.keeps(self, "random_sample"):
            return FALLBACK.Legacy.random(self, size)
        return sample_plain(self, engine, UNIT, size)

    def rand(self, *args):
        cdef Engine engine = legacy_engine(self)
        if not engine.keeps(self, "random_sample"):
            return FALLBACK.Legacy.rand(self, *args)
        return sample_plain(self, engine, UNIT, args or None)

    def randn(self, *args):
        cdef Engine engine = legacy_engine(self)
        if not engine.keeps(self, "standard_normal"):
            return FALLBACK.Legacy.randn(self, *args)
        return sample_plain(self, engine, NORMAL, args or None)

    def beta(self, a, b, size=None):
        return sample(self, "beta", size, a, b)

    def binomial(self, n, p, size=None):
        return sample(self, "binomial", size, n, p)

    def chisquare(self, df, size=None):
        return sample(self, "chisquare", size, df)

    def dirichlet(self, alpha, size=None):
        return sample(self, "dirichlet", size, alpha)

    def exponential(self, scale=1.0, size=None):
        return sample(self, "exponential", size, scale)

    def f(self, dfnum, dfden, size=None):
        return sample(self, "f", size, dfnum, dfden)

    def gamma(self, shape, scale=1.0, size=None):
        return sample(self, "gamma", size, shape, scale)

    def geometric(self, p, size=None):
        return sample(self, "geometric", size, p)

    def gumbel(self, loc=0.0, scale=1.0, size=None):
        return sample(self, "gumbel", size, loc, scale)

    def laplace(self, loc=0.0, scale=1.0, size=None):
        return sample(self, "laplace", size, loc, scale)

    def logistic(self, loc=0.0, scale=1.0, size=None):
        return sample(self, "logistic", size, loc, scale)

    def lognormal(self, mean=0.0, sigma=1.0, size=None):
        return sample(self, "lognormal", size, mean, sigma)

    def multinomial(self, n, pvals, size=None):
        cdef long long trials
        if read_integer(n, &trials) and is_flat(pvals):  # nothing broadcasts here
            return sample(self, "multinomial", size, n, pvals)
        return FALLBACK.Legacy.multinomial(self, n, pvals, size)

    def negative_binomial(self, n, p, size=None):
        return sample(self, "negative_binomial", size, n, p)

    def normal(self, loc=0.0, scale=1.0, size=None):
        return sample(self, "normal", size, loc, scale)

    def pareto(self, a, size=None):
        return sample(self, "pareto", size, a)

    def poisson(self, lam=1.0, size=None):
        return sample(self, "poisson", size, lam)

    def power(self, a, size=None):
        return sample(self, "power", size, a)

    def rayleigh(self, scale=1.0, size=None):
        return sample(self, "rayleigh", size, scale)

    def standard_cauchy(self, size=None):
        return sample(self, "standard_cauchy", size)

    def standard_exponential(self, size=None):
        return sample(self, "standard_exponential", size)

    def standard_gamma(self, shape, size=None):
        return sample(self, "standard_gamma", size, shape)

    def standard_t(self, df, size=None):
        return sample(self, "standard_t", size, df)

    def triangular(self, left, mode, right, size=None):
        return sample(self, "triangular", size, left, mode, right)

    def uniform(self, low=0.0, high=1.0, size=None):
        return sample(self, "uniform", size, low, high)

    def weibull(self, a, size=None):
        return sample(self, "weibull", size, a)
