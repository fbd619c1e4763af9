from libc.stdint cimport uint32_t, uint64_t

from nnbitgen._stream.backend cimport Range
from nnbitgen._methods.engine cimport Engine
from nnbitgen._samplers.job cimport Job
from nnbitgen._stream.buffer cimport Stream, next_half


cdef size_t raw_bytes(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil
cdef object filled(Engine engine, Job *job, array)
cdef Job job_for(Range *bounds, bint is_bool) noexcept
cdef object draw_integers(Engine engine, low, high, size, dtype, bint endpoint)


cdef inline uint32_t next_below(Stream *stream, uint32_t limit) noexcept nogil:
    """One integer below `limit` > 0, by Lemire's method. A limit of 1 draws nothing."""
    cdef uint64_t product
    if limit == 1:
        return 0
    while True:
        product = <uint64_t>next_half(stream) * limit
        if <uint32_t>product >= limit or <uint32_t>product >= <uint32_t>-limit % limit:
            return <uint32_t>(product >> 32)
