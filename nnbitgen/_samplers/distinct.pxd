# Distinct indices, evenly, as Generator.choice draws them: few by Floyd's algorithm (Bentley and
# Floyd, 1987) and then perhaps shuffled, and many as the end of a Fisher-Yates shuffle.

from libc.stdint cimport UINT32_MAX, int64_t, uint32_t, uint64_t

from nnbitgen._samplers.bounded cimport next_up_to
from nnbitgen._samplers.job cimport Job, plain_job
from nnbitgen._stream.bits cimport highest_bit
from nnbitgen._stream.buffer cimport Stream


cdef enum:
    MOST_STEPS = 1024  # in a block: the draws stay in the L1 cache

# What the memory holds.
cdef enum Record:
    BITMAP  # of the indices chosen
    NARROW_SET  # of them, each plus 1, by open addressing
    WIDE_SET
    EVERYONE  # the shuffled population, each xor-ed with its place: so zeros are in order

cdef struct Distinct:
    uint64_t population
    size_t count
    size_t steps  # the job's items; it writes to `chosen`, and has no other output
    size_t done
    Record record
    int bits  # of a set's number of cells
    size_t memory_words
    uint64_t *memory  # for the caller to provide, zeroed
    int64_t *chosen  # likewise, of `count` items


cdef inline bint plan_distinct(
    Distinct *plan, uint64_t population, size_t count, bint shuffle
) noexcept nogil:
    """For 0 < count <= population < 2^63. Return False if it would shuffle over 2^32 items."""
    plan.population, plan.count, plan.steps, plan.done = population, count, count, 0
    # NumPy's rule for which algorithm to use: the values depend on it.
    if population > 10000 and count > population // (50 if shuffle else 20):
        plan.record, plan.memory_words = EVERYONE, population // 2 + 1
        return population <= UINT32_MAX
    plan.steps += count - 1 if shuffle else 0
    plan.bits = highest_bit(count + count // 5) + 1
    plan.memory_words = 1ULL << plan.bits
    if population // 64 < plan.memory_words:
        plan.record, plan.memory_words = BITMAP, population // 64 + 1
    elif population <= UINT32_MAX:
        plan.record, plan.bits = NARROW_SET, plan.bits + 1
    else:
        plan.record = WIDE_SET
    return True


cdef inline bint add_new(const Distinct *plan, uint64_t index) noexcept nogil:
    """Note that an index is chosen, and return whether it was not yet."""
    cdef uint64_t found, cell
    if plan.record == BITMAP:
        found = plan.memory[index // 64]
        plan.memory[index // 64] = found | 1ULL << index % 64
        return not found >> index % 64 & 1
    cell = index * 0x9E3779B97F4A7C15ULL >> (64 - plan.bits)
    while True:
        found = plan.memory[cell] if plan.record == WIDE_SET else (<uint32_t *>plan.memory)[cell]
        if found == index + 1:
            return False
        if not found:
            break
        cell = (cell + 1) & ((1ULL << plan.bits) - 1)
    if plan.record == WIDE_SET:
        plan.memory[cell] = index + 1
    else:
        (<uint32_t *>plan.memory)[cell] = <uint32_t>(index + 1)
    return True


cdef inline void floyd_steps(
    Stream *stream, Distinct plan, uint64_t *draws, size_t count
) noexcept nogil:
    cdef uint64_t first = plan.population - plan.count + plan.done
    cdef size_t i
    for i in range(count):
        draws[i] = next_up_to(stream, first + i, False)
    for i in range(count):
        if not add_new(&plan, draws[i]):
            draws[i] = first + i
            add_new(&plan, draws[i])
        plan.chosen[plan.done + i] = draws[i]


cdef inline void shuffle_steps(
    Stream *stream, Distinct plan, uint64_t *partners, size_t count
) noexcept nogil:
    cdef uint32_t *everyone = <uint32_t *>plan.memory
    cdef size_t i, left = plan.steps - plan.done
    cdef uint64_t other, last = plan.population - 1 - plan.done if plan.record == EVERYONE else left
    for i in range(count):
        partners[i] = next_up_to(stream, last - i, False)
    for i in range(count):
        other = partners[i]
        if plan.record == EVERYONE:
            plan.chosen[left - 1 - i] = everyone[other] ^ other
            everyone[other] = <uint32_t>(everyone[last] ^ last ^ other)
        else:
            plan.chosen[last], plan.chosen[other] = plan.chosen[other], plan.chosen[last]
        last -= 1


cdef inline size_t distinct_block(
    Stream *stream, Job *job, void *out, size_t wanted
) noexcept nogil:
    cdef Distinct *plan = <Distinct *>job.settings
    cdef size_t count = min(wanted, <size_t>MOST_STEPS)
    if plan.record != EVERYONE and plan.done < plan.count:
        count = min(count, plan.count - plan.done)
        floyd_steps(stream, plan[0], job.scratch.words, count)
    else:
        shuffle_steps(stream, plan[0], job.scratch.words, count)
    plan.done += count
    return count


cdef inline Job distinct_job(Distinct *plan) noexcept nogil:
    return plain_job(distinct_block, plan, 0, 0)
