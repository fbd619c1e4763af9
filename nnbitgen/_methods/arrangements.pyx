"""The methods of Generator that pick and arrange: integers, bytes, choices and shuffles."""

import numpy as np

from nnbitgen._methods import fallback

cimport numpy as cnp
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize

from nnbitgen._methods.arrays cimport new_array
from nnbitgen._methods.choice cimport NUMPYS, choose
from nnbitgen._methods.engine cimport Path, engine_of
from nnbitgen._methods.integers cimport draw_integers, raw_bytes
from nnbitgen._methods.shuffle cimport permuted_copy, shuffle_in_place
from nnbitgen._samplers.job cimport Job, plain_job

cnp.import_array()

PATHS = {}


def path(name, *probes):
    PATHS[name] = Path(name, lambda: list(probes))
    return PATHS[name]


cdef list WEIGHTS = [0.1, 0.0, 0.25, 0.65]
cdef Path BYTES_PATH = path("bytes", (9,), (9001,), (9001,))
cdef Path INTEGERS = path(
    "integers", *[(3 << 30,)] * 8, (3 << 30, None, 99), (2, None, 99, bool), (1 << 32, None, 9),
    (-5, [-4, 7, 3 << 30] * 9),
    *[(1, 1 + (3 << 8 * size - 2), 99, f"u{size}") for size in (1, 2, 4, 8)],
)
cdef Path SHUFFLE = path("shuffle", (np.arange(300),), (list(range(99)),), (np.eye(9), 1))
cdef Path PERMUTATION = path("permutation", (300,), (np.arange(99),))
cdef Path PERMUTED = path("permuted", (np.eye(9), {"axis": 0}), (np.eye(9), {"axis": 1}))
cdef Path CHOICE = path(
    "choice", (9,), (WEIGHTS, 99), (4, 999, True, WEIGHTS), (99, 50, False), (10000, 999, False),
    (4, 3, False, WEIGHTS), (99, 70, False, [1.0 / 99] * 99),
    # Either side of where NumPy changes algorithm, with and without its final shuffle.
    (10001, 200, False), (10001, 201, False),
    (10001, 500, False, {"shuffle": False}), (10001, 501, False, {"shuffle": False}),
)


class Arrangements(np.random.Generator):
    __slots__ = ()

    def integers(self, low, high=None, size=None, dtype=np.int64, endpoint=False):
        engine = engine_of(self)
        result = None
        if type(endpoint) is bool and engine.takes(INTEGERS):
            result = draw_integers(engine, low, high, size, dtype, endpoint)
        return fallback.Numpys.integers(self, low, high, size, dtype, endpoint) if result is None else result

    def bytes(self, length):
        cdef Job job
        engine = engine_of(self)
        if type(length) is not int or length <= 0 or not engine.takes(BYTES_PATH):
            return fallback.Numpys.bytes(self, length)
        # Ask NumPy's allocator first: free-threaded Python's grants more than the machine has.
        if length > 1 << 24 and new_array(length, cnp.NPY_UINT8) is None:
            return fallback.Numpys.bytes(self, length)
        result = PyBytes_FromStringAndSize(NULL, length)
        job = plain_job(raw_bytes, NULL, 1, 8)
        engine.run(&job, PyBytes_AS_STRING(result), length)
        return result

    def choice(self, a, size=None, replace=True, p=None, axis=0, shuffle=True):
        if type(a) in (list, tuple, range):
            a = np.asarray(a)
        engine = engine_of(self)
        result = NUMPYS
        if engine.takes(CHOICE):
            result = choose(engine, a, size, replace, p, axis, shuffle)
        return fallback.Numpys.choice(self, a, size, replace, p, axis, shuffle) if result is NUMPYS else result

    def shuffle(self, x, axis=0):
        engine = engine_of(self)
        if not (engine.takes(SHUFFLE) and shuffle_in_place(engine, x, axis)):
            fallback.Numpys.shuffle(self, x, axis)

    def permutation(self, x, axis=0):
        engine = engine_of(self)
        cdef bint is_vector = cnp.PyArray_CheckExact(x) and cnp.PyArray_NDIM(x) == 1
        if (is_vector or type(x) is int) and engine.takes(PERMUTATION):
            result = cnp.PyArray_NewCopy(x, cnp.NPY_CORDER) if is_vector else np.arange(x)
            if shuffle_in_place(engine, result, axis if is_vector else 0):
                return result
        return fallback.Numpys.permutation(self, x, axis)

    def permuted(self, x, *, axis=None, out=None):
        engine = engine_of(self)
        result = None
        if out is None and engine.takes(PERMUTED):
            result = permuted_copy(engine, x, axis)
        return fallback.Numpys.permuted(self, x, axis=axis, out=out) if result is None else result
