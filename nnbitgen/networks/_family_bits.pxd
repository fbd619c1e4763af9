# Rows of bits, each packed into words from bit 0 up.

from libc.stdint cimport uint64_t


cdef inline uint64_t word_at(const uint64_t *row, size_t first) noexcept nogil:
    """The 64 bits from bit `first` on. Reads two words."""
    return row[first // 64] >> first % 64 | row[first // 64 + 1] << 1 << (63 - first % 64)


cdef inline void xor_bits(
    uint64_t *out, const uint64_t *row, size_t first, size_t count
) noexcept nogil:
    """Xor `count` words of `row`, from bit `first` on, into `out`. Reads one word more."""
    cdef size_t i, shift = first % 64
    row += first // 64
    for i in range(count):
        out[i] ^= row[i] >> shift | row[i + 1] << 1 << (63 - shift)


cdef inline void put_bits(uint64_t *row, size_t first, uint64_t bits, size_t count) noexcept nogil:
    """Or up to 64 bits into a row, from bit `first` on."""
    row[first // 64] |= bits << first % 64
    if first % 64 + count > 64:
        row[first // 64 + 1] |= bits >> (64 - first % 64)


cdef inline void swap_corners(uint64_t *rows, int size, uint64_t low) noexcept nogil:
    cdef int square, i
    cdef uint64_t differing
    cdef uint64_t *upper
    for square in range(32 // size):
        upper = rows + 2 * size * square
        for i in range(size):
            differing = (upper[i] >> size ^ upper[i + size]) & low
            upper[i + size] ^= differing
            upper[i] ^= differing << size


cdef inline void transpose(uint64_t *rows) noexcept nogil:
    """Swap bit j of row i with bit i of row j, in 64 rows."""
    swap_corners(rows, 32, 0x00000000FFFFFFFFULL)
    swap_corners(rows, 16, 0x0000FFFF0000FFFFULL)
    swap_corners(rows, 8, 0x00FF00FF00FF00FFULL)
    swap_corners(rows, 4, 0x0F0F0F0F0F0F0F0FULL)
    swap_corners(rows, 2, 0x3333333333333333ULL)
    swap_corners(rows, 1, 0x5555555555555555ULL)


cdef inline void fold_rows(
    uint64_t *out, const uint64_t *rows, int size, uint64_t low, uint64_t mask
) noexcept nogil:
    """Xor the halves of each field of 2 * `size` bits, so that two rows fit in one."""
    cdef int i
    cdef uint64_t first, second
    for i in range(size):
        first, second = rows[i] & mask, rows[i + size] & mask
        out[i] = (first ^ first >> size) & low | (second ^ second << size) & ~low


cdef inline uint64_t parities(const uint64_t *rows, uint64_t mask) noexcept nogil:
    """Bit i is the parity of ``rows[i] & mask``, for 64 rows."""
    cdef uint64_t folded[32]
    fold_rows(folded, rows, 32, 0x00000000FFFFFFFFULL, mask)
    fold_rows(folded, folded, 16, 0x0000FFFF0000FFFFULL, ~0ULL)
    fold_rows(folded, folded, 8, 0x00FF00FF00FF00FFULL, ~0ULL)
    fold_rows(folded, folded, 4, 0x0F0F0F0F0F0F0F0FULL, ~0ULL)
    fold_rows(folded, folded, 2, 0x3333333333333333ULL, ~0ULL)
    fold_rows(folded, folded, 1, 0x5555555555555555ULL, ~0ULL)
    return folded[0]
