# Indices drawn by weight: the first whose running share of the total exceeds a uniform value.

from libc.math cimport NAN
from libc.stdint cimport int64_t, uint32_t, uint64_t

from nnbitgen._samplers.job cimport Job, plain_job
from nnbitgen._stream.bits cimport highest_bit
from nnbitgen._stream.buffer cimport Stream, read_words, unit_double


cdef enum:
    MOST_LOOKUPS = 1024  # in a block: they stay in the L1 cache

# The caller provides the arrays, of fewer than 2^32 items.
cdef struct Weights:
    size_t count
    double *shares
    # Chen and Asau's guide table (1974): a word's top bits say where to start the search.
    uint32_t *starts  # of `guide_cells`
    int bits
    # Only without replacement:
    double *left  # the weights, which become 0 as their indices are drawn
    size_t missing
    size_t left_in_round


cdef inline size_t guide_cells(size_t count, size_t samples) noexcept nogil:
    # No more than the samples, so that building the table never costs more than it saves.
    return 1ULL << highest_bit(min(samples, 2 * count + 4096))


cdef inline double accumulate(Weights *weights, const double *values) noexcept nogil:
    """Set the shares from `values`, which may be they. Return the total; NaN if one is negative."""
    cdef double *shares = weights.shares
    cdef double total = 0
    cdef size_t i, count = weights.count
    for i in range(count):
        if values[i] < 0:
            return NAN
        total += values[i]
        shares[i] = total
    for i in range(count):
        shares[i] /= total
    return total


cdef inline size_t index_for(const Weights *weights, double unit) noexcept nogil:
    """A search that needs no guide, and has no branch to mispredict."""
    cdef size_t index = 0, count = weights.count
    while count > 1:
        index += count // 2 if weights.shares[index + count // 2 - 1] <= unit else 0
        count -= count // 2
    return index


cdef inline void build_guide(Weights *weights, size_t samples) noexcept nogil:
    cdef size_t cell, index = 0, cells = guide_cells(weights.count, samples)
    cdef double width = 1.0 / cells
    weights.bits = highest_bit(cells)
    for cell in range(cells):
        while weights.shares[index] <= <int64_t>cell * width:
            index += 1
        weights.starts[cell] = <uint32_t>index


cdef inline size_t weighted_block(
    Stream *stream, Job *job, void *out, size_t wanted
) noexcept nogil:
    cdef Weights weights = (<const Weights *>job.settings)[0]
    cdef uint64_t *words = job.scratch.words
    cdef size_t i, index, count = min(wanted, <size_t>MOST_LOOKUPS)
    cdef double unit
    read_words(stream, words, count)
    for i in range(count):
        unit = unit_double(words[i])
        index = weights.starts[words[i] >> 1 >> (63 - weights.bits)]
        index += weights.shares[index] <= unit  # the usual one step, without a branch
        while weights.shares[index] <= unit:
            index += 1
        (<int64_t *>out)[i] = index
    return count


cdef inline Job weighted_job(Weights *weights, size_t samples) noexcept nogil:
    """int64 indices with replacement, once `accumulate` has given a positive, finite total."""
    build_guide(weights, samples)
    return plain_job(weighted_block, weights, sizeof(int64_t), 64)


cdef inline size_t distinct_weighted_block(
    Stream *stream, Job *job, void *out, size_t wanted
) noexcept nogil:
    """A round draws as many as are missing and drops repeats. The next is without those found."""
    cdef Weights *weights = <Weights *>job.settings
    cdef int64_t *chosen = <int64_t *>out
    cdef size_t i, found = 0
    if not weights.left_in_round:
        accumulate(weights, weights.left)
        build_guide(weights, weights.missing)
        weights.left_in_round = weights.missing
    cdef size_t count = weighted_block(stream, job, out, min(wanted, weights.left_in_round))
    for i in range(count):
        chosen[found] = chosen[i]
        found += weights.left[chosen[i]] != 0
        weights.left[chosen[i]] = 0
    weights.left_in_round -= count
    weights.missing -= found
    return found


cdef inline Job distinct_weighted_job(Weights *weights, size_t samples) noexcept nogil:
    """As `weighted_job`, without replacement. At least `samples` of `left` must be positive."""
    build_guide(weights, samples)
    weights.missing = weights.left_in_round = samples
    cdef Job job = plain_job(distinct_weighted_block, weights, sizeof(int64_t), 0)
    job.length = 1 + weights.count // 16  # the cost of a round
    return job
