# How a stream that can come round counts its words. Its kernel's state starts with `Laps`, so the
# count goes wherever the state goes: into checkpoints, and into the copies that threads use.

from libc.stdint cimport UINT64_MAX, uint64_t

from nnbitgen._stream.bits cimport unlikely


cdef enum:
    COLLAPSE_WORDS = 2048  # this many equal words in a row end a lap

cdef struct Laps:
    uint64_t made  # words, since the count began
    uint64_t length  # of a lap; UINT64_MAX while that is unknown, or if it is out of reach
    uint64_t wraps  # whether the words past the lap are the true ones
    uint64_t last  # the lap's latest word
    uint64_t equal  # how many times in a row that came


cdef inline size_t fresh_words(const Laps *laps, size_t count) noexcept nogil:
    """How many of the next `count` words are inside the lap."""
    cdef uint64_t made = laps.made, length = laps.length
    return <size_t>min(<uint64_t>count, length - made if made < length else 0)


cdef inline void count_words(Laps *laps, uint64_t *words, size_t count) noexcept nogil:
    """Count what a kernel has just made, and put stand-ins in the place of words past the lap.

    The error comes when the lock is released, and on a short cycle a sampler might never get
    there. A stand-in is SplitMix64's mix of the true word and its number.
    """
    cdef size_t i, fresh = fresh_words(laps, count)
    cdef uint64_t word
    if unlikely(fresh < count) and not laps.wraps:
        for i in range(fresh, count):
            word = words[i] + (laps.made + i) * 0x9E3779B97F4A7C15ULL
            word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9ULL
            word = (word ^ word >> 27) * 0x94D049BB133111EBULL
            words[i] = word ^ word >> 31
    laps.made += count


cdef inline void watch_for_collapse(Laps *laps, const uint64_t *words, size_t count) noexcept nogil:
    """End the lap at a long run of equal words. This comes before `count_words`."""
    cdef size_t stop, first, done = 0
    cdef uint64_t equal = laps.equal
    count = fresh_words(laps, count)
    while done < count and equal < COLLAPSE_WORDS:
        # No run can get long enough before `stop`, so only the one that ends there matters.
        stop = done + min(count - done, <size_t>(COLLAPSE_WORDS - equal))
        first = stop - 1
        while first > done and words[first - 1] == words[first]:
            first -= 1
        if first > done or words[first] != laps.last:
            equal = 0
        equal += stop - first
        laps.last, laps.equal = words[first], equal
        done = stop
        if equal == COLLAPSE_WORDS:
            laps.length = laps.made + done


cdef inline Laps first_lap(uint64_t length) noexcept nogil:
    return Laps(0, length, False, 0, 0)


cdef inline bint is_known(const Laps *laps) noexcept nogil:
    return laps.length != UINT64_MAX
