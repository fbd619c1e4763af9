from libc.stdint cimport int64_t, uint64_t

from nnbitgen._samplers.job cimport Job
from nnbitgen._stream.backend cimport (
    LAYER_SHIFT,
    MAGNITUDE_BITS,
    MAGNITUDE_SHIFT,
    ZIGGURAT_NORMAL,
    ZIGGURAT_SINGLE,
    tables,
)
from nnbitgen._stream.bits cimport bits_of, double_of, unlikely
from nnbitgen._stream.buffer cimport Stream, next_half, next_word


# A kind is EXPONENTIAL or NORMAL, and with SINGLE for float32.
cdef enum:
    EXPONENTIAL = 0
    NORMAL = ZIGGURAT_NORMAL
    SINGLE = ZIGGURAT_SINGLE

cdef double after_miss(Stream *stream, int kind, uint64_t draw) noexcept nogil
cdef size_t ziggurat_some(
    Stream *stream, Job *job, int kind, void *out, size_t wanted
) noexcept nogil


cdef inline size_t layer_of(int kind, uint64_t draw) noexcept nogil:
    return draw >> LAYER_SHIFT(kind) & 0xFF


cdef inline int64_t magnitude_of(int kind, uint64_t draw) noexcept nogil:
    return draw >> MAGNITUDE_SHIFT(kind) & ((1ULL << MAGNITUDE_BITS(kind)) - 1)


cdef inline double candidate(int kind, uint64_t draw) noexcept nogil:
    cdef double value = magnitude_of(kind, draw) * tables.layers[kind][layer_of(kind, draw)].width
    if kind & NORMAL:
        # A branch on the sign would be mispredicted half the time.
        value = double_of(bits_of(value) | draw >> 8 << 63)
    return <float>value if kind & SINGLE else value


cdef inline double ziggurat_one(Stream *stream, int kind) noexcept nogil:
    cdef uint64_t draw = next_half(stream) if kind & SINGLE else next_word(stream)
    if unlikely(magnitude_of(kind, draw) > tables.layers[kind][layer_of(kind, draw)].last_inside):
        return after_miss(stream, kind, draw)
    return candidate(kind, draw)


cdef inline double next_normal(Stream *stream) noexcept nogil:
    return ziggurat_one(stream, NORMAL)


cdef inline double next_exponential(Stream *stream) noexcept nogil:
    return ziggurat_one(stream, EXPONENTIAL)
