# A stream: a kernel's state, and a buffer of its next words.

from libc.stdint cimport uint32_t, uint64_t
from numpy.random.bit_generator cimport bitgen_t

from nnbitgen._stream.bits cimport unlikely


cdef enum:
    BUFFER_WORDS = 256
    HISTORY_WORDS = 8  # how far back a sampler can look, across a refill
    OVERREAD_WORDS = 48  # how far past the buffer's end a vector may be loaded

# A kernel: writes the next `count` words, for any count, and moves `state` past them. It may use
# the room after the state, so `state` must be a stream's own.
ctypedef void (*FillWords)(void *state, uint64_t *out, size_t count) noexcept nogil
ctypedef void (*FillDoubles)(void *state, double *out, size_t count) noexcept nogil
ctypedef void (*SkipWords)(void *state, uint64_t count) noexcept nogil

cdef struct Stream:
    size_t index  # of the buffer's next word; BUFFER_WORDS when it is spent
    uint32_t has_half
    uint32_t half
    size_t refilled  # words that refills have made, modulo the size of this field
    size_t first  # where the buffer's words start: slow kernels fill only its end
    FillWords fill
    FillDoubles fill_doubles  # optional: as `fill`, with each word made a double in [0, 1)
    SkipWords skip  # optional, and only if copies of the state can run side by side
    size_t state_size
    uint64_t history[HISTORY_WORDS]  # with the buffer's unused start, the words before `first`
    uint64_t buffer[BUFFER_WORDS]
    void *state  # the kernel's, past the buffer's last word
    void *checkpoint  # the kernel's, at the buffer's first word
    void *allocation
    size_t room  # bytes after the state, for a kernel's caches: a checkpoint leaves them out


cdef Stream *new_stream(
    FillWords fill, size_t state_size, size_t refill_words, size_t room=*
) noexcept nogil
cdef void free_stream(Stream *stream) noexcept nogil
cdef void refill(Stream *stream) noexcept nogil
cdef void settle(Stream *stream) noexcept nogil
cdef void read_words(Stream *stream, uint64_t *out, size_t count) noexcept nogil
cdef bitgen_t callbacks_of(Stream *stream) noexcept nogil


cdef inline size_t next_index(Stream *stream) noexcept nogil:
    # Numba draws without the lock. Reading the index once keeps a race inside the buffer.
    return (<volatile size_t *>&stream.index)[0]


cdef inline size_t ready_index(Stream *stream) noexcept nogil:
    """The index of the next word, after a refill if the buffer is spent."""
    cdef size_t index = next_index(stream)
    if unlikely(index >= BUFFER_WORDS):
        refill(stream)
        return stream.first
    return index


cdef inline uint64_t take_word(Stream *stream, size_t index) noexcept nogil:
    stream.index = index + 1
    return stream.buffer[index]


cdef inline uint64_t next_word(Stream *stream) noexcept nogil:
    return take_word(stream, ready_index(stream))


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


cdef inline double next_unit(Stream *stream) noexcept nogil:
    return unit_double(next_word(stream))
