"""Fisher-Yates shuffles. A block of partners is drawn first and swapped after, so that no branch
depends on a draw and the processor can overlap the swaps' cache misses."""

cimport cython
cimport numpy as cnp
from libc.stdint cimport UINT32_MAX, uint32_t, uint64_t
from libc.string cimport memcpy

from nnbitgen._stream.buffer cimport Stream
from nnbitgen._stream.bits cimport highest_bit

from nnbitgen._methods.arrays cimport new_array
from nnbitgen._methods.engine cimport WORTH_RELEASING_GIL
from nnbitgen._samplers.job cimport Job, plain_job, read_halves
from nnbitgen._stream.lock cimport hold, let_go

cnp.import_array()

cdef enum:
    BLOCK = 1024  # the most draws taken at once: they stay in the L1 cache

# `rows` sequences of `length` items.
cdef struct Layout:
    char *data
    size_t length
    Py_ssize_t stride
    size_t item_size
    size_t rows
    Py_ssize_t row_stride


cdef size_t draw_partners(Stream *stream, size_t last, uint32_t *partners) noexcept nogil:
    """Draw partners for some of the items from `last` > 0 down, and return for how many."""
    cdef uint64_t scratch[(BLOCK >> 1) + 2]
    # Each item takes at least one draw, so these are never too many.
    cdef size_t count = min(last, <size_t>BLOCK), i = 0, top = last
    cdef uint32_t *draws = read_halves(stream, &scratch[1], count)
    cdef size_t mask, partner, stop
    while i < count:
        # The mask holds until the item's index drops to half of it, one step a draw at most.
        mask = (2ULL << highest_bit(last)) - 1
        stop = min(count, i + last - mask // 2)
        while i < stop:
            partner = draws[i] & mask
            partners[top - last] = <uint32_t>partner
            last -= partner <= last
            i += 1
    return top - last


cdef inline void swap(char *x, char *y, size_t size) noexcept nogil:
    cdef char first[64]
    cdef char second[64]
    memcpy(first, x, size)
    memcpy(second, y, size)
    memcpy(x, second, size)
    memcpy(y, first, size)


cdef inline void swap_items(
    char *data, Py_ssize_t stride, size_t size, size_t last, const uint32_t *partners, size_t count
) noexcept nogil:
    cdef size_t i, done
    cdef char *x = data + <Py_ssize_t>last * stride
    cdef char *y
    for i in range(count):
        y = data + <Py_ssize_t>partners[i] * stride
        done = 0
        while size - done >= 64:
            swap(x + done, y + done, 64)
            done += 64
        while size - done >= 8:
            swap(x + done, y + done, 8)
            done += 8
        if size - done >= 4:
            swap(x + done, y + done, 4)
            done += 4
        while done < size:
            swap(x + done, y + done, 1)
            done += 1
        x -= stride


cdef void shuffle_rows_alike(Stream *stream, Layout layout) noexcept nogil:
    cdef uint32_t partners[BLOCK]
    cdef size_t row, count, last = layout.length - 1
    cdef char *data
    while last:
        count = draw_partners(stream, last, partners)
        for row in range(layout.rows):
            data = layout.data + <Py_ssize_t>row * layout.row_stride
            # The commonest sizes get a copy of the loop in which a swap is four moves.
            if layout.item_size == 8:
                swap_items(data, layout.stride, 8, last, partners, count)
            elif layout.item_size == 4:
                swap_items(data, layout.stride, 4, last, partners, count)
            else:
                swap_items(data, layout.stride, layout.item_size, last, partners, count)
        last -= count


@cython.boundscheck(True)
cdef int shuffle_list(Engine engine, list items) except -1:
    cdef uint32_t partners[BLOCK]
    cdef Py_ssize_t i, count, last = len(items) - 1
    hold(engine.lock)
    try:
        while last > 0:
            count = draw_partners(engine.stream, last, partners)
            for i in range(count):
                items[last], items[partners[i]] = items[partners[i]], items[last]
                last -= 1
    finally:
        let_go(engine.lock)
    return 0


cdef int checked_axis(cnp.ndarray array, axis) except -2:
    """Return `axis` counted from the front, or -1 unless shuffling along it is plainly valid."""
    cdef int ndim = cnp.PyArray_NDIM(array)
    if type(axis) is not int or not -ndim <= axis < ndim or cnp.PyArray_NBYTES(array) == 0:
        return -1
    cdef int index = axis % <object>ndim
    return index if <size_t>cnp.PyArray_DIM(array, index) <= UINT32_MAX else -1


cdef bint shuffle_in_place(Engine engine, x, axis) except -1:
    """Return False, having done nothing, if this is NumPy's to shuffle."""
    if type(x) is list and type(axis) is int and axis == 0 and len(x) <= UINT32_MAX:
        shuffle_list(engine, x)
        return True
    if not cnp.PyArray_CheckExact(x) or not cnp.PyArray_ISWRITEABLE(x):
        return False
    cdef cnp.ndarray array = x
    cdef int index = checked_axis(array, axis)
    if index < 0:
        return False
    cdef Layout layout = Layout(
        cnp.PyArray_BYTES(array), cnp.PyArray_DIM(array, index), cnp.PyArray_STRIDE(array, index),
        cnp.PyArray_ITEMSIZE(array), 1, 0,
    )
    if layout.length == 1:
        return True
    if cnp.PyArray_ISONESEGMENT(array):
        # All that lies inside the axis is one item; all that lies outside it, more rows.
        layout.item_size = layout.stride
        layout.row_stride = layout.length * layout.item_size
        layout.rows = cnp.PyArray_NBYTES(array) // layout.row_stride
    elif cnp.PyArray_NDIM(array) > 1 or <size_t>abs(layout.stride) < layout.item_size:
        return False

    # Another thread must not see an object's pointer halfway through a swap.
    cdef bint keep_gil = cnp.PyArray_SIZE(array) < WORTH_RELEASING_GIL or x.dtype.hasobject
    hold(engine.lock)
    if keep_gil:
        shuffle_rows_alike(engine.stream, layout)
    else:
        with nogil:
            shuffle_rows_alike(engine.stream, layout)
    let_go(engine.lock)
    return True


cdef object permuted_copy(Engine engine, x, axis):
    """Return a copy with each slice along `axis` shuffled on its own, or None to leave it."""
    if not cnp.PyArray_CheckExact(x):
        return None
    cdef int index = checked_axis(x, axis)
    if index < 0:
        return None
    cdef cnp.ndarray array = cnp.PyArray_NewCopy(x, cnp.NPY_KEEPORDER)
    cdef Layout layout = Layout(
        NULL, cnp.PyArray_DIM(array, index), cnp.PyArray_STRIDE(array, index),
        cnp.PyArray_ITEMSIZE(array), 1, 0,
    )
    cdef cnp.flatiter slices = cnp.PyArray_IterAllButAxis(array, &index)
    hold(engine.lock)
    with nogil:  # no other thread has the copy
        while cnp.PyArray_ITER_NOTDONE(slices):
            layout.data = <char *>cnp.PyArray_ITER_DATA(slices)
            shuffle_rows_alike(engine.stream, layout)
            cnp.PyArray_ITER_NEXT(slices)
    let_go(engine.lock)
    return array
