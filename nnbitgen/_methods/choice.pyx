"""`choice`: evenly or by weight, and with or without replacement."""

import numpy as np

cimport numpy as cnp
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport UINT32_MAX, int64_t, uint32_t
from libc.string cimport memcpy

from nnbitgen._stream.backend cimport Range
from nnbitgen._methods.integers cimport filled, job_for, next_below
from nnbitgen._stream.buffer cimport Stream
from nnbitgen._methods.weights cimport Weights, checked_weights
from nnbitgen._stream.bits cimport highest_bit

from nnbitgen._methods.arrays cimport new_array
from nnbitgen._methods.engine cimport WORTH_RELEASING_GIL
from nnbitgen._samplers.job cimport Job, plain_job, read_halves
from nnbitgen._stream.lock cimport hold, let_go

cnp.import_array()

cdef enum:
    BLOCK = 1024  # the most draws taken at once: they stay in the L1 cache

NUMPYS = object()  # in place of a result, since a chosen item may be None

# Picks items a block at a time, so that no array of indices is made.
cdef struct Gather:
    const Job *indices
    const char *items
    Py_ssize_t stride
    size_t item_size


cdef inline void copy_items(
    Gather gather, size_t size, const int64_t *indices, size_t count, char *out
) noexcept nogil:
    cdef size_t i
    for i in range(count):
        memcpy(out + i * size, gather.items + indices[i] * gather.stride, size)


cdef size_t gathered(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    cdef Gather gather = (<const Gather *>job.settings)[0]
    cdef int64_t indices[BLOCK]
    cdef Job inner = gather.indices[0]
    inner.scratch = job.scratch
    cdef size_t count = inner.block(
        stream, &inner, indices, min(wanted, <size_t>BLOCK)
    )
    if gather.item_size == 8:
        copy_items(gather, 8, indices, count, <char *>out)
    elif gather.item_size == 4:
        copy_items(gather, 4, indices, count, <char *>out)
    else:
        copy_items(gather, gather.item_size, indices, count, <char *>out)
    return count


ctypedef fused Index:
    uint32_t
    int64_t


cdef void shuffle_end(Stream *stream, Index *items, size_t length, size_t count) noexcept nogil:
    """Fisher-Yates, stopped once the last `count` items are settled."""
    cdef uint32_t partners[BLOCK]
    cdef size_t i, now
    while count:
        now = min(count, <size_t>BLOCK)
        for i in range(now):
            partners[i] = next_below(stream, <uint32_t>(length - i))
        for i in range(now):
            length -= 1
            items[length], items[partners[i]] = items[partners[i]], items[length]
        count -= now


cdef inline bint add_new(uint32_t *table, int bits, uint32_t value) noexcept nogil:
    """Add to an open-addressed set whose empty cells are 0. Return whether the value was new."""
    cdef size_t cell = value * 0x9E3779B97F4A7C15ULL >> (64 - bits)
    while table[cell]:
        if table[cell] == value + 1:
            return False
        cell = (cell + 1) & ((1ULL << bits) - 1)
    table[cell] = value + 1
    return True


cdef object choose_distinct(Engine engine, size_t population, cnp.ndarray indices, bint shuffle):
    cdef size_t i, count = cnp.PyArray_SIZE(indices)
    cdef int64_t *chosen = <int64_t *>cnp.PyArray_DATA(indices)
    cdef uint32_t value, newest
    cdef uint32_t *table
    if count > population:
        return None
    # NumPy's rule for which algorithm to use: the values depend on it.
    if population > 10000 and count > population // (50 if shuffle else 20):
        everyone = np.arange(population, dtype=np.uint32)
        table = <uint32_t *>cnp.PyArray_DATA(everyone)
        hold(engine.lock)
        with nogil:
            shuffle_end(engine.stream, table, population, count)
            for i in range(count):
                chosen[i] = table[population - count + i]
        let_go(engine.lock)
        return indices

    # Floyd's algorithm (Bentley and Floyd, 1987).
    cdef int bits = highest_bit(count + count // 5) + 2
    table_array = np.zeros(1ULL << bits, np.uint32)
    table = <uint32_t *>cnp.PyArray_DATA(table_array)
    hold(engine.lock)
    with nogil:
        for i in range(count):
            newest = <uint32_t>(population - count + i)
            value = next_below(engine.stream, newest + 1)
            if not add_new(table, bits, value):
                value = newest
                add_new(table, bits, value)
            chosen[i] = value
        if shuffle:
            shuffle_end(engine.stream, chosen, count, count)
    let_go(engine.lock)
    return indices


cdef object choose_distinct_weighted(Engine engine, size_t population, cnp.ndarray indices, p):
    """Draw as many as are missing, drop repeats, take their weight from those found, and repeat."""
    cdef size_t i, found = 0, count = cnp.PyArray_SIZE(indices)
    cdef Weights weights = checked_weights(p, population, True)
    if weights is None or <size_t>np.count_nonzero(weights.weights) < count:
        return None
    cdef double *left = <double *>cnp.PyArray_DATA(weights.weights)
    cdef int64_t *chosen = <int64_t *>cnp.PyArray_DATA(indices)
    cdef Job job
    while True:
        job = weights.job(count - found)
        engine.run(&job, chosen + found, count - found)
        for i in range(found, count):
            chosen[found] = chosen[i]
            found += left[chosen[i]] != 0
            left[chosen[i]] = 0
        if found == count:
            return indices
        PyErr_CheckSignals()
        weights.accumulate()


cdef object choose_replacing(Engine engine, size_t population, result, p, cnp.ndarray items):
    """Fill `result` with indices, or with `items` if those are given."""
    cdef Range bounds = Range(0, population - 1, 0, 0, sizeof(int64_t))
    cdef Job indices = job_for(&bounds, False)
    if p is not None:
        weights = checked_weights(p, population, False)
        if weights is None:
            return None
        indices = weights.job(cnp.PyArray_SIZE(result))
    if items is None:
        return filled(engine, &indices, result)
    cdef Gather gather = Gather(
        &indices, cnp.PyArray_BYTES(items), cnp.PyArray_STRIDE(items, 0), items.itemsize
    )
    cdef Job job = plain_job(gathered, &gather, gather.item_size, indices.item_bits)
    return filled(engine, &job, result)


cdef object choose(Engine engine, a, size, replace, p, axis, shuffle):
    """Return the choice from an int or an array, or NUMPYS if it is NumPy's to make."""
    cdef bint from_array = cnp.PyArray_CheckExact(a)
    if (
        not (type(replace) is type(shuffle) is bool and type(axis) is int)
        or not (size is None or type(size) is int or (type(size) is tuple and len(size)))
        or not (-a.ndim <= axis < a.ndim if from_array else type(a) is int)
    ):
        return NUMPYS
    length = a.shape[axis] if from_array else a
    if not 1 < length <= UINT32_MAX:
        return NUMPYS
    cdef size_t population = length
    cdef bint plain_items = (
        from_array
        and cnp.PyArray_NDIM(a) == 1
        and cnp.PyArray_ISNUMBER(a)
        and cnp.PyArray_ISNOTSWAPPED(a)
        and a.dtype.metadata is None
    )
    cdef bint gathers = plain_items and replace and size is not None

    if size is None and replace and p is None:
        hold(engine.lock)
        index = next_below(engine.stream, <uint32_t>population)
        let_go(engine.lock)
        result = index
    else:
        type_number = cnp.PyArray_TYPE(a) if gathers else cnp.NPY_INT64
        result = new_array(1 if size is None else size, type_number)
        if result is None or cnp.PyArray_SIZE(result) == 0:
            return NUMPYS
        if replace:
            result = choose_replacing(engine, population, result, p, a if gathers else None)
        elif p is not None:
            result = choose_distinct_weighted(engine, population, result, p)
        else:
            result = choose_distinct(engine, population, result, shuffle)
        if result is None:
            return NUMPYS
        if size is None:
            result = result.item()
    if gathers or not from_array:
        return result
    return a[result] if plain_items else a.take(result, axis)
