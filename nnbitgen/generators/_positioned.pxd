from libc.stdint cimport uint64_t

from nnbitgen._stream.base cimport SkippingBitGenerator


cdef class CyclicBitGenerator(SkippingBitGenerator):
    # For a subclass's __cinit__ to set: a nnbitgen.generators._placement.Cycle.
    cdef readonly object _cycle

    # For a subclass to implement. A position is a tick of the cycle.
    cdef int _place(self, void *state, position) except -1
    cdef object _position(self, const void *state)


cdef inline void xor_bits(
    uint64_t *out, const uint64_t *table, size_t first, size_t count
) noexcept nogil:
    """Xor `count` words of `table`, from bit `first` on, into `out`. Reads one word more."""
    cdef size_t i, shift = first % 64
    table += first // 64
    for i in range(count):
        out[i] ^= table[i] >> shift | table[i + 1] << 1 << (63 - shift)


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
