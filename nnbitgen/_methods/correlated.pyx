"""The arguments of `multivariate_normal`.

The product with the covariance's factor is NumPy's own, since its rounding is that of the BLAS.
"""

from nnbitgen._methods.factors import by_cholesky, by_eigh, by_svd, factor_of

cimport numpy as cnp
from cpython.number cimport PyNumber_MatrixMultiply
from libc.math cimport fabs

from nnbitgen._methods.arrays cimport MOST_DIMENSIONS, Extent, read_size

cnp.import_array()

cdef dict METHODS = {"svd": by_svd, "eigh": by_eigh, "cholesky": by_cholesky}
cdef object find_factor = factor_of  # a module's own names may be gone at shutdown
cdef double GREATEST = 1e300  # up to here, adding the mean cannot overflow


cdef object plain_reals(value, int ndim):
    """Return a private, non-empty array of doubles of moderate size; or None."""
    cdef cnp.ndarray array = value if cnp.PyArray_CheckExact(value) else cnp.PyArray_FROM_O(value)
    if cnp.PyArray_NDIM(array) != ndim or not cnp.PyArray_ISNUMBER(array):
        return None
    if not cnp.PyArray_CanCastSafely(cnp.PyArray_TYPE(array), cnp.NPY_DOUBLE):
        return None
    if not cnp.PyArray_CheckExact(array) or cnp.PyArray_SIZE(array) == 0:
        return None
    array = cnp.PyArray_FROM_OTF(
        array, cnp.NPY_DOUBLE, cnp.NPY_ARRAY_IN_ARRAY | cnp.NPY_ARRAY_ENSURECOPY
    )
    cdef double real
    for real in (<double *>cnp.PyArray_DATA(array))[:cnp.PyArray_SIZE(array)]:
        if not fabs(real) <= GREATEST:
            return None
    return array


cdef void add_to_rows(double *rows, size_t count, const double *mean, size_t length) noexcept:
    cdef size_t row, i
    for row in range(count):
        for i in range(length):
            rows[row * length + i] += mean[i]


cdef object draw_correlated(generator, mean, cov, size, check_valid, tol, method):
    """Return the values, or None, having drawn nothing, if they are NumPy's to draw."""
    cdef Extent extent
    extent.ndim = 0
    if not (type(method) is type(check_valid) is str and type(tol) is float and 0 <= tol <= 1e8):
        return None
    if method not in METHODS or check_valid not in ("warn", "raise", "ignore"):
        return None
    mean = plain_reals(mean, 1)
    cov = None if mean is None else plain_reals(cov, 2)
    if cov is None or not (size is None or read_size(size, &extent)):
        return None
    cdef cnp.npy_intp length = cnp.PyArray_DIM(mean, 0)
    if not cnp.PyArray_DIM(cov, 0) == cnp.PyArray_DIM(cov, 1) == length:
        return None
    if extent.ndim == MOST_DIMENSIONS:
        return None
    factor = find_factor(cov, METHODS[method], None if check_valid == "ignore" else tol)
    if factor is None:
        return None

    extent.dims[extent.ndim] = length
    shape = tuple([extent.dims[i] for i in range(extent.ndim + 1)])
    if size is None:
        normals = generator.standard_normal((1, length))
    else:
        normals = generator.standard_normal(shape).reshape(-1, length)
    cdef cnp.ndarray rows = PyNumber_MatrixMultiply(normals, factor)
    add_to_rows(
        <double *>cnp.PyArray_DATA(rows), cnp.PyArray_DIM(rows, 0),
        <double *>cnp.PyArray_DATA(mean), length,
    )
    return cnp.PyArray_Reshape(rows, shape)
