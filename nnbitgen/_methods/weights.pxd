# The argument `p` of `choice`, where it is plainly valid. Nothing here runs users' code.

cimport numpy as cnp
from cpython.float cimport PyFloat_AS_DOUBLE
from libc.math cimport fabs
from libc.stdint cimport uint32_t
from libc.string cimport memcpy

from nnbitgen._methods.arrays cimport is_exact_scalar, read_integer
from nnbitgen._samplers.weighted cimport Weights, accumulate, guide_cells


cdef enum:
    # Up to here a plain sum is within 4e-9 of NumPy's compensated one, so a total that passes our
    # tolerance passes NumPy's: 1.49e-8, or 3.45e-4 for float32.
    MOST_WEIGHTS = 1 << 25


cdef inline bint read_reals(sequence, double *out, size_t count) except -1:
    """Whether this list or tuple is of `count` plain numbers."""
    cdef long long whole
    cdef size_t i = 0
    for item in sequence:
        if i == count:
            return False
        if type(item) is float or isinstance(item, float) and is_exact_scalar(item):
            out[i] = PyFloat_AS_DOUBLE(item)
        elif read_integer(item, &whole):
            out[i] = whole
        else:
            return False
        i += 1
    return i == count


cdef inline object read_weights(p, size_t count, size_t samples, bint replace, Weights *weights):
    """Set `weights`, and return what owns their memory; or None, to leave them to NumPy."""
    cdef bint is_array = cnp.PyArray_CheckExact(p)
    if is_array:
        if cnp.PyArray_NDIM(p) != 1 or not cnp.PyArray_ISNUMBER(p):
            return None
        if not cnp.PyArray_CanCastSafely(cnp.PyArray_TYPE(p), cnp.NPY_DOUBLE):
            return None
    elif type(p) is not list and type(p) is not tuple:
        return None
    if <size_t>len(p) != count or count > MOST_WEIGHTS:
        return None

    cdef size_t i, positive = 0, reals = count if replace else 2 * count
    cdef cnp.npy_intp words = reals + guide_cells(count, samples) // 2 + 1
    cdef cnp.ndarray array, memory = cnp.PyArray_SimpleNew(1, &words, cnp.NPY_DOUBLE)
    weights.count, weights.shares = count, <double *>cnp.PyArray_DATA(memory)
    weights.left = weights.shares + reals - count
    weights.starts = <uint32_t *>(weights.shares + reals)
    cdef const double *values = weights.left
    cdef double tolerance = 3e-4 if is_array and cnp.PyArray_TYPE(p) == cnp.NPY_FLOAT else 1e-8
    if is_array:
        array = p
        if cnp.PyArray_TYPE(array) != cnp.NPY_DOUBLE or not cnp.PyArray_ISCARRAY_RO(array):
            array = cnp.PyArray_FROM_OTF(p, cnp.NPY_DOUBLE, cnp.NPY_ARRAY_IN_ARRAY)
        values = <double *>cnp.PyArray_DATA(array)
        if not replace:
            values = <double *>memcpy(weights.left, values, count * sizeof(double))
    elif not read_reals(p, weights.left, count):
        return None
    if not fabs(accumulate(weights, values) - 1) <= tolerance:
        return None
    for i in range(0 if replace else count):
        positive += values[i] > 0
    return memory if replace or positive >= samples else None
