"""Integers in a range, of every dtype, by Lemire's method (2019) as NumPy applies it."""

import numpy as np

cimport numpy as cnp
from cpython.long cimport PyLong_AsUnsignedLongLongMask
from libc.stdint cimport UINT32_MAX, UINT64_MAX, uint8_t
from libc.string cimport memcpy

from nnbitgen._stream.backend cimport LANES, kernels
from nnbitgen._stream.buffer cimport read_words


cdef extern from "numpy/arrayobject.h":
    object PyArray_Scalar(void *item, cnp.dtype dtype, void *base)

from nnbitgen._methods.arrays cimport new_array
from nnbitgen._methods.driver cimport draw
from nnbitgen._methods.engine cimport AGREES, Path
from nnbitgen._samplers.job cimport (
    Cell, Sampler, cell_at, new_sampler, one_by_one, plain_job, read_halves
)
from nnbitgen._stream.lock cimport hold, let_go

cnp.import_array()

cdef enum:
    BLOCK = 1024  # the most draws taken at once: they stay in the L1 cache


cdef class IntegerType:
    cdef cnp.dtype dtype
    cdef object least
    cdef object greatest

    def __init__(self, dtype):
        self.dtype = np.dtype(dtype)
        bits = 1 if dtype is np.bool_ else 8 * self.dtype.itemsize
        self.least = -(1 << bits - 1) if self.dtype.kind == "i" else 0
        self.greatest = self.least + (1 << bits) - 1


cdef dict TYPES = {
    np.dtype(dtype): IntegerType(dtype)
    for dtype in (
        np.bool_, np.int8, np.int16, np.int32, np.int64, np.uint8, np.uint16, np.uint32, np.uint64
    )
}
cdef object INT64 = np.int64
# np.integer would let in timedelta64.
cdef tuple INTEGERS = (int, np.int64, np.int32, np.int16, np.int8, np.unsignedinteger)
cdef IntegerType DEFAULT_TYPE = TYPES[np.dtype(INT64)]


cdef size_t bounded(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    cdef const Range *bounds = <const Range *>job.settings
    cdef uint64_t last[2 * LANES]
    cdef void *draws = job.scratch.words
    # Whole vectors go straight to `out`; the last few items go by way of `last`.
    cdef size_t count = wanted
    if wanted >= LANES:
        count = min(wanted, <size_t>(BLOCK * 8 // bounds.draw_size)) // LANES * LANES
    cdef size_t halves = (count * bounds.draw_size + 3) // 4
    if bounds.draw_size == 8:
        read_words(stream, <uint64_t *>draws, count)
    else:
        draws = read_halves(stream, <uint64_t *>draws, halves)
    if wanted >= LANES:
        return kernels.bounded(bounds, draws, count, out)
    # The rest of a 32-bit draw replaces rejected pieces, and is otherwise dropped.
    count = min(wanted, kernels.bounded(bounds, draws, halves * 4 // bounds.draw_size, last))
    memcpy(out, last, count * bounds.item_size)
    return count


cdef size_t booleans(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    cdef uint64_t last[LANES]
    cdef size_t count = wanted if wanted < 64 else min(wanted // 64, <size_t>BLOCK) * 64
    cdef uint8_t *draws = <uint8_t *>read_halves(stream, job.scratch.words, (count + 31) // 32)
    if wanted >= 64:
        kernels.booleans(draws, count // 8, <uint64_t *>out)
    else:
        kernels.booleans(draws, (count + 7) // 8, last)
        memcpy(out, last, count)
    return count


cdef Job job_for(Range *bounds, bint is_bool) noexcept:
    """Complete `bounds` from its span and item size."""
    if is_bool:
        return plain_job(booleans, NULL, 1, 1)
    bounds.draw_size = min(bounds.item_size, 4) if bounds.span <= UINT32_MAX else 8
    cdef uint64_t greatest_draw = UINT64_MAX >> (64 - 8 * bounds.draw_size)
    if bounds.span & (bounds.span + 1) == 0:  # a power of two: nothing is rejected
        bounds.threshold = 0
        return plain_job(bounded, bounds, bounds.item_size, 8 * bounds.draw_size)
    bounds.threshold = (greatest_draw - bounds.span) % (bounds.span + 1)
    return plain_job(bounded, bounds, bounds.item_size, 0)


cdef size_t raw_bytes(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    cdef size_t count = min(wanted, <size_t>(8 * BLOCK))
    if wanted >= 8 * BLOCK and not stream.has_half and <size_t>out % 8 == 0:
        read_words(stream, <uint64_t *>out, wanted // 8)
        return wanted // 8 * 8
    memcpy(out, read_halves(stream, job.scratch.words, (count + 3) // 4), count)
    return count


cdef object filled(Engine engine, Job *job, array):
    if array is not None:
        engine.run(job, cnp.PyArray_DATA(<cnp.ndarray>array), cnp.PyArray_SIZE(<cnp.ndarray>array))
    return array


cdef bint each_accepts(const Job *job, size_t count) noexcept nogil:
    cdef size_t i
    cdef bint valid = True
    cdef uint64_t endpoint = cell_at(job, 2, 0).count
    for i in range(count):
        valid &= cell_at(job, 0, i).count <= cell_at(job, 1, i).count and (
            <uint64_t>cell_at(job, 1, i).count - cell_at(job, 0, i).count + endpoint - 1
        ) < UINT32_MAX
    return valid


cdef void each_one(Stream *stream, const void *plan, void *out) noexcept nogil:
    cdef const Cell *bounds = <const Cell *>plan
    (<Cell *>out).count = bounds[0].count + next_below(
        stream, <uint32_t>(bounds[1].count - bounds[0].count + bounds[2].count)
    )


cdef Sampler EACH_SAMPLER = new_sampler("iii", c"i", each_accepts, NULL, each_one, one_by_one)
cdef Path EACH_ITS_OWN_RANGE = Path("integers", list)
EACH_ITS_OWN_RANGE.sampler = &EACH_SAMPLER
EACH_ITS_OWN_RANGE.status = AGREES  # the check of `integers` covers it


cdef object draw_each(Engine engine, low, high, size, bint endpoint):
    try:
        bounds = low, high = np.asarray(low), np.asarray(high)
    except Exception:
        return None
    # NumPy misplaces the items of a uint64 array that is not in C order, and we must follow it.
    if all([x.dtype.kind == "i" or x.dtype.kind == "u" and x.flags.c_contiguous for x in bounds]):
        if low.ndim or high.ndim:
            return draw(engine, EACH_ITS_OWN_RANGE, low, high, int(endpoint), size, None)
    return None


cdef object draw_integers(Engine engine, low, high, size, dtype, bint endpoint):
    cdef IntegerType kind = DEFAULT_TYPE if dtype is INT64 else TYPES.get(np.dtype(dtype))
    if high is None:
        low, high = 0, low
    if kind is None:
        return None
    if type(low) is not int or type(high) is not int:
        if not (isinstance(low, INTEGERS) and isinstance(high, INTEGERS)):
            return draw_each(engine, low, high, size, endpoint) if kind is DEFAULT_TYPE else None
        low, high = int(low), int(high)
    if not endpoint:
        high -= 1
    if not kind.least <= low <= high <= kind.greatest:
        return None

    cdef Range bounds
    cdef uint64_t item = 0
    bounds.offset = PyLong_AsUnsignedLongLongMask(low)
    bounds.span = PyLong_AsUnsignedLongLongMask(high) - bounds.offset
    bounds.item_size = <int>kind.dtype.itemsize
    cdef Job job
    if size is not None:
        array = new_array(size, kind.dtype.type_num)
        if bounds.span == 0 and array is not None:
            array.fill(low)
            return array
        job = job_for(&bounds, kind.dtype.type_num == cnp.NPY_BOOL)
        return filled(engine, &job, array)

    if bounds.span == 0:
        item = bounds.offset
    elif bounds.item_size >= 4 and bounds.span < UINT32_MAX:
        hold(engine.lock)
        item = bounds.offset + next_below(engine.stream, <uint32_t>(bounds.span + 1))
        let_go(engine.lock)
    else:
        job = job_for(&bounds, kind.dtype.type_num == cnp.NPY_BOOL)
        engine.run(&job, &item, 1)
    scalar = PyArray_Scalar(&item, kind.dtype, NULL)
    return dtype(scalar) if dtype is int or dtype is bool else scalar
