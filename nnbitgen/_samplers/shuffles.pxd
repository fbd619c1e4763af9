# Fisher-Yates shuffles by masked rejection, as Generator and RandomState both make them.
#
# A block of partners is drawn first and swapped after, so that no branch depends on a draw and the
# processor can overlap the swaps' cache misses. These jobs' items are swaps: they write no output.

from libc.stdint cimport uint32_t
from libc.stdlib cimport llabs
from libc.string cimport memcpy

from nnbitgen._samplers.bounded cimport mask_over
from nnbitgen._samplers.job cimport Job, plain_job
from nnbitgen._stream.buffer cimport BUFFER_WORDS, Stream, ready_index


cdef enum:
    MOST_AXES = 64
    MOST_PARTNERS = 2048  # in a block: they stay in the L1 cache
    MOST_MOVES = 1 << 24  # of an item or a cache line in a block, so that signals are heard
    SHORT_ROW = 16
    TILE_ROWS = 256

cdef struct Axis:
    size_t length
    Py_ssize_t stride
    size_t at

# Rows of items that do not overlap. A row lies `along` one axis, and has from 2 to 2^32 items.
cdef struct Shuffle:
    char *row
    size_t item_size
    Axis along  # it is `at` the next item to be swapped
    size_t rows
    int axes
    Axis across[MOST_AXES]  # the last changes fastest


cdef inline size_t sift(size_t partner, size_t left, uint32_t *out) noexcept nogil:
    """Try a partner for the last of `left` items. Return how many are left then."""
    out[0] = <uint32_t>partner
    return left - (partner < left)


cdef inline size_t sift_long_rows(
    const uint32_t *draws, size_t available, Axis *along, uint32_t **partners, const uint32_t *end
) noexcept nogil:
    """Turn draws into partners until either run out, and return how many draws that took."""
    cdef size_t mask, floor, top, stop, used = 0, left = along.at + 1
    cdef uint32_t *out = partners[0]
    while used < available and out < end:
        # The mask holds until the item's index drops to half of it.
        mask, top = mask_over(left - 1), left
        floor = max(mask // 2 + 1, left - min(left, <size_t>(end - out)))
        # A draw settles one item at most. So most need only one test of whether to go on.
        stop = min(available, used + left - floor) if left - floor > 64 else used
        while used < stop:
            left = sift(draws[used] & mask, left, out + (top - left))
            used += 1
        while used < available and left > floor:
            left = sift(draws[used] & mask, left, out + (top - left))
            used += 1
        out += top - left
        left = left if left > 1 else along.length
    along.at, partners[0] = left - 1, out
    return used


cdef inline size_t sift_short_rows(
    const uint32_t *draws, size_t available, Axis *along, uint32_t **partners, const uint32_t *end
) noexcept nogil:
    """The same for rows of up to SHORT_ROW items, with no branch to mispredict at their ends."""
    cdef size_t partner, kept, used = 0, last = along.at, first = along.length - 1
    cdef uint32_t *out = partners[0]
    while used < available and out < end:
        partner = draws[used] & 15 & 0xFFFFFFFF77773310ULL >> 4 * last  # a mask for each index
        out[0], kept = <uint32_t>partner, partner <= last
        out += kept
        last += -kept & (first * (last == 1) - 1)
        used += 1
    along.at, partners[0] = last, out
    return used


cdef inline size_t draw_partners(
    Stream *stream, Axis along, uint32_t *first, size_t most
) noexcept nogil:
    """Draw for up to `most` items from the present one down, and return for how many.

    After item 1 comes another row's last.
    """
    cdef uint32_t *partners = first
    cdef const uint32_t *end = first + most
    cdef const uint32_t *draws
    cdef size_t index, used
    if stream.has_half:
        stream.has_half = not sift_long_rows(&stream.half, 1, &along, &partners, end)
    # Stopping where a buffer ends saves mispredicted branches.
    while partners < end and partners - first < MOST_PARTNERS - 2 * BUFFER_WORDS:
        index = ready_index(stream)
        draws = <const uint32_t *>(stream.buffer + index)
        if along.length <= SHORT_ROW:
            used = sift_short_rows(draws, 2 * (BUFFER_WORDS - index), &along, &partners, end)
        else:
            used = sift_long_rows(draws, 2 * (BUFFER_WORDS - index), &along, &partners, end)
        stream.index, stream.has_half = index + (used + 1) // 2, used % 2
        stream.half = draws[(used - 1) | 1]
    return partners - first


cdef inline void swap_piece(char *x, char *y, size_t size) noexcept nogil:
    cdef char first[16]
    cdef char second[16]
    memcpy(first, x, size)
    memcpy(second, y, size)
    memcpy(x, second, size)
    memcpy(y, first, size)


cdef inline void swap(char *x, char *y, size_t size) noexcept nogil:
    cdef size_t done = 0
    while size - done >= 32:
        swap_piece(x + done, y + done, 16)
        swap_piece(x + done + 16, y + done + 16, 16)
        done += 32
    if size & 16:
        swap_piece(x + done, y + done, 16)
        done += 16
    if size & 8:
        swap_piece(x + done, y + done, 8)
        done += 8
    if size & 4:
        swap_piece(x + done, y + done, 4)
        done += 4
    if size & 2:
        swap_piece(x + done, y + done, 2)
        done += 2
    if size & 1:
        swap_piece(x + done, y + done, 1)


cdef inline void swap_as(
    char *row, Axis along, size_t size, const uint32_t *partners, size_t count, Axis across
) noexcept nogil:
    cdef char *x = row + <Py_ssize_t>along.at * along.stride
    cdef char *y
    cdef Py_ssize_t i, k
    if across.length == 1 and size < 1024:  # a small item may as well be swapped with itself
        for i in range(<Py_ssize_t>count):
            swap(x - i * along.stride, row + <Py_ssize_t>partners[i] * along.stride, size)
        return
    for i in range(<Py_ssize_t>count):
        y = row + <Py_ssize_t>partners[i] * along.stride
        for k in range(<Py_ssize_t>across.length if x != y else 0):
            swap(x + k * across.stride, y + k * across.stride, size)
        x -= along.stride


cdef inline void swap_partners(
    char *row, Axis along, size_t size, const uint32_t *partners, size_t count, Axis across
) noexcept nogil:
    """Make the swaps in each row `across`. The commonest sizes get a copy of the loops."""
    if size == 8:
        swap_as(row, along, 8, partners, count, across)
    elif size == 4:
        swap_as(row, along, 4, partners, count, across)
    elif size == 2:
        swap_as(row, along, 2, partners, count, across)
    elif size == 1:
        swap_as(row, along, 1, partners, count, across)
    else:
        swap_as(row, along, size, partners, count, across)


cdef inline void move_on(Shuffle *shuffle, size_t rows) noexcept nogil:
    """Move by rows of the last axis, at most to its end. After the last row comes the first."""
    cdef Axis *axis = &shuffle.across[shuffle.axes]
    while axis != shuffle.across:
        axis -= 1
        if axis.at + rows < axis.length:
            axis.at += rows
            shuffle.row += <Py_ssize_t>rows * axis.stride
            return
        shuffle.row -= <Py_ssize_t>axis.at * axis.stride
        axis.at, rows = 0, 1


cdef inline size_t draw_block(
    Stream *stream, Job *job, Shuffle *shuffle, size_t wanted
) noexcept nogil:
    cdef size_t count = min(wanted, <size_t>MOST_PARTNERS)
    if job.length > MOST_MOVES // MOST_PARTNERS:
        count = min(count, MOST_MOVES // job.length + 1)
    return draw_partners(stream, shuffle.along, <uint32_t *>job.scratch.words, count)


cdef inline size_t alike_block(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    cdef Shuffle *shuffle = <Shuffle *>job.settings
    cdef const uint32_t *partners = <uint32_t *>job.scratch.words
    cdef size_t count = draw_block(stream, job, shuffle, wanted), done = 0
    cdef const Axis *inner = &shuffle.across[max(shuffle.axes - 1, 0)]
    # The inner loop crosses the rows, if it would otherwise be short or take longer steps.
    cdef bint tiled = shuffle.axes and (
        count < 16 or llabs(inner.stride) < llabs(shuffle.along.stride)
    )
    cdef Axis tile = Axis(1, inner.stride if tiled else 0, 0)
    while done < shuffle.rows:
        if tiled:
            tile.length = min(inner.length - inner.at, <size_t>TILE_ROWS)
        swap_partners(shuffle.row, shuffle.along, shuffle.item_size, partners, count, tile)
        move_on(shuffle, tile.length)
        done += tile.length
    shuffle.along.at -= count
    return count


cdef inline void swap_apart_as(
    Shuffle *shuffle, size_t size, const uint32_t *partners, size_t count
) noexcept nogil:
    cdef Axis along = shuffle.along
    cdef size_t now
    while count:
        now = min(count, along.at)
        swap_as(shuffle.row, along, size, partners, now, Axis(1, 0, 0))
        partners += now
        count -= now
        along.at -= now
        if not along.at:
            along.at = along.length - 1
            move_on(shuffle, 1)
    shuffle.along.at = along.at


cdef inline size_t apart_block(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    cdef Shuffle *shuffle = <Shuffle *>job.settings
    cdef const uint32_t *partners = <uint32_t *>job.scratch.words
    cdef size_t count = draw_block(stream, job, shuffle, wanted)
    if shuffle.item_size == 8:
        swap_apart_as(shuffle, 8, partners, count)
    elif shuffle.item_size == 4:
        swap_apart_as(shuffle, 4, partners, count)
    else:
        swap_apart_as(shuffle, shuffle.item_size, partners, count)
    return count


cdef inline void start_shuffle(
    Shuffle *shuffle, char *data, size_t item_size, size_t length, Py_ssize_t stride
) noexcept nogil:
    """Describe one row. `add_axis` makes more."""
    shuffle.row, shuffle.item_size, shuffle.rows, shuffle.axes = data, item_size, 1, 0
    shuffle.along = Axis(length, stride, length - 1)


cdef inline void add_axis(Shuffle *shuffle, size_t length, Py_ssize_t stride) noexcept nogil:
    """Add an axis that changes faster than those so far."""
    cdef Axis *outer = &shuffle.across[max(shuffle.axes - 1, 0)]
    shuffle.rows *= length
    if shuffle.axes and outer.stride == <Py_ssize_t>length * stride:
        outer[0] = Axis(outer.length * length, stride, 0)
    elif length > 1:
        shuffle.across[shuffle.axes] = Axis(length, stride, 0)
        shuffle.axes += 1


cdef inline Job alike_job(Shuffle *shuffle) noexcept nogil:
    """One shuffle for all rows, in `length - 1` swaps. The job uses `shuffle` up."""
    cdef const Axis *inner = &shuffle.across[max(shuffle.axes - 1, 0)]
    if shuffle.axes and inner.stride == <Py_ssize_t>shuffle.item_size:  # one longer item
        shuffle.item_size *= inner.length
        shuffle.rows //= inner.length
        shuffle.axes -= 1
    cdef Job job = plain_job(alike_block, shuffle, 0, 0)
    job.length = shuffle.rows * (1 + shuffle.item_size // 64)
    return job


cdef inline Job apart_job(Shuffle *shuffle) noexcept nogil:
    """A shuffle for each row, in `rows * (length - 1)` swaps. The job uses `shuffle` up."""
    cdef Job job = plain_job(apart_block, shuffle, 0, 0)
    job.length = 1 + shuffle.item_size // 64
    return job
