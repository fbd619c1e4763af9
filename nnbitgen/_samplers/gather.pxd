# Items picked by another job's indices, a block at a time, so that no array of indices is made.

from libc.stdint cimport int64_t
from libc.string cimport memcpy

from nnbitgen._samplers.job cimport Job, plain_job
from nnbitgen._stream.buffer cimport Stream


cdef enum:
    MOST_GATHERED = 1024  # in a block; their indices fill the first columns of the scratch

cdef struct Gather:
    const Job *indices  # unpadded, of int64 items, and with no use for the columns
    const char *items
    Py_ssize_t stride
    size_t item_size


cdef inline void copy_items(
    Gather gather, size_t size, const int64_t *indices, size_t count, char *out
) noexcept nogil:
    cdef size_t i
    for i in range(count):
        memcpy(out + i * size, gather.items + indices[i] * gather.stride, size)


cdef inline size_t gather_block(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    cdef Gather gather = (<const Gather *>job.settings)[0]
    cdef int64_t *indices = <int64_t *>job.scratch.columns
    cdef Job inner = gather.indices[0]
    inner.scratch = job.scratch
    cdef size_t count = inner.block(stream, &inner, indices, min(wanted, <size_t>MOST_GATHERED))
    if gather.item_size == 8:
        copy_items(gather, 8, indices, count, <char *>out)
    elif gather.item_size == 4:
        copy_items(gather, 4, indices, count, <char *>out)
    elif gather.item_size == 1:
        copy_items(gather, 1, indices, count, <char *>out)
    else:
        copy_items(gather, gather.item_size, indices, count, <char *>out)
    return count


cdef inline Job gather_job(const Gather *gather) noexcept nogil:
    return plain_job(gather_block, gather, gather.item_size, gather.indices.item_bits)
