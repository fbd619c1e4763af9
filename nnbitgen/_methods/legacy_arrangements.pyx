"""The methods of RandomState that are no sampler of its table. Their integers are C longs."""

import numpy as np

from nnbitgen._methods import fallback
from nnbitgen._methods.legacy_correlated import correlated

cimport numpy as cnp
from libc.limits cimport LONG_MAX
from libc.stdint cimport UINT32_MAX

from nnbitgen._methods.arrays cimport read_integer
from nnbitgen._methods.choice cimport NUMPYS, choose
from nnbitgen._methods.engine cimport Engine, Path
from nnbitgen._methods.integers cimport draw_bytes, draw_integers
from nnbitgen._methods.normal_cache cimport legacy_engine
from nnbitgen._methods.shuffle cimport shuffle_in_place, shuffled_copy

cnp.import_array()

# A module's own names may be gone at shutdown.
cdef object FALLBACK = fallback, LONG = np.dtype("long").type, INTEGERS = (int, np.integer)
cdef object draw_correlated = correlated

cdef list WEIGHTS = [0.1, 0.0, 0.25, 0.65]
cdef dict PROBES = {
    "bytes": [(9,), (9001,), (9001,)],
    "choice": [
        (9,), (WEIGHTS, 99), (4, 999, True, WEIGHTS), (99, 50, False), (4, 3, False, WEIGHTS),
        (99, 70, False, [1.0 / 99] * 99),
    ],
    "multivariate_normal": [
        ([0.1, -2, 7], [[2, 0.3, -0.7], [0.3, 1.1, 0.2], [-0.7, 0.2, 3]], size)
        for size in (None, 99)
    ],
    "permutation": [(300,), (np.arange(99),), (np.eye(9),)],
    "randint": [
        *[(3 << 29,)] * 8, (3 << 29, None, 99), (2, None, 99, bool), (1 << 32, None, 9, "i8"),
        (-5, [-4, 7, 3 << 30, 3 << 60] * 9, None, "i8"), ([0, 1, 2] * 9, 200, None, "u1"),
        *[(1, 1 + (3 << 8 * size - 2), 99, f"u{size}") for size in (1, 2, 4, 8)],
    ],
    "shuffle": [(np.arange(300),), (list(range(99)),), (np.eye(9),)],
}
PATHS = {name: Path(name, probes.copy) for name, probes in PROBES.items()}
cdef Path BYTES_PATH = PATHS["bytes"], CHOICE = PATHS["choice"], RANDINT = PATHS["randint"]
cdef Path PERMUTATION = PATHS["permutation"], SHUFFLE = PATHS["shuffle"]
cdef Path MULTIVARIATE_NORMAL = PATHS["multivariate_normal"]


cdef object shuffled_range(Engine engine, long long length):
    if not 0 < length <= min(<long long>LONG_MAX, <long long>UINT32_MAX):
        return None
    indices = cnp.PyArray_Arange(0, length, 1, cnp.NPY_LONG)
    return indices if shuffle_in_place(engine, indices, 0) else None


cdef object choose_distinct(Engine engine, a, size):
    """The start of a permutation."""
    cdef long long population, count
    if not read_integer(size, &count) or count < 1:
        return NUMPYS
    if read_integer(a, &population):
        a = None
    elif cnp.PyArray_CheckExact(a) and cnp.PyArray_NDIM(a) == 1:
        population = cnp.PyArray_DIM(a, 0)
    else:
        return NUMPYS
    indices = shuffled_range(engine, population) if count <= population else None
    if indices is None:
        return NUMPYS
    return indices[:count] if a is None else a[indices[:count]]


cdef object choose_as_longs(Engine engine, a, size, replace, p):
    cdef long long population
    if replace is False and p is None:
        return choose_distinct(engine, a, size)
    cdef bint narrows = sizeof(long) < 8 and read_integer(a, &population)
    if narrows and population > LONG_MAX:
        return NUMPYS
    result = choose(engine, a, size, replace, p, 0, True, True)
    if narrows and cnp.PyArray_CheckExact(result):
        return cnp.PyArray_Cast(result, cnp.NPY_LONG)
    return result


cdef inline bint keeps_choice(Engine engine, state) except -1:
    if type(state) is engine.owner:
        return True
    for method in "permutation", "rand", "randint", "random_sample", "shuffle":
        if not engine.keeps(state, method):
            return False
    return True


class LegacyArrangements(np.random.RandomState):
    # Some of NumPy's methods call others. Where a subclass overrides those, NumPy's own run.
    __slots__ = ()

    def randint(self, low, high=None, size=None, dtype=int):
        cdef Engine engine = legacy_engine(self)
        cdef bint narrows = sizeof(long) < 8 and dtype is int
        if engine.takes(RANDINT):
            result = draw_integers(engine, low, high, size, LONG if narrows else dtype, False, True)
            if result is not None:
                return int(result) if narrows and type(result) is LONG else result
        return FALLBACK.Legacy.randint(self, low, high, size, dtype)

    def bytes(self, length):
        cdef Engine engine = legacy_engine(self)
        if engine.keeps(self, "randint") and engine.takes(BYTES_PATH):
            result = draw_bytes(engine, length)
            if result is not None:
                return result
        return FALLBACK.Legacy.bytes(self, length)

    def choice(self, a, size=None, replace=True, p=None):
        cdef Engine engine = legacy_engine(self)
        if keeps_choice(engine, self) and engine.takes(CHOICE):
            result = choose_as_longs(engine, a, size, replace, p)
            if result is not NUMPYS:
                return result
        return FALLBACK.Legacy.choice(self, a, size, replace, p)

    def shuffle(self, x):
        cdef Engine engine = legacy_engine(self)
        if not (engine.takes(SHUFFLE) and shuffle_in_place(engine, x, 0)):
            FALLBACK.Legacy.shuffle(self, x)

    def permutation(self, x):
        cdef Engine engine = legacy_engine(self)
        cdef long long length
        result = None
        if engine.keeps(self, "shuffle") and engine.takes(PERMUTATION):
            if type(x) is int and read_integer(x, &length):
                result = shuffled_range(engine, length)
            elif not isinstance(x, INTEGERS):  # whose own type would be the result's
                result = shuffled_copy(engine, x, 0)
        return FALLBACK.Legacy.permutation(self, x) if result is None else result

    def multivariate_normal(self, mean, cov, size=None, check_valid="warn", tol=1e-8):
        cdef Engine engine = legacy_engine(self)
        if engine.keeps(self, "standard_normal") and engine.takes(MULTIVARIATE_NORMAL):
            result = draw_correlated(self, mean, cov, size, check_valid, tol)
            if result is not None:
                return result
        return FALLBACK.Legacy.multivariate_normal(self, mean, cov, size, check_valid, tol)
