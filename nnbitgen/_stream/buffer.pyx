"""Makes, refills and reads streams, and serves their words to NumPy."""

from cpython.mem cimport PyMem_RawCalloc, PyMem_RawFree
from libc.string cimport memcpy, memmove


cdef enum:
    CACHE_LINE = 64


cdef Stream *new_stream(
    FillWords fill, size_t state_size, size_t refill_words, size_t room=0
) noexcept nogil:
    """Return a spent stream with a zeroed state and room, or NULL if there is no memory."""
    cdef size_t stride = (state_size + CACHE_LINE - 1) // CACHE_LINE * CACHE_LINE
    # The states follow the buffer, and so also serve as room for loads past its end.
    cdef size_t size = sizeof(Stream) + max(2 * stride + room, OVERREAD_WORDS * sizeof(uint64_t))
    cdef char *allocation = <char *>PyMem_RawCalloc(size + CACHE_LINE, 1)
    if allocation == NULL:
        return NULL
    cdef Stream *stream = <Stream *>(allocation + -<size_t>allocation % CACHE_LINE)
    stream.allocation = allocation
    stream.checkpoint = stream + 1
    stream.state = <char *>stream.checkpoint + stride
    stream.room = room
    stream.state_size = state_size
    stream.fill = fill
    stream.first = BUFFER_WORDS - refill_words
    stream.index = BUFFER_WORDS
    return stream


cdef void free_stream(Stream *stream) noexcept nogil:
    if stream != NULL:
        PyMem_RawFree(stream.allocation)


cdef void refill(Stream *stream) noexcept nogil:
    cdef uint64_t *words = stream.buffer + stream.first
    cdef size_t count = BUFFER_WORDS - stream.first
    memmove(words - HISTORY_WORDS, words + count - HISTORY_WORDS, sizeof(stream.history))
    memcpy(stream.checkpoint, stream.state, stream.state_size)
    stream.fill(stream.state, words, count)
    stream.refilled += count
    stream.index = stream.first


cdef void settle(Stream *stream) noexcept nogil:
    """Empty the buffer, and move the kernel back to the next word."""
    cdef size_t index = next_index(stream)
    if index < BUFFER_WORDS:
        stream.index = BUFFER_WORDS
        memcpy(stream.state, stream.checkpoint, stream.state_size)
        stream.fill(stream.state, stream.buffer, index - stream.first)


cdef inline size_t drain(Stream *stream, uint64_t *out, size_t most) noexcept nogil:
    cdef size_t index = min(stream.index, <size_t>BUFFER_WORDS)
    cdef size_t count = min(most, BUFFER_WORDS - index)
    memcpy(out, stream.buffer + index, count * sizeof(uint64_t))
    stream.index = index + count
    return count


cdef void read_words(Stream *stream, uint64_t *out, size_t count) noexcept nogil:
    cdef size_t done = drain(stream, out, count) if stream.index < BUFFER_WORDS else 0
    if count - done >= BUFFER_WORDS - stream.first:
        stream.fill(stream.state, out + done, count - done)
        return
    while done < count:
        refill(stream)
        done += drain(stream, out + done, count - done)


cdef uint64_t any_word(void *stream) noexcept nogil:
    return next_word(<Stream *>stream)


cdef uint32_t any_half(void *stream) noexcept nogil:
    return next_half(<Stream *>stream)


cdef double any_double(void *stream) noexcept nogil:
    return unit_double(next_word(<Stream *>stream))


# NumPy's callbacks leave refilling to these, by a jump through a pointer. Were it inlined, they
# would save and restore registers on every call.
cdef bitgen_t refilling
refilling.next_uint64 = any_word
refilling.next_uint32 = any_half
refilling.next_double = any_double


cdef uint64_t word_callback(void *address) noexcept nogil:
    cdef size_t index = next_index(<Stream *>address)
    if unlikely(index >= BUFFER_WORDS):
        return refilling.next_uint64(address)
    return take_word(<Stream *>address, index)


cdef uint32_t half_callback(void *address) noexcept nogil:
    cdef Stream *stream = <Stream *>address
    cdef size_t index = next_index(stream)
    if unlikely(index >= BUFFER_WORDS):
        return refilling.next_uint32(address)
    # next_half, with masks for its branch: a taken branch costs as much as the call itself.
    cdef uint32_t had_half = stream.has_half, spare = stream.half
    cdef uint64_t word = stream.buffer[index]
    stream.index = index + 1 - had_half
    stream.has_half = 1 - had_half
    stream.half = <uint32_t>(word >> 32)
    return spare if had_half else <uint32_t>word


cdef double double_callback(void *address) noexcept nogil:
    cdef size_t index = next_index(<Stream *>address)
    if unlikely(index >= BUFFER_WORDS):
        return refilling.next_double(address)
    return unit_double(take_word(<Stream *>address, index))


cdef bitgen_t callbacks_of(Stream *stream) noexcept nogil:
    return bitgen_t(stream, word_callback, half_callback, double_callback, word_callback)
