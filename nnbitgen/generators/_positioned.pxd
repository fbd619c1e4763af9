from libc.stdint cimport uint64_t

from nnbitgen._stream.base cimport SkippingBitGenerator
from nnbitgen._stream.buffer cimport FillWords, SkipWords


cdef class CyclicBitGenerator(SkippingBitGenerator):
    cdef readonly object _cycle  # a nnbitgen.generators._placement.Placement

    # For a subclass's __cinit__ to call. Its state starts with `Laps`.
    cdef int _go_round(
        self, cycle, FillWords fill, SkipWords skip, size_t state_size, size_t room=*
    ) except -1

    # For a subclass to implement. A position is a tick of the cycle.
    cdef int _place(self, void *state, position) except -1
    cdef object _position(self, const void *state)


cdef inline uint64_t ticks_later(
    uint64_t position, uint64_t words, uint64_t ticks_a_word, uint64_t ticks
) noexcept nogil:
    """The position after so many words, on a cycle of under 2**56 ticks."""
    return (position + words % ticks * ticks_a_word) % ticks


cdef inline void register_words(
    uint64_t power, int degree, int tap, uint64_t *out, size_t count
) noexcept nogil:
    """Write ticks t on of a shift register, given `power`: z^t modulo z^degree + z^tap + 1.

    Its tick t is the constant term of z^t, so it starts from 1, 0, 0, ...
    """
    cdef uint64_t word, trinomial = 1ULL << degree | 1ULL << tap | 1
    cdef size_t i
    cdef int bit
    for i in range(count):
        word = 0
        for bit in range(64):
            word |= (power & 1) << bit
            power = power << 1 ^ (-(power >> (degree - 1)) & trinomial)
        out[i] = word
