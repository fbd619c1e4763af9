"""The public Generator: each method tries its fast path, and otherwise calls NumPy's."""

import numpy as np

from nnbitgen._samplers import gamma, geometric, poisson, scaled  # no-cython-lint: they fill PATHS
from nnbitgen._methods.engine import PATHS
from nnbitgen.generators._neural import NeuralBitGen

cimport numpy as cnp
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize

from nnbitgen._methods.choice cimport NUMPYS, choose
from nnbitgen._methods.elementwise cimport Distribution, draw
from nnbitgen._methods.engine cimport Engine, Job, Path, filled, new_array, output_array
from nnbitgen._methods.integers cimport draw_integers
from nnbitgen._methods.shuffle cimport permuted_copy, shuffle_in_place
from nnbitgen._stream.buffer cimport next_word, unit_double
from nnbitgen._samplers.uniform cimport BYTES, UNIT_DOUBLES, UNIT_FLOATS
from nnbitgen._samplers.ziggurat cimport EXPONENTIAL, NORMAL, SINGLE, ZIGGURAT_JOBS, ziggurat_one

cnp.import_array()

cdef object Base = np.random.Generator
cdef object FLOAT64 = np.float64, FLOAT32 = np.float32

# Enough draws to reach every branch of a ziggurat, in arrays that stay small.
cdef tuple ZIGGURAT_PROBES = ((8192,), (8191, FLOAT32)) * 6 + ((), (None, FLOAT32))
cdef list WEIGHTS = [0.1, 0.0, 0.25, 0.65]

cdef Path RANDOM = Path("random", (), (999, FLOAT32), (999,), (999, FLOAT32))
cdef Path STANDARD_NORMAL = Path("standard_normal", *ZIGGURAT_PROBES)
cdef Path STANDARD_EXPONENTIAL = Path("standard_exponential", *ZIGGURAT_PROBES)
cdef Path BYTES_PATH = Path("bytes", (9,), (9001,), (9001,))
cdef Path INTEGERS = Path(
    "integers", *[(3 << 30,)] * 8, (3 << 30, None, 99), (2, None, 99, bool), (1 << 32, None, 9),
    (-5, [-4, 7, 3 << 30] * 9),
    *[(1, 1 + (3 << 8 * size - 2), 99, f"u{size}") for size in (1, 2, 4, 8)],
)
cdef Path SHUFFLE = Path("shuffle", (np.arange(300),), (list(range(99)),), (np.eye(9), 1))
cdef Path PERMUTATION = Path("permutation", (300,), (np.arange(99),))
cdef Path PERMUTED = Path("permuted", (np.eye(9), {"axis": 0}), (np.eye(9), {"axis": 1}))
cdef Path CHOICE = Path(
    "choice", (9,), (WEIGHTS, 99), (4, 999, True, WEIGHTS), (99, 50, False), (10000, 999, False),
    (4, 3, False, WEIGHTS), (99, 70, False, [1.0 / 99] * 99),
    # Either side of where NumPy changes algorithm, with and without its final shuffle.
    (10001, 200, False), (10001, 201, False),
    (10001, 500, False, {"shuffle": False}), (10001, 501, False, {"shuffle": False}),
)
cdef Distribution UNIFORM = PATHS["uniform"]
cdef Distribution NORMAL_PATH = PATHS["normal"]
cdef Distribution LOGNORMAL = PATHS["lognormal"]
cdef Distribution CAUCHY = PATHS["standard_cauchy"]
cdef Distribution EXPONENTIAL_PATH = PATHS["exponential"]
cdef Distribution RAYLEIGH = PATHS["rayleigh"]
cdef Distribution WEIBULL = PATHS["weibull"]
cdef Distribution PARETO = PATHS["pareto"]
cdef Distribution GEOMETRIC = PATHS["geometric"]
cdef Distribution GUMBEL = PATHS["gumbel"]
cdef Distribution LOGISTIC = PATHS["logistic"]
cdef Distribution LAPLACE = PATHS["laplace"]
cdef Distribution STANDARD_GAMMA = PATHS["standard_gamma"]
cdef Distribution GAMMA = PATHS["gamma"]
cdef Distribution CHISQUARE = PATHS["chisquare"]
cdef Distribution STANDARD_T = PATHS["standard_t"]
cdef Distribution F = PATHS["f"]
cdef Distribution POISSON = PATHS["poisson"]


cdef inline Engine engine_of(generator):
    engine = generator._engine
    if type(engine) is not Engine:
        raise TypeError("this Generator's engine has been replaced")
    return <Engine>engine


cdef inline int float_type(dtype) except -1:
    """Return NPY_DOUBLE, NPY_FLOAT, or NPY_NOTYPE for any other dtype."""
    if dtype is FLOAT64:
        return cnp.NPY_DOUBLE
    if dtype is FLOAT32:
        return cnp.NPY_FLOAT
    cdef cnp.dtype described = cnp.dtype(dtype)
    if described.type_num in (cnp.NPY_DOUBLE, cnp.NPY_FLOAT) and described.byteorder == b"=":
        return described.type_num
    return cnp.NPY_NOTYPE


cdef enum:
    UNIT = -1  # in place of a ziggurat's kind


cdef inline object draw_standard(Engine engine, Path path, int kind, size, dtype, out):
    """For the three methods with no parameters, two dtypes and `out`."""
    cdef int type_number = float_type(dtype)
    cdef const Job *job
    cdef double value
    cdef float single
    if type_number == cnp.NPY_NOTYPE or not engine.takes(path):
        return None
    if type_number == cnp.NPY_DOUBLE:
        if size is None and out is None:
            engine.acquire()
            if kind == UNIT:
                value = unit_double(next_word(engine.stream))
            else:
                value = ziggurat_one(engine.stream, kind)
            engine.release()
            return value
        job = &UNIT_DOUBLES if kind == UNIT else &ZIGGURAT_JOBS[kind]
    else:
        job = &UNIT_FLOATS if kind == UNIT else &ZIGGURAT_JOBS[kind | SINGLE]
        if size is None and out is None:
            engine.run(job, &single, 1)
            return single
    return filled(engine, job, output_array(size, type_number, out))


class Generator(Base):
    """Generator(bit_generator, *, threads=1)

    A `numpy.random.Generator` that gives the same values, faster.

    Every sequence of calls returns what ``np.random.Generator(bit_generator)`` would, and leaves
    the same state. Over a bit generator that is not nnbitgen's, it runs NumPy's own code.

    Parameters
    ----------
    bit_generator : BitGenerator
    threads : int, optional
        From 1 to 1024: how many threads may share a large fill in which each value takes a fixed
        part of the stream. The values do not depend on it.

    See Also
    --------
    default_rng, fast_paths
    """

    __slots__ = ("__weakref__", "_engine")
    __module__ = "nnbitgen"

    def __init__(self, bit_generator, *, threads=1):
        engine = Engine(bit_generator, threads)
        Base(bit_generator)  # NumPy's __init__ would refuse it only after changing `self`
        Base.__init__(self, bit_generator)
        self._engine = engine

    @property
    def threads(self):
        """How many threads a large fill may use."""
        return engine_of(self).threads

    def __reduce__(self):
        attributes = getattr(self, "__dict__", None)
        return type(self), (self.bit_generator,), (self.threads, attributes or {})

    def __setstate__(self, state):
        if isinstance(state, dict):
            return Base.__setstate__(self, state)
        threads, attributes = state
        engine = Engine(self.bit_generator, threads)
        if attributes != {}:
            vars(self).update(attributes)
        self._engine = engine

    def spawn(self, n_children):
        threads = self.threads
        children = Base.spawn(self, n_children)
        for child in children:
            child._engine = Engine(child.bit_generator, threads)
        return children

    def random(self, size=None, dtype=np.float64, out=None):
        result = draw_standard(engine_of(self), RANDOM, UNIT, size, dtype, out)
        return Base.random(self, size, dtype, out) if result is None else result

    def standard_normal(self, size=None, dtype=np.float64, out=None):
        result = draw_standard(engine_of(self), STANDARD_NORMAL, NORMAL, size, dtype, out)
        return Base.standard_normal(self, size, dtype, out) if result is None else result

    def standard_exponential(self, size=None, dtype=np.float64, method="zig", out=None):
        result = None
        if type(method) is str and method == "zig":
            result = draw_standard(
                engine_of(self), STANDARD_EXPONENTIAL, EXPONENTIAL, size, dtype, out
            )
        if result is None:
            return Base.standard_exponential(self, size, dtype, method, out)
        return result

    def integers(self, low, high=None, size=None, dtype=np.int64, endpoint=False):
        engine = engine_of(self)
        result = None
        if type(endpoint) is bool and engine.takes(INTEGERS):
            result = draw_integers(engine, low, high, size, dtype, endpoint)
        return Base.integers(self, low, high, size, dtype, endpoint) if result is None else result

    def bytes(self, length):
        engine = engine_of(self)
        if type(length) is not int or length <= 0 or not engine.takes(BYTES_PATH):
            return Base.bytes(self, length)
        # Ask NumPy's allocator first: free-threaded Python's grants more than the machine has.
        if length > 1 << 24 and new_array(length, cnp.NPY_UINT8) is None:
            return Base.bytes(self, length)
        result = PyBytes_FromStringAndSize(NULL, length)
        engine.run(&BYTES, PyBytes_AS_STRING(result), length)
        return result

    def choice(self, a, size=None, replace=True, p=None, axis=0, shuffle=True):
        if type(a) in (list, tuple, range):
            a = np.asarray(a)
        engine = engine_of(self)
        result = NUMPYS
        if engine.takes(CHOICE):
            result = choose(engine, a, size, replace, p, axis, shuffle)
        return Base.choice(self, a, size, replace, p, axis, shuffle) if result is NUMPYS else result

    def shuffle(self, x, axis=0):
        engine = engine_of(self)
        if not (engine.takes(SHUFFLE) and shuffle_in_place(engine, x, axis)):
            Base.shuffle(self, x, axis)

    def permutation(self, x, axis=0):
        engine = engine_of(self)
        cdef bint is_vector = cnp.PyArray_CheckExact(x) and cnp.PyArray_NDIM(x) == 1
        if (is_vector or type(x) is int) and engine.takes(PERMUTATION):
            result = cnp.PyArray_NewCopy(x, cnp.NPY_CORDER) if is_vector else np.arange(x)
            if shuffle_in_place(engine, result, axis if is_vector else 0):
                return result
        return Base.permutation(self, x, axis)

    def permuted(self, x, *, axis=None, out=None):
        engine = engine_of(self)
        result = None
        if out is None and engine.takes(PERMUTED):
            result = permuted_copy(engine, x, axis)
        return Base.permuted(self, x, axis=axis, out=out) if result is None else result

    def uniform(self, low=0.0, high=1.0, size=None):
        result = draw(engine_of(self), UNIFORM, low, high, size)
        return Base.uniform(self, low, high, size) if result is None else result

    def normal(self, loc=0.0, scale=1.0, size=None):
        result = draw(engine_of(self), NORMAL_PATH, loc, scale, size)
        return Base.normal(self, loc, scale, size) if result is None else result

    def lognormal(self, mean=0.0, sigma=1.0, size=None):
        result = draw(engine_of(self), LOGNORMAL, mean, sigma, size)
        return Base.lognormal(self, mean, sigma, size) if result is None else result

    def standard_cauchy(self, size=None):
        result = draw(engine_of(self), CAUCHY, 0.0, 0.0, size)
        return Base.standard_cauchy(self, size) if result is None else result

    def exponential(self, scale=1.0, size=None):
        result = draw(engine_of(self), EXPONENTIAL_PATH, scale, 0.0, size)
        return Base.exponential(self, scale, size) if result is None else result

    def rayleigh(self, scale=1.0, size=None):
        result = draw(engine_of(self), RAYLEIGH, scale, 0.0, size)
        return Base.rayleigh(self, scale, size) if result is None else result

    def weibull(self, a, size=None):
        result = draw(engine_of(self), WEIBULL, a, 0.0, size)
        return Base.weibull(self, a, size) if result is None else result

    def pareto(self, a, size=None):
        result = draw(engine_of(self), PARETO, a, 0.0, size)
        return Base.pareto(self, a, size) if result is None else result

    def laplace(self, loc=0.0, scale=1.0, size=None):
        result = draw(engine_of(self), LAPLACE, loc, scale, size)
        return Base.laplace(self, loc, scale, size) if result is None else result

    def logistic(self, loc=0.0, scale=1.0, size=None):
        result = draw(engine_of(self), LOGISTIC, loc, scale, size)
        return Base.logistic(self, loc, scale, size) if result is None else result

    def gumbel(self, loc=0.0, scale=1.0, size=None):
        result = draw(engine_of(self), GUMBEL, loc, scale, size)
        return Base.gumbel(self, loc, scale, size) if result is None else result

    def standard_gamma(self, shape, size=None, dtype=np.float64, out=None):
        result = None
        if float_type(dtype) == cnp.NPY_DOUBLE:
            result = draw(engine_of(self), STANDARD_GAMMA, shape, 1.0, size, out)
        return Base.standard_gamma(self, shape, size, dtype, out) if result is None else result

    def gamma(self, shape, scale=1.0, size=None):
        result = draw(engine_of(self), GAMMA, shape, scale, size)
        return Base.gamma(self, shape, scale, size) if result is None else result

    def chisquare(self, df, size=None):
        result = draw(engine_of(self), CHISQUARE, df, 2.0, size)
        return Base.chisquare(self, df, size) if result is None else result

    def standard_t(self, df, size=None):
        result = draw(engine_of(self), STANDARD_T, df, 0.0, size)
        return Base.standard_t(self, df, size) if result is None else result

    def f(self, dfnum, dfden, size=None):
        result = draw(engine_of(self), F, dfnum, dfden, size)
        return Base.f(self, dfnum, dfden, size) if result is None else result

    def geometric(self, p, size=None):
        result = draw(engine_of(self), GEOMETRIC, p, 0.0, size)
        return Base.geometric(self, p, size) if result is None else result

    def poisson(self, lam=1.0, size=None):
        result = draw(engine_of(self), POISSON, lam, 0.0, size)
        return Base.poisson(self, lam, size) if result is None else result


for method_name in (*PATHS, "spawn"):
    getattr(Generator, method_name).__doc__ = getattr(Base, method_name).__doc__


def default_rng(seed=None, *, threads=1):
    """Return a fast `Generator` on a `NeuralBitGen`.

    Parameters
    ----------
    seed : None, int, array_like of ints, SeedSequence, BitGenerator, Generator or RandomState
        As for `numpy.random.default_rng`. A bit generator is wrapped, as is a `RandomState`'s.
        A `Generator` is returned as it is; with `threads` above 1, its bit generator is wrapped.
    threads : int, optional
        See `Generator`.

    Examples
    --------
    >>> nnbitgen.default_rng(0).random()
    0.9893786600078359
    """
    if isinstance(seed, Base):
        if type(threads) is int and threads == 1:
            return seed
        seed = seed.bit_generator
    elif isinstance(seed, np.random.RandomState):
        seed = seed._bit_generator
    elif not hasattr(seed, "capsule"):
        seed = NeuralBitGen(seed)
    return Generator(seed, threads=threads)
