# Integers in a range, of every width, and bytes. Generator bounds a draw by Lemire's method (2019);
# RandomState masks it, and rejects it if it is still too great.
#
# A `span` is the greatest value less the least. `bits` is an item's width, which is 1 for a bool.
# Items narrower than 32 bits share a 32-bit draw, whose rest is dropped at the end of the call.

from libc.stdint cimport UINT32_MAX, UINT64_MAX, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from nnbitgen._samplers.job cimport Job, cell_at, plain_job, read_halves
from nnbitgen._stream.backend cimport LANES, Range, kernels
from nnbitgen._stream.bits cimport highest_bit, unlikely
from nnbitgen._stream.buffer cimport Stream, next_half, next_word, read_words


cdef enum:
    DRAWN_WORDS = 1024  # the most at once: they stay in the L1 cache

# What is left of a 32-bit draw.
cdef struct Pieces:
    uint64_t rest
    int bits

# For a job whose first two parameters are the int64 bounds of each item.
cdef struct EachRange:
    int bits
    bint masked
    bint endpoint
    Pieces pieces


cdef inline uint64_t mask_over(uint64_t span) noexcept nogil:
    return UINT64_MAX >> (63 - highest_bit(span | 1))


cdef inline uint64_t high_product(uint64_t x, uint64_t y) noexcept nogil:
    cdef uint64_t middle = (x >> 32) * <uint32_t>y + (<uint64_t><uint32_t>x * <uint32_t>y >> 32)
    cdef uint64_t other = <uint32_t>x * (y >> 32) + <uint32_t>middle
    return (x >> 32) * (y >> 32) + (middle >> 32) + (other >> 32)


cdef inline uint64_t next_piece(Stream *stream, Pieces *pieces, int bits) noexcept nogil:
    if bits == 32:
        return next_half(stream)
    if not pieces.bits:
        pieces[0] = Pieces(next_half(stream), 32)
    cdef uint64_t piece = pieces.rest & ((1ULL << bits) - 1)
    pieces[0] = Pieces(pieces.rest >> bits, pieces.bits - bits)
    return piece


cdef inline uint64_t next_narrow(
    Stream *stream, Pieces *pieces, uint64_t span, int bits, bint masked
) noexcept nogil:
    cdef uint64_t value, greatest = (1ULL << bits) - 1
    while masked:
        value = next_piece(stream, pieces, bits) & mask_over(span)
        if value <= span:
            return value
    value = next_piece(stream, pieces, bits) * (span + 1)
    if unlikely(value & greatest <= span):
        while value & greatest < (greatest - span) % (span + 1):
            value = next_piece(stream, pieces, bits) * (span + 1)
    return value >> bits


cdef inline uint64_t next_wide(Stream *stream, uint64_t span, bint masked) noexcept nogil:
    cdef uint64_t word = next_word(stream)
    if masked or span == UINT64_MAX:
        while word & mask_over(span) > span:
            word = next_word(stream)
        return word & mask_over(span)
    if word * (span + 1) <= span:
        while word * (span + 1) < (UINT64_MAX - span) % (span + 1):
            word = next_word(stream)
    return high_product(word, span + 1)


cdef inline uint64_t next_up_to(Stream *stream, uint64_t span, bint masked) noexcept nogil:
    """One item of 32 or 64 bits, from 0 to `span`. A span of 0 draws nothing."""
    if unlikely(span - 1 >= UINT32_MAX):
        return next_wide(stream, span, masked) if span else 0
    return next_narrow(stream, NULL, span, 32, masked)


cdef inline uint64_t next_item(
    Stream *stream, Pieces *pieces, uint64_t span, int bits, bint masked
) noexcept nogil:
    """One item of any width. A call starts with `Pieces(0, 0)`."""
    if bits >= 32 or not span:
        return next_up_to(stream, span, masked)
    return next_narrow(stream, pieces, span, bits, masked)


cdef inline void store_item(void *out, uint64_t item, size_t size) noexcept nogil:
    if size == 8:
        memcpy(out, &item, 8)
    elif size == 4:
        memcpy(out, &item, 4)
    elif size == 2:
        memcpy(out, &item, 2)
    else:
        memcpy(out, &item, 1)


cdef inline size_t bounded_block(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    cdef const Range *bounds = <const Range *>job.settings
    cdef uint64_t last[2 * LANES]
    cdef void *draws = job.scratch.words
    # Whole vectors go straight to `out`; the last few items go by way of `last`.
    cdef size_t count = wanted
    if wanted >= LANES:
        count = min(wanted, <size_t>(DRAWN_WORDS * 8 // bounds.draw_size))
        count -= count % (8 * LANES if count > 32 * LANES else LANES)  # whole vectors of bytes too
    cdef size_t halves = (count * bounds.draw_size + 3) // 4
    if bounds.draw_size == 8:
        read_words(stream, <uint64_t *>draws, count)
    else:
        draws = read_halves(stream, <uint64_t *>draws, halves)
    if wanted >= LANES:
        return kernels.bounded(bounds, draws, count, out)
    # The rest of a 32-bit draw replaces rejected pieces, and is otherwise dropped.
    count = min(wanted, kernels.bounded(bounds, draws, halves * 4 // bounds.draw_size, last))
    memcpy(out, last, count * bounds.item_size)
    return count


cdef inline size_t boolean_block(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    cdef uint64_t last[LANES]
    cdef size_t count = wanted if wanted < 64 else min(wanted // 64, <size_t>DRAWN_WORDS) * 64
    cdef uint8_t *draws = <uint8_t *>read_halves(stream, job.scratch.words, (count + 31) // 32)
    if wanted >= 64:
        kernels.booleans(draws, count // 8, <uint64_t *>out)
    else:
        kernels.booleans(draws, (count + 7) // 8, last)
        memcpy(out, last, count)
    return count


cdef inline size_t constant_block(
    Stream *stream, Job *job, void *out, size_t wanted
) noexcept nogil:
    cdef uint64_t item = (<const Range *>job.settings).offset
    cdef size_t i, size = job.item_size
    for i in range(wanted):
        store_item(<char *>out + i * size, item, size)
    return wanted


cdef inline Job bounded_job(
    Range *bounds, uint64_t least, uint64_t span, int bits, bint masked
) noexcept nogil:
    """Items from `least` to `least + span`. This sets `bounds`, which must outlive the job."""
    cdef int item_size = (bits + 7) // 8
    cdef int draw_size = min(item_size, 4) if span <= UINT32_MAX else 8
    bounds[0] = Range(least, span, UINT64_MAX if masked else 0, draw_size, item_size)
    if not span:
        return plain_job(constant_block, bounds, item_size, 0)
    if bits == 1:
        return plain_job(boolean_block, bounds, 1, 1)
    if span & (span + 1) == 0:  # a power of two: nothing is rejected
        return plain_job(bounded_block, bounds, item_size, 8 * draw_size)
    if not masked:
        bounds.threshold = ((UINT64_MAX >> (64 - 8 * draw_size)) - span) % (span + 1)
    return plain_job(bounded_block, bounds, item_size, 0)


cdef inline void draw_in_each_range(
    Stream *stream, const Job *job, EachRange *ranges, int bits, bint masked, char *out,
    size_t count,
) noexcept nogil:
    cdef Job bounds = job[0]  # copies can stay in registers
    cdef Pieces pieces = ranges.pieces
    cdef uint64_t least, span, excluded = not ranges.endpoint
    cdef size_t i, size = (bits + 7) // 8
    for i in range(count):
        least = cell_at(&bounds, 0, i).count
        span = cell_at(&bounds, 1, i).count - least - excluded
        store_item(out + i * size, least + next_item(stream, &pieces, span, bits, masked), size)
    ranges.pieces = pieces


cdef inline size_t each_range_block(
    Stream *stream, Job *job, void *out, size_t wanted
) noexcept nogil:
    cdef EachRange *ranges = <EachRange *>job.settings
    cdef size_t count = min(wanted, <size_t>DRAWN_WORDS)
    if ranges.bits == 64 and not ranges.masked:  # the default gets a copy of its own
        draw_in_each_range(stream, job, ranges, 64, False, <char *>out, count)
    else:
        draw_in_each_range(stream, job, ranges, ranges.bits, ranges.masked, <char *>out, count)
    return count


cdef inline Job each_range_job(
    EachRange *ranges, int bits, bint masked, bint endpoint
) noexcept nogil:
    """This sets `ranges`, which must outlive the job. Aim its two parameters afterwards."""
    ranges[0] = EachRange(bits, masked, endpoint, Pieces(0, 0))
    return plain_job(each_range_block, ranges, (bits + 7) // 8, 0)


cdef inline bint ranges_within(
    const Job *job, size_t count, int64_t least, int64_t greatest
) noexcept nogil:
    """Whether the first `count` ranges of such a job each have a value, and none outside these."""
    cdef int64_t low, high, excluded = not (<const EachRange *>job.settings).endpoint
    cdef size_t i
    for i in range(count):
        low, high = cell_at(job, 0, i).count, cell_at(job, 1, i).count
        if low < least or low > high or low == high and excluded or high - excluded > greatest:
            return False
    return True


cdef inline size_t bytes_block(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    cdef size_t count = min(wanted, <size_t>(8 * DRAWN_WORDS))
    if wanted >= 8 * DRAWN_WORDS and not stream.has_half and <size_t>out % 8 == 0:
        read_words(stream, <uint64_t *>out, wanted // 8)
        return wanted // 8 * 8
    memcpy(out, read_halves(stream, job.scratch.words, (count + 3) // 4), count)
    return count


cdef inline Job bytes_job() noexcept nogil:
    return plain_job(bytes_block, NULL, 1, 8)
