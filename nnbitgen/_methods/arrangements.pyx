"""The methods of Generator that are no sampler of the table: most of them pick and arrange."""

import numpy as np

from nnbitgen._methods import fallback

from nnbitgen._methods.choice cimport NUMPYS, choose
from nnbitgen._methods.correlated cimport draw_correlated
from nnbitgen._methods.engine cimport Engine, Path, engine_of
from nnbitgen._methods.integers cimport draw_bytes, draw_integers
from nnbitgen._methods.shuffle cimport permuted_apart, shuffle_in_place, shuffled_copy


cdef object FALLBACK = fallback  # a module's own names may be gone at shutdown

PATHS = {}


def path(name, *probes):
    PATHS[name] = Path(name, lambda: list(probes))
    return PATHS[name]


cdef list WEIGHTS = [0.1, 0.0, 0.25, 0.65]
cdef Path BYTES_PATH = path("bytes", (9,), (9001,), (9001,))
cdef Path INTEGERS = path(
    "integers", *[(3 << 30,)] * 8, (3 << 30, None, 99), (2, None, 99, bool), (1 << 32, None, 9),
    (-5, [-4, 7, 3 << 30, 3 << 60] * 9), ([0, 1, 2] * 9, 200, None, "u1"),
    *[(1, 1 + (3 << 8 * size - 2), 99, f"u{size}") for size in (1, 2, 4, 8)],
)
cdef Path SHUFFLE = path("shuffle", (np.arange(300),), (list(range(99)),), (np.eye(9), 1))
cdef Path PERMUTATION = path("permutation", (300,), (np.arange(99),), (np.eye(9), 1))
cdef Path PERMUTED = path("permuted", *[(np.eye(9), {"axis": axis}) for axis in (0, 1, None)])
cdef Path CHOICE = path(
    "choice", (9,), (WEIGHTS, 99), (4, 999, True, WEIGHTS), (99, 50, False), (10000, 999, False),
    (4, 3, False, WEIGHTS), (99, 70, False, [1.0 / 99] * 99),
    # Either side of where NumPy changes algorithm, with and without its final shuffle.
    (10001, 200, False), (10001, 201, False),
    (10001, 500, False, {"shuffle": False}), (10001, 501, False, {"shuffle": False}),
)
cdef list COVARIANCE = [[2.0, 0.3, -0.7], [0.3, 1.1, 0.2], [-0.7, 0.2, 3.0]]
cdef Path MULTIVARIATE_NORMAL = path(
    "multivariate_normal",
    *[
        ([0.1, -2.0, 7.0], COVARIANCE, size, {"method": method})
        for size in (None, 99)
        for method in ("svd", "eigh", "cholesky")
    ],
)


class Arrangements(np.random.Generator):
    # Some of NumPy's methods call others. Where a subclass overrides those, NumPy's own run.
    __slots__ = ()

    def integers(self, low, high=None, size=None, dtype=np.int64, endpoint=False):
        cdef Engine engine = engine_of(self)
        if type(endpoint) is bool and engine.takes(INTEGERS):
            result = draw_integers(engine, low, high, size, dtype, endpoint, False)
            if result is not None:
                return result
        return FALLBACK.Numpys.integers(self, low, high, size, dtype, endpoint)

    def bytes(self, length):
        cdef Engine engine = engine_of(self)
        if engine.keeps(self, "integers") and engine.takes(BYTES_PATH):
            result = draw_bytes(engine, length)
            if result is not None:
                return result
        return FALLBACK.Numpys.bytes(self, length)

    def choice(self, a, size=None, replace=True, p=None, axis=0, shuffle=True):
        cdef Engine engine = engine_of(self)
        if engine.keeps(self, "integers" if p is None else "random") and engine.takes(CHOICE):
            result = choose(engine, a, size, replace, p, axis, shuffle, False)
            if result is not NUMPYS:
                return result
        return FALLBACK.Numpys.choice(self, a, size, replace, p, axis, shuffle)

    def shuffle(self, x, axis=0):
        cdef Engine engine = engine_of(self)
        if not (engine.takes(SHUFFLE) and shuffle_in_place(engine, x, axis)):
            FALLBACK.Numpys.shuffle(self, x, axis)

    def permutation(self, x, axis=0):
        cdef Engine engine = engine_of(self)
        if engine.keeps(self, "shuffle") and engine.takes(PERMUTATION):
            result = shuffled_copy(engine, x, axis)
            if result is not None:
                return result
        return FALLBACK.Numpys.permutation(self, x, axis)

    def permuted(self, x, *, axis=None, out=None):
        cdef Engine engine = engine_of(self)
        if (axis is not None or engine.keeps(self, "shuffle")) and engine.takes(PERMUTED):
            result = permuted_apart(engine, x, axis, out)
            if result is not None:
                return result
        return FALLBACK.Numpys.permuted(self, x, axis=axis, out=out)

    def multivariate_normal(
        self, mean, cov, size=None, check_valid="warn", tol=1e-8, *, method="svd"
    ):
        cdef Engine engine = engine_of(self)
        if engine.keeps(self, "standard_normal") and engine.takes(MULTIVARIATE_NORMAL):
            result = draw_correlated(self, mean, cov, size, check_valid, tol, method)
            if result is not None:
                return result
        return FALLBACK.Numpys.multivariate_normal(
            self, mean, cov, size, check_valid, tol, method=method
        )
