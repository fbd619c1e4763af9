"""The arguments of `integers` and `bytes`."""

import numpy as np

cimport cython
cimport numpy as cnp
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.long cimport PyLong_AsUnsignedLongLongMask
from cpython.object cimport PyObject
from libc.stdint cimport INT64_MAX, int64_t, uint64_t

from nnbitgen._methods.arrays cimport (
    MOST_DIMENSIONS,
    Extent,
    allocate,
    is_exact_scalar,
    new_array,
    read_integer,
    read_size,
)
from nnbitgen._methods.broadcast cimport (
    NpyIter_Deallocate,
    Operands,
    Stretches,
    broadcasts_to,
    next_stretch,
    open_stretches,
    widen,
)
from nnbitgen._samplers.bounded cimport (
    EachRange,
    Pieces,
    bounded_job,
    bytes_job,
    each_range_job,
    next_item,
    ranges_within,
)
from nnbitgen._samplers.job cimport Job, each, scalar
from nnbitgen._stream.backend cimport Range
from nnbitgen._stream.lock cimport hold, let_go


cdef extern from "numpy/arrayobject.h":
    object PyArray_Scalar(void *item, cnp.dtype dtype, void *base)

cnp.import_array()


@cython.final
cdef class IntegerType:
    cdef cnp.dtype dtype
    cdef int bits
    cdef int64_t least
    cdef int64_t greatest  # or INT64_MAX, if that is less
    cdef object true_greatest

    def __init__(self, dtype):
        self.dtype = np.dtype(dtype)
        self.bits = 1 if self.dtype.kind == "b" else 8 * self.dtype.itemsize
        values = 1 << <object>self.bits
        self.least = -(values >> 1) if self.dtype.kind == "i" else 0
        self.true_greatest = self.least + values - 1
        self.greatest = min(self.true_greatest, <object>INT64_MAX)


cdef dict TYPES = {
    np.dtype(code): IntegerType(code)
    for code in ("?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8")
}
cdef dict CLASSES = {
    cls: TYPES[np.dtype(cls)] for cls in (bool, int, *[dtype.type for dtype in TYPES])
}
cdef object INT64 = np.int64, UINT64 = np.uint64
cdef IntegerType DEFAULT_TYPE = CLASSES[INT64]


cdef inline IntegerType type_of(dtype):
    if dtype is INT64:
        return DEFAULT_TYPE
    kind = CLASSES.get(dtype) if type(dtype) is type else None
    return TYPES.get(cnp.dtype(dtype)) if kind is None else kind


cdef inline object draw_in_range(
    Engine engine, IntegerType kind, uint64_t least, uint64_t span, size, dtype, bint masked
):
    cdef Pieces pieces = Pieces(0, 0)
    if size is None:
        hold(engine.lock)
        least += next_item(engine.stream, &pieces, span, kind.bits, masked)
        let_go(engine.lock)
        item = PyArray_Scalar(&least, kind.dtype, NULL)
        return dtype(item) if dtype is int or dtype is bool else item
    result = new_array(size, kind.dtype.type_num)
    if result is None:
        return None
    cdef Range bounds
    cdef Job job = bounded_job(&bounds, least, span, kind.bits, masked)
    engine.run_in_grains(
        &job, cnp.PyArray_DATA(result), cnp.PyArray_SIZE(result), max(32 // kind.bits, 1)
    )
    return result


cdef inline bint has_items(Extent *extent) noexcept:
    return cnp.PyArray_MultiplyList(extent.dims, extent.ndim) != 0


cdef object plain_bounds(value, IntegerType kind):
    """Return an array of integers that int64 holds, or None."""
    if type(value) is int or type(value) is list or type(value) is tuple or is_exact_scalar(value):
        value = cnp.PyArray_FROM_O(value)
    if not (cnp.PyArray_CheckExact(value) and cnp.PyArray_ISINTEGER(value)):
        return None
    cdef bint from_uint64 = cnp.PyArray_ISUNSIGNED(value) and cnp.PyArray_ITEMSIZE(value) == 8
    # On the way to or from uint64, NumPy misplaces the items of an array that is not in C order.
    if from_uint64 or kind.bits == 64 and not kind.least:
        if not cnp.PyArray_ISCARRAY_RO(value):
            return None
    if from_uint64:
        value = value.view(INT64)
        return value if cnp.PyArray_SIZE(value) and value.min() >= 0 else None
    return value


cdef bint all_valid(Job *job, Operands *operands, Extent *extent, IntegerType kind) except -1:
    cdef Stretches stretches
    open_stretches(&stretches, operands, extent)
    cdef size_t length = next_stretch(&stretches, job)
    while length and ranges_within(job, length, kind.least, kind.greatest):
        length = next_stretch(&stretches, job)
    NpyIter_Deallocate(stretches.iterator)
    return length == 0


cdef object draw_in_ranges(
    Engine engine, IntegerType kind, low, high, size, dtype, bint endpoint, bint masked
):
    cdef Extent narrow, extent
    if size is not None and not (read_size(size, &extent) and has_items(&extent)):
        return None  # NumPy does not look at the bounds of an empty result
    cdef list bounds = [plain_bounds(low, kind), plain_bounds(high, kind)]
    narrow.ndim = 0
    for array in bounds:
        if array is None or cnp.PyArray_NDIM(array) > MOST_DIMENSIONS or not widen(&narrow, array):
            return None
    if not narrow.ndim:
        return draw_integers(engine, int(low), int(high), size, dtype, endpoint, masked)
    if size is None:
        extent = narrow
    result = allocate(&extent, kind.dtype.type_num) if broadcasts_to(&narrow, &extent) else None
    if result is None or cnp.PyArray_SIZE(result) == 0:
        return None

    cdef EachRange ranges
    cdef Job job = each_range_job(&ranges, kind.bits, masked, endpoint)
    cdef Operands operands
    cdef Stretches stretches
    cdef int i
    operands.count = 0
    for i in range(2):
        if cnp.PyArray_NDIM(bounds[i]):
            job.parameters[i] = each(NULL)
            operands.arrays[operands.count] = <PyObject *>bounds[i]
            operands.dtypes[operands.count] = <PyObject *>DEFAULT_TYPE.dtype
            operands.count += 1
        else:
            bounds[i] = cnp.PyArray_FROM_OTF(bounds[i], cnp.NPY_INT64, cnp.NPY_ARRAY_IN_ARRAY)
            job.parameters[i] = scalar(<double *>cnp.PyArray_DATA(bounds[i]))
    if not all_valid(&job, &operands, &narrow, kind):
        return None
    open_stretches(&stretches, &operands, &extent)
    try:
        engine.run_stretches(
            &job, cnp.PyArray_DATA(result), cnp.PyArray_SIZE(result), next_stretch, &stretches
        )
    finally:
        NpyIter_Deallocate(stretches.iterator)
    return result


cdef object draw_integers(Engine engine, low, high, size, dtype, bint endpoint, bint masked):
    cdef IntegerType kind = type_of(dtype)
    cdef long long first, end
    cdef uint64_t least, greatest
    if kind is None:
        return None
    if high is None:
        low, high = 0, low
    if read_integer(low, &first) and read_integer(high, &end):
        if first < kind.least or first > end or first == end and not endpoint:
            return None
        if end - (not endpoint) > kind.greatest:
            return None
        least, greatest = first, end - (not endpoint)
    elif type(low) in (int, UINT64) and type(high) in (int, UINT64):
        low, high = int(low), int(high) - (not endpoint)
        if not kind.least <= low <= high <= kind.true_greatest:
            return None
        least, greatest = PyLong_AsUnsignedLongLongMask(low), PyLong_AsUnsignedLongLongMask(high)
    else:
        return draw_in_ranges(engine, kind, low, high, size, dtype, endpoint, masked)
    return draw_in_range(engine, kind, least, greatest - least, size, dtype, masked)


cdef object draw_bytes(Engine engine, length):
    cdef long long count
    if not read_integer(length, &count) or count <= 0:
        return None
    # Ask NumPy's allocator first: free-threaded Python's grants more than the machine has.
    if count > 1 << 24 and new_array(length, cnp.NPY_UINT8) is None:
        return None
    result = PyBytes_FromStringAndSize(NULL, count)
    cdef Job job = bytes_job()
    engine.run(&job, PyBytes_AS_STRING(result), count)
    return result
