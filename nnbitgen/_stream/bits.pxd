from libc.stdint cimport uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy


cdef extern from * nogil:
    bint unlikely(bint condition)  # Cython defines it

cdef extern from "bits.h" nogil:
    bint compare_and_swap(size_t *cell, size_t expected, size_t desired)
    size_t load_shared(const size_t *cell)
    void store_shared(size_t *cell, size_t value)
    int trailing_zeros(uint64_t nonzero)
    int highest_bit(uint64_t nonzero)
    int count_ones(uint64_t x)


cdef inline uint64_t bits_of(double value) noexcept nogil:
    cdef uint64_t bits
    memcpy(&bits, &value, sizeof(bits))
    return bits


cdef inline double double_of(uint64_t bits) noexcept nogil:
    cdef double value
    memcpy(&value, &bits, sizeof(value))
    return value


cdef inline size_t list_set_bits(const uint8_t *bitmap, size_t bits, uint16_t *out) noexcept nogil:
    """List the positions of a sparse bitmap's ones. Writes up to three entries too many.

    The bitmap is read in whole words, so it ends with zeros.
    """
    cdef size_t start, i, ones, total = 0
    cdef uint64_t word
    for start in range(0, bits, 64):
        memcpy(&word, bitmap + start // 8, sizeof(word))
        ones = count_ones(word)
        # Three are taken whether or not they are there: a loop's end would be mispredicted.
        for i in range(3):
            out[total + i] = <uint16_t>(start + trailing_zeros(word | 1ULL << 63))
            word &= word - 1
        i = 3
        while word:
            out[total + i] = <uint16_t>(start + trailing_zeros(word))
            word &= word - 1
            i += 1
        total += ones
    return total
