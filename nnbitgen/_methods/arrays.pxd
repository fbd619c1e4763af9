# The sizes, dtypes and output arrays that are plainly valid. Nothing here runs users' code.

cimport numpy as cnp
from cpython.long cimport PyLong_AsLongLongAndOverflow


cdef extern from "numpy/arrayobject.h":
    bint is_numpy_integer "PyArray_IsScalar" (object value, int kind)
    int Integer
    bint is_exact_scalar "PyArray_CheckAnyScalarExact" (object value)

cdef enum:
    MOST_DIMENSIONS = 32  # past which NumPy's samplers cannot broadcast

cdef struct Extent:
    int ndim
    cnp.npy_intp dims[MOST_DIMENSIONS + 1]  # with room for a row's length


cdef inline bint read_integer(value, long long *out) except -1:
    """Whether this is a Python or NumPy integer that fits an int64."""
    cdef int overflow
    if type(value) is not int:
        if not (is_numpy_integer(value, Integer) and is_exact_scalar(value)):
            return False
        if cnp.is_timedelta64_object(value):
            return False
    out[0] = PyLong_AsLongLongAndOverflow(value, &overflow)
    return not overflow


cdef inline bint read_size(size, Extent *extent) except -1:
    cdef long long length
    cdef int i
    if type(size) is not tuple and type(size) is not list:
        if not read_integer(size, &length) or length < 0:
            return False
        extent.ndim, extent.dims[0] = 1, length
        return True
    cdef tuple lengths = tuple(size)
    if len(lengths) > MOST_DIMENSIONS:
        return False
    extent.ndim = <int>len(lengths)
    for i in range(extent.ndim):
        if not read_integer(lengths[i], &length) or length < 0:
            return False
        extent.dims[i] = length
    return True


cdef inline bint has_extent(cnp.ndarray array, const Extent *extent) noexcept:
    return cnp.PyArray_NDIM(array) == extent.ndim and cnp.PyArray_CompareLists(
        cnp.PyArray_DIMS(array), <cnp.npy_intp *>extent.dims, extent.ndim
    )


cdef inline object allocate(const Extent *extent, int type_number):
    """Return an empty array, or None for one so large that NumPy will refuse it."""
    try:
        return cnp.PyArray_SimpleNew(extent.ndim, <cnp.npy_intp *>extent.dims, type_number)
    except (ValueError, MemoryError):
        return None


cdef inline object new_array(size, int type_number):
    """Return an empty array, or None to leave this size to NumPy."""
    cdef Extent extent
    return allocate(&extent, type_number) if read_size(size, &extent) else None


cdef inline bint fits_as_out(out, size, int type_number) except -1:
    cdef Extent extent
    return (
        cnp.PyArray_Check(out)
        and cnp.PyArray_TYPE(out) == type_number
        and cnp.PyArray_ISBEHAVED(out)
        and cnp.PyArray_ISONESEGMENT(out)
        and cnp.PyArray_NDIM(out) <= MOST_DIMENSIONS
        and (size is None or (read_size(size, &extent) and has_extent(out, &extent)))
    )
