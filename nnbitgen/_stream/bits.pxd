from libc.stdint cimport uint64_t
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
