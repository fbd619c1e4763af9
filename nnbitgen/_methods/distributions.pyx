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
# A look-up by name would add a tenth to a single draw.
cdef Path BETA = PATHS["beta"]
cdef Path BINOMIAL = PATHS["binomial"]
cdef Path CHISQUARE = PATHS["chisquare"]
cdef Path DIRICHLET = PATHS["dirichlet"]
cdef Path EXPONENTIAL = PATHS["exponential"]
cdef Path F = PATHS["f"]
cdef Path GAMMA = PATHS["gamma"]
cdef Path GEOMETRIC = PATHS["geometric"]
cdef Path GUMBEL = PATHS["gumbel"]
cdef Path HYPERGEOMETRIC = PATHS["hypergeometric"]
cdef Path LAPLACE = PATHS["laplace"]
cdef Path LOGISTIC = PATHS["logistic"]
cdef Path LOGNORMAL = PATHS["lognormal"]
cdef Path LOGSERIES = PATHS["logseries"]
cdef Path MULTINOMIAL = PATHS["multinomial"]
cdef Path COLORS = PATHS["multivariate_hypergeometric"]
cdef Path COLORS_COUNT = PATHS["multivariate_hypergeometric:count"]
cdef Path NEGATIVE_BINOMIAL = PATHS["negative_binomial"]
cdef Path NONCENTRAL_CHISQUARE = PATHS["noncentral_chisquare"]
cdef Path NONCENTRAL_F = PATHS["noncentral_f"]
cdef Path NORMAL = PATHS["normal"]
cdef Path PARETO = PATHS["pareto"]
cdef Path POISSON = PATHS["poisson"]
cdef Path POWER = PATHS["power"]
cdef Path RANDOM = PATHS["random"]
cdef Path RANDOM_32 = PATHS["random:float32"]
cdef Path RAYLEIGH = PATHS["rayleigh"]
cdef Path STANDARD_CAUCHY = PATHS["standard_cauchy"]
cdef Path STANDARD_EXPONENTIAL = PATHS["standard_exponential"]
cdef Path STANDARD_EXPONENTIAL_32 = PATHS["standard_exponential:float32"]
cdef Path STANDARD_EXPONENTIAL_INV = PATHS["standard_exponential:inv"]
cdef Path STANDARD_EXPONENTIAL_INV_32 = PATHS["standard_exponential:inv,float32"]
cdef Path STANDARD_GAMMA = PATHS["standard_gamma"]
cdef Path STANDARD_GAMMA_32 = PATHS["standard_gamma:float32"]
cdef Path STANDARD_NORMAL = PATHS["standard_normal"]
cdef Path STANDARD_NORMAL_32 = PATHS["standard_normal:float32"]
cdef Path STANDARD_T = PATHS["standard_t"]
cdef Path TRIANGULAR = PATHS["triangular"]
cdef Path UNIFORM = PATHS["uniform"]
cdef Path VONMISES = PATHS["vonmises"]
cdef Path WALD = PATHS["wald"]
cdef Path WEIBULL = PATHS["weibull"]
cdef Path ZIPF = PATHS["zipf"]


cdef inline object sample(generator, Path path, size, a=None, b=None, c=None):
    result = draw(engine_of(generator), path, a, b, c, size, None)
    if result is None:
        parameters = (a, b, c)[:len(path.sampler.parameters)]
        return getattr(FALLBACK.Numpys, path.method)(generator, *parameters, size)
    return result


cdef inline object sample_as(generator, dtype, Path path, Path path_32, size, out, a=None):
    """For the methods with `dtype` and `out`. Return None to leave the call to NumPy."""
    cdef cnp.dtype described
    if dtype is FLOAT32:
        path = path_32
    elif dtype is not FLOAT64:
        described = cnp.dtype(dtype)
        if described.type_num not in (cnp.NPY_DOUBLE, cnp.NPY_FLOAT) or described.byteorder != b"=":
            return None
        if described.type_num == cnp.NPY_FLOAT:
            path = path_32
    return draw(engine_of(generator), path, a, None, None, size, out)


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
        result = sample_as(self, dtype, RANDOM, RANDOM_32, size, out)
        return FALLBACK.Numpys.random(self, size, dtype, out) if result is None else result

    def standard_normal(self, size=None, dtype=np.float64, out=None):
        result = sample_as(self, dtype, STANDARD_NORMAL, STANDARD_NORMAL_32, size, out)
        return FALLBACK.Numpys.standard_normal(self, size, dtype, out) if result is None else result

    def standard_exponential(self, size=None, dtype=np.float64, method="zig", out=None):
        result = None
        if type(method) is str and method == "zig":
            result = sample_as(
                self, dtype, STANDARD_EXPONENTIAL, STANDARD_EXPONENTIAL_32, size, out
            )
        elif type(method) is str and method == "inv":
            result = sample_as(
                self, dtype, STANDARD_EXPONENTIAL_INV, STANDARD_EXPONENTIAL_INV_32, size,
                out,
            )
        if result is None:
            return FALLBACK.Numpys.standard_exponential(self, size, dtype, method, out)
        return result

    def standard_gamma(self, shape, size=None, dtype=np.float64, out=None):
        result = sample_as(
            self, dtype, STANDARD_GAMMA, STANDARD_GAMMA_32, size, out, shape
        )
        if result is None:
            return FALLBACK.Numpys.standard_gamma(self, shape, size, dtype, out)
        return result

    def multivariate_hypergeometric(self, colors, nsample, size=None, method="marginals"):
        cdef long long count
        result = None
        known = type(method) is str and method in ("marginals", "count")
        if known and read_integer(nsample, &count):
            path = COLORS_COUNT if method == "count" else COLORS
            result = draw(engine_of(self), path, colors, count, None, size, None)
        if result is None:
            return FALLBACK.Numpys.multivariate_hypergeometric(self, colors, nsample, size, method)
        return result

    def beta(self, a, b, size=None):
        return sample(self, BETA, size, a, b)

    def binomial(self, n, p, size=None):
        return sample(self, BINOMIAL, size, n, p)

    def chisquare(self, df, size=None):
        return sample(self, CHISQUARE, size, df)

    def dirichlet(self, alpha, size=None):
        return sample(self, DIRICHLET, size, alpha)

    def exponential(self, scale=1.0, size=None):
        return sample(self, EXPONENTIAL, size, scale)

    def f(self, dfnum, dfden, size=None):
        return sample(self, F, size, dfnum, dfden)

    def gamma(self, shape, scale=1.0, size=None):
        return sample(self, GAMMA, size, shape, scale)

    def geometric(self, p, size=None):
        return sample(self, GEOMETRIC, size, p)

    def gumbel(self, loc=0.0, scale=1.0, size=None):
        return sample(self, GUMBEL, size, loc, scale)

    def hypergeometric(self, ngood, nbad, nsample, size=None):
        return sample(self, HYPERGEOMETRIC, size, ngood, nbad, nsample)

    def laplace(self, loc=0.0, scale=1.0, size=None):
        return sample(self, LAPLACE, size, loc, scale)

    def logistic(self, loc=0.0, scale=1.0, size=None):
        return sample(self, LOGISTIC, size, loc, scale)

    def lognormal(self, mean=0.0, sigma=1.0, size=None):
        return sample(self, LOGNORMAL, size, mean, sigma)

    def logseries(self, p, size=None):
        return sample(self, LOGSERIES, size, p)

    def multinomial(self, n, pvals, size=None):
        return sample(self, MULTINOMIAL, size, n, pvals)

    def negative_binomial(self, n, p, size=None):
        return sample(self, NEGATIVE_BINOMIAL, size, n, p)

    def noncentral_chisquare(self, df, nonc, size=None):
        return sample(self, NONCENTRAL_CHISQUARE, size, df, nonc)

    def noncentral_f(self, dfnum, dfden, nonc, size=None):
        return sample(self, NONCENTRAL_F, size, dfnum, dfden, nonc)

    def normal(self, loc=0.0, scale=1.0, size=None):
        return sample(self, NORMAL, size, loc, scale)

    def pareto(self, a, size=None):
        return sample(self, PARETO, size, a)

    def poisson(self, lam=1.0, size=None):
        return sample(self, POISSON, size, lam)

    def power(self, a, size=None):
        return sample(self, POWER, size, a)

    def rayleigh(self, scale=1.0, size=None):
        return sample(self, RAYLEIGH, size, scale)

    def standard_cauchy(self, size=None):
        return sample(self, STANDARD_CAUCHY, size)

    def standard_t(self, df, size=None):
        return sample(self, STANDARD_T, size, df)

    def triangular(self, left, mode, right, size=None):
        return sample(self, TRIANGULAR, size, left, mode, right)

    def uniform(self, low=0.0, high=1.0, size=None):
        return sample(self, UNIFORM, size, low, high)

    def vonmises(self, mu, kappa, size=None):
        return sample(self, VONMISES, size, mu, kappa)

    def wald(self, mean, scale, size=None):
        return sample(self, WALD, size, mean, scale)

    def weibull(self, a, size=None):
        return sample(self, WEIBULL, size, a)

    def zipf(self, a, size=None):
        return sample(self, ZIPF, size, a)
