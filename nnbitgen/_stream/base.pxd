from libc.stdint cimport uint32_t, uint64_t
from numpy.random.bit_generator cimport BitGenerator


cdef extern from * nogil:
    bint unlikely(bint condition)  # Cython defines it

cdef enum:
    BUFFER_WORDS = 256

# A kernel: writes the next `count` words, for any count, and moves `state` past them.
ctypedef void (*FillWords)(void *state, uint64_t *out, size_t count) noexcept nogil
ctypedef void (*FillDoubles)(void *state, double *out, size_t count) noexcept nogil

cdef struct Stream:
    size_t index  # of the buffer's next word; BUFFER_WORDS when it is spent
    uint32_t has_half
    uint32_t half
    FillWords fill
    FillDoubles fill_doubles  # optional: as `fill`, with each word made a double in [0, 1)
    void *state  # the kernel's, past the buffer's last word
    void *checkpoint  # the kernel's, at the buffer's first word
    size_t state_size
    size_t first  # where the buffer's words start: slow kernels fill only its end
    uint64_t buffer[BUFFER_WORDS]


cdef void refill(Stream *stream) noexcept nogil
cdef void read_words(Stream *stream, uint64_t *out, size_t count) noexcept nogil


cdef inline size_t next_index(Stream *stream) noexcept nogil:
    # Numba draws without the lock. Reading the index once keeps a race inside the buffer.
    return (<volatile size_t *>&stream.index)[0]


cdef inline uint64_t take_word(Stream *stream, size_t index) noexcept nogil:
    stream.index = index + 1
    return stream.buffer[index]


cdef inline uint64_t next_word(Stream *stream) noexcept nogil:
    cdef size_t index = next_index(stream)
    if unlikely(index >= BUFFER_WORDS):
        refill(stream)
        index = stream.first
    return take_word(stream, index)


cdef inline uint32_t next_half(Stream *stream) noexcept nogil:
    if stream.has_half:
        stream.has_half = False
        return stream.half
    cdef uint64_t word = next_word(stream)
    stream.has_half = True
    stream.half = <uint32_t>(word >> 32)
    return <uint32_t>word


cdef inline double unit_double(uint64_t word) noexcept nogil:
    return <double><long long>(word >> 11) * (1.0 / 9007199254740992.0)


cdef class BufferedBitGenerator(BitGenerator):
    cdef Stream stream
    cdef void *allocation

    # For a subclass's __cinit__ to call.
    cdef int _attach(self, FillWords fill, size_t state_size, size_t refill_words) except -1

    # For a subclass to implement. `state` is a private copy, zeroed for _seed and _import.
    cdef int _seed(self, void *state, seed_seq) except -1
    cdef dict _export(self, const void *state)
    cdef int _import(self, void *state, dict fields) except -1

    cdef int _require_seeded(self) except -1
    cdef bytearray _blank_state(self)
    cdef void _settle(self) noexcept
    cdef int _adopt(self, bytearray state, seed_seq, half) except -1
    cdef tuple _snapshot(self)


cdef class SkippingBitGenerator(BufferedBitGenerator):
    # For a subclass to implement: moves `state` by any Python integer of words.
    cdef int _skip(self, void *state, words) except -1
    cdef object _jump_words(self, jumps)
