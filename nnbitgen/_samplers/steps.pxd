# A table for a count that is a rising function of one word: inversion, with a guide table
# (Chen and Asau, 1974).

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from nnbitgen._samplers.job cimport Job
from nnbitgen._samplers.patterns cimport by_definition
from nnbitgen._stream.backend cimport MOST_INVERSION_STEPS
from nnbitgen._stream.bits cimport highest_bit, unlikely
from nnbitgen._stream.buffer cimport BUFFER_WORDS, Stream, ready_index


cdef enum:
    WORTH_STEPS = 24  # values
    MOST_BITS = 13
    MIXED = 255

# In units of 2^-32, count k is surely the result from edges[k] + 2 to edges[k + 1] - 2. That is a
# margin of 2e-10: the sums must err by less, and NumPy must not give up below the last edge.
cdef struct Steps:
    uint8_t guide[256]
    uint32_t edges[MOST_INVERSION_STEPS + 4]

cdef struct StepTables:
    Steps steps
    int64_t results[MOST_INVERSION_STEPS + 1]
    uint8_t counts[1 << MOST_BITS]


cdef inline void build_steps(
    Steps *steps, double first, double top, double constant, const double *reciprocals
) noexcept nogil:
    """The probability of k is that of k - 1, times top / k + constant."""
    cdef double term = first, total = 0
    cdef size_t count = 0, cell = 0, stop
    cdef int64_t edge = 0
    steps.edges[0] = 0
    while edge < 0xFFFFFFF0LL and count < MOST_INVERSION_STEPS:
        total += term
        edge = min(max(<int64_t>(total * 2.0**32), edge, 1), 0xFFFFFFF0LL)
        steps.edges[count + 1] = <uint32_t>edge
        stop = (edge + 0xFFFFFF) >> 24
        if stop > cell:
            memset(steps.guide + cell, <int>count, stop - cell)
            cell = stop
        count += 1
        term *= top * reciprocals[count] + constant
    memset(steps.guide + cell, <int>count, 256 - cell)
    steps.edges[count + 1] = steps.edges[count + 2] = 0  # which ends a search, in doubt


cdef inline int64_t search_steps(const Steps *steps, int64_t height) noexcept nogil:
    cdef size_t count = steps.guide[height >> 24]
    while steps.edges[count + 1] and height >= steps.edges[count + 1]:
        count += 1
    if height - 2 >= steps.edges[count] and height + 2 < steps.edges[count + 1]:
        return count
    return -1


cdef inline int64_t step_of(const Steps *steps, uint64_t word) noexcept nogil:
    """The count for a word, or -1 if that is in doubt."""
    cdef int64_t height = word >> 32
    cdef size_t count = steps.guide[word >> 56]
    count += height >= steps.edges[count + 1]  # the usual one step, without a branch
    if unlikely((height - 2 - steps.edges[count]) | (steps.edges[count + 1] - height - 3) < 0):
        return search_steps(steps, height)
    return count


cdef inline void build_counts(Steps *steps, uint8_t *counts, int bits) noexcept nogil:
    """For each value of a word's top `bits`, the count; or MIXED, where a step falls."""
    cdef size_t first, stop, count = 0, shift = 32 - bits
    memset(counts, MIXED, 1 << bits)
    while steps.edges[count + 1]:
        first = (steps.edges[count] + 1ULL + (1 << shift)) >> shift if count else 0
        stop = max(steps.edges[count + 1] - 2LL, 0) >> shift
        if stop > first:
            memset(counts + first, <int>count, stop - first)
        count += 1


cdef inline size_t look_up_steps(
    Stream *stream, Job *job, int64_t offset, int64_t sign, int64_t *out, size_t wanted
) noexcept nogil:
    """Draw offset + sign * count, by the steps that start the job's tables."""
    cdef StepTables *table = <StepTables *>job.scratch.tables
    cdef size_t i, index, now, count, done = 0
    cdef int bits = min(highest_bit(job.total) + 3, <int>MOST_BITS)
    cdef const uint64_t *words
    cdef int64_t found
    if not job.tabulated:
        build_counts(&table.steps, table.counts, bits)
        for i in range(<size_t>MOST_INVERSION_STEPS + 1):
            table.results[i] = offset + sign * <int64_t>i
        job.tabulated = True
    while done < wanted:
        index = ready_index(stream)
        words, now = stream.buffer + index, min(BUFFER_WORDS - index, wanted - done)
        for i in range(now):
            count = table.counts[words[i] >> (64 - bits)]
            if unlikely(count == <size_t>MIXED):
                found = step_of(&table.steps, words[i])
                if found < 0:
                    now = i
                    break
                count = found
            out[done + i] = table.results[count]
        stream.index, done = index + now, done + now
        if done < wanted and index + now < BUFFER_WORDS:
            by_definition(stream, job, done, out)
            done += 1
    return wanted
