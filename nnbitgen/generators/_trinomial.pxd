# Arithmetic on polynomials over GF(2), modulo z^degree + z^tap + 1: how a shift register skips.
# Needs degree < 256 and 0 < tap <= degree / 2. Bit i of a polynomial is its coefficient of z^i.

from libc.stdint cimport uint64_t


cdef enum:
    POLYNOMIAL_WORDS = 4
    PRODUCT_WORDS = 2 * POLYNOMIAL_WORDS + 1  # one to spare, so that shifts need no edge case


cdef inline uint64_t spread_bits(uint64_t half) noexcept nogil:
    """Square a polynomial of 32 terms: bit i moves to bit 2i."""
    half = (half | half << 16) & 0x0000FFFF0000FFFFULL
    half = (half | half << 8) & 0x00FF00FF00FF00FFULL
    half = (half | half << 4) & 0x0F0F0F0F0F0F0F0FULL
    half = (half | half << 2) & 0x3333333333333333ULL
    return (half | half << 1) & 0x5555555555555555ULL


cdef inline void fold(uint64_t *product, size_t degree, size_t tap) noexcept nogil:
    """Replace z^degree by z^tap + 1, once."""
    cdef uint64_t high[POLYNOMIAL_WORDS]
    cdef size_t i, top = degree // 64, bit = degree % 64
    for i in range(top + 1):
        high[i] = product[top + i] >> bit | product[top + i + 1] << 1 << (63 - bit)
    product[top] &= (1ULL << bit) - 1
    for i in range(top + 1, <size_t>PRODUCT_WORDS):
        product[i] = 0
    for i in range(top + 1):
        product[i] ^= high[i]
        product[i + tap // 64] ^= high[i] << tap % 64
        product[i + tap // 64 + 1] ^= high[i] >> 1 >> (63 - tap % 64)


cdef inline void power_of_z(
    uint64_t *power, const unsigned char *exponent, size_t degree, size_t tap
) noexcept nogil:
    """Set `power` to z^exponent, for a little-endian exponent of `degree` bits."""
    cdef uint64_t product[PRODUCT_WORDS]
    cdef int i
    cdef size_t bit, times_z, bits = degree
    for i in range(POLYNOMIAL_WORDS):
        power[i] = i == 0
    while bits and not exponent[(bits - 1) // 8]:  # threads skip often, and not far
        bits -= 1
    for bit in reversed(range(bits)):
        times_z = exponent[bit // 8] >> bit % 8 & 1
        product[PRODUCT_WORDS - 1] = 0
        for i in range(POLYNOMIAL_WORDS):
            product[2 * i] = spread_bits(power[i] & 0xFFFFFFFFULL) << times_z
            product[2 * i + 1] = spread_bits(power[i] >> 32) << times_z
        fold(product, degree, tap)
        fold(product, degree, tap)
        for i in range(POLYNOMIAL_WORDS):
            power[i] = product[i]
