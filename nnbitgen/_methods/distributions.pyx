"""The methods of Generator that are a sampler of the table. Each only names its arguments."""

import numpy as np

from nnbitgen._methods import fallback
from nnbitgen._samplers.table import SAMPLERS

cimport numpy as cnp

from nnbitgen._methods.arrays cimport read_integer
from nnbitgen._methods.driver cimport draw, path_of
from nnbitgen._methods.engine cimport Engine, Path, engine_of
from nnbitgen._stream.buffer cimport next_unit
from nnbitgen._stream.lock cimport hold, let_go

cnp.import_array()

cdef object FLOAT64 = np.float64, FLOAT32 = np.float32
cdef object FALLBACK = fallback  # a module's own names may be gone at shutdown
cdef dict VARIANTS = {
    "": {},
    "float32": {"dtype": FLOAT32},
    "inv": {"method": "inv"},
    "inv,float32": {"method": "inv", "dtype": FLOAT32},
    "count": {"method": "count"},
}

PATHS = {
    name: path_of(entry, name.partition(":")[0], VARIANTS[name.partition(":")[2]])
    for name, entry in SAMPLERS.items()
}
cdef dict BY_NAME = PATHS
cdef Path RANDOM = PATHS["random"]


cdef inline object sample(generator, str name, size, a=None, b=None, c=None):
    cdef Path path = <Path>BY_NAME[name]
    result = draw(engine_of(generator), path, a, b, c, size, None)
    if result is None:
        parameters = (a, b, c)[:len(path.sampler.parameters)]
        return getattr(FALLBACK.Numpys, name)(generator, *parameters, size)
    return result


cdef inline object sample_as(generator, dtype, str name, str name_32, size, out, a=None):
    """For the methods with `dtype` and `out`. Return None to leave the call to NumPy."""
    cdef cnp.dtype described
    if dtype is FLOAT32:
        name = name_32
    elif dtype is not FLOAT64:
        described = cnp.dtype(dtype)
        if described.type_num not in (cnp.NPY_DOUBLE, cnp.NPY_FLOAT) or described.byteorder != b"=":
            return None
        if described.type_num == cnp.NPY_FLOAT:
            name = name_32
    return draw(engine_of(generator), <Path>BY_NAME[name], a, None, None, size, out)


class Distributions(np.random.Generator):
    __slots__ = ()

    def random(self, size=None, dtype=np.float64, out=None):
        cdef Engine engine
        cdef double value
        if size is None and dtype is FLOAT64 and out is None:  # the commonest call of all
            engine = engine_of(self)
            if engine.takes(RANDOM):
                hold(engine.lock)
                value = next_unit(engine.stream)
                let_go(engine.lock)
                return value
        result = sample_as(self, dtype, "random", "random:float32", size, out)
        return FALLBACK.Numpys.random(self, size, dtype, out) if result is None else result

    def standard_normal(self, size=None, dtype=np.float64, out=None):
        result = sample_as(self, dtype, "standard_normal", "standard_normal:float32", size, out)
        return FALLBACK.Numpys.standard_normal(self, size, dtype, out) if result is None else result

    def standard_exponential(self, size=None, dtype=np.float64, method="zig", out=None):
        result = None
        if type(method) is str and method == "zig":
            result = sample_as(
                self, dtype, "standard_exponential", "standard_exponential:float32", size, out
            )
        elif type(method) is str and method == "inv":
            result = sample_as(
                self, dtype, "standard_exponential:inv", "standard_exponential:inv,float32", size,
                out,
            )
        if result is None:
            return FALLBACK.Numpys.standard_exponential(self, size, dtype, method, out)
        return result

    def standard_gamma(self, shape, size=None, dtype=np.float64, out=None):
        result = sample_as(
            self, dtype, "standard_gamma", "standard_gamma:float32", size, out, shape
        )
        if result is None:
            return FALLBACK.Numpys.standard_gamma(self, shape, size, dtype, out)
        return result

    def multivariate_hypergeometric(self, colors, nsample, size=None, method="marginals"):
        cdef long long count
        result = None
        known = type(method) is str and method in ("marginals", "count")
        if known and read_integer(nsample, &count):
            path = BY_NAME[
                "multivariate_hypergeometric:count" if method == "count"
                else "multivariate_hypergeometric"
            ]
            result = draw(engine_of(self), path, colors, count, None, size, None)
        if result is None:
            return FALLBACK.Numpys.multivariate_hypergeometric(self, colors, nsample, size, method)
        return result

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

    def hypergeometric(self, ngood, nbad, nsample, size=None):
        return sample(self, "hypergeometric", size, ngood, nbad, nsample)

    def laplace(self, loc=0.0, scale=1.0, size=None):
        return sample(self, "laplace", size, loc, scale)

    def logistic(self, loc=0.0, scale=1.0, size=None):
        return sample(self, "logistic", size, loc, scale)

    def lognormal(self, mean=0.0, sigma=1.0, size=None):
        return sample(self, "lognormal", size, mean, sigma)

    def logseries(self, p, size=None):
        return sample(self, "logseries", size, p)

    def multinomial(self, n, pvals, size=None):
        return sample(self, "multinomial", size, n, pvals)

    def negative_binomial(self, n, p, size=None):
        return sample(self, "negative_binomial", size, n, p)

    def noncentral_chisquare(self, df, nonc, size=None):
        return sample(self, "noncentral_chisquare", size, df, nonc)

    def noncentral_f(self, dfnum, dfden, nonc, size=None):
        return sample(self, "noncentral_f", size, dfnum, dfden, nonc)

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

    def standard_t(self, df, size=None):
        return sample(self, "standard_t", size, df)

    def triangular(self, left, mode, right, size=None):
        return sample(self, "triangular", size, left, mode, right)

    def uniform(self, low=0.0, high=1.0, size=None):
        return sample(self, "uniform", size, low, high)

    def vonmises(self, mu, kappa, size=None):
        return sample(self, "vonmises", size, mu, kappa)

    def wald(self, mean, scale, size=None):
        return sample(self, "wald", size, mean, scale)

    def weibull(self, a, size=None):
        return sample(self, "weibull", size, a)

    def zipf(self, a, size=None):
        return sample(self, "zipf", size, a)
