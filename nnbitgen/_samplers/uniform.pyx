"""The stream as it comes: doubles and floats in [0, 1), and bytes."""

from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from nnbitgen._stream.backend cimport kernels
from nnbitgen._methods.engine cimport BLOCK, SCRATCH_WORDS, aligned, read_halves
from nnbitgen._stream.buffer cimport BUFFER_WORDS, next_index, read_words, refill


cdef size_t unit_doubles(Stream *stream, const void *_, void *out, size_t wanted) noexcept nogil:
    cdef size_t index = next_index(stream), count
    if index >= BUFFER_WORDS:
        if stream.fill_doubles != NULL and wanted >= BUFFER_WORDS:
            stream.fill_doubles(stream.state, <double *>out, wanted)
            return wanted
        refill(stream)
        index = stream.first
    count = min(wanted, BUFFER_WORDS - index)
    kernels.unit_doubles(stream.buffer + index, count, <double *>out)
    stream.index = index + count
    return count


cdef size_t unit_floats(Stream *stream, const void *_, void *out, size_t wanted) noexcept nogil:
    cdef uint64_t scratch[SCRATCH_WORDS]
    cdef size_t count = min(wanted, <size_t>(2 * BLOCK))
    kernels.unit_floats(read_halves(stream, aligned(scratch), count), count, <float *>out)
    return count


cdef size_t raw_bytes(Stream *stream, const void *_, void *out, size_t wanted) noexcept nogil:
    cdef uint64_t scratch[SCRATCH_WORDS]
    cdef size_t count = min(wanted, <size_t>(8 * BLOCK))
    if wanted >= 8 * BLOCK and not stream.has_half and <size_t>out % 8 == 0:
        read_words(stream, <uint64_t *>out, wanted // 8)
        return wanted // 8 * 8
    memcpy(out, read_halves(stream, aligned(scratch), (count + 3) // 4), count)
    return count


UNIT_DOUBLES = Job(unit_doubles, NULL, sizeof(double), 64)
UNIT_FLOATS = Job(unit_floats, NULL, sizeof(float), 32)
BYTES = Job(raw_bytes, NULL, 1, 8)
