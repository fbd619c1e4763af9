# Runs ahead of a generator, to find its network's cycle before the generator comes round.
#
# It keeps up to 16 states, evenly spread since tick 0, and compares each new state with them all.
# So it sees a repeat at most one spacing late, which is an eighth of the ticks so far.

from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from nnbitgen._stream.bits cimport highest_bit, unlikely
from nnbitgen.networks._tick cimport Kernel


cdef enum:
    ANCHORS = 16
    LEAST_SPACING = 16
    SCOUT_SCRATCH = 3  # states

# A scout is a word for its tick, then its state, then the anchors.
cdef inline size_t scout_words(size_t words) noexcept nogil:
    return 1 + (1 + ANCHORS) * words


cdef struct Orbit:
    uint64_t transient
    uint64_t period  # 0 while it is unknown


cdef inline void start_scout(uint64_t *scout, const uint64_t *state, size_t words) noexcept nogil:
    scout[0] = 0
    memcpy(scout + 1, state, words * sizeof(uint64_t))
    memcpy(scout + 1 + words, state, words * sizeof(uint64_t))


cdef inline uint64_t far_enough(uint64_t ticks) noexcept nogil:
    """The tick by which a scout has seen any repeat in the first `ticks`."""
    return ticks + ticks // 7 + LEAST_SPACING + 1


cdef inline uint64_t spacing_at(uint64_t tick) noexcept nogil:
    return max(<uint64_t>LEAST_SPACING, (2ULL << highest_bit(tick | 1)) // ANCHORS)


cdef inline bint same(const uint64_t *a, const uint64_t *b, size_t words) noexcept nogil:
    cdef size_t i
    for i in range(words):
        if a[i] != b[i]:
            return False
    return True


cdef inline Orbit orbit_of(
    Kernel kernel, const uint64_t *anchors, size_t met, uint64_t tick, uint64_t spacing,
    uint64_t *scratch,
) noexcept nogil:
    """The orbit, once the state at `tick` has met anchor number `met`: the first on the cycle."""
    cdef size_t words = kernel.words, size = words * sizeof(uint64_t)
    cdef uint64_t period = tick - met * spacing, transient
    cdef uint64_t *behind = scratch + words
    cdef uint64_t *ahead = scratch + 2 * words
    if met == 0:
        return Orbit(0, period)
    # Two walkers, a period apart, start one spacing back and meet where the cycle begins.
    memcpy(behind, anchors + (met - 1) * words, size)
    memcpy(ahead, anchors + (tick // spacing - 1) * words, size)
    kernel.emit(ahead, scratch, tick % spacing, NULL, 0)
    transient = (met - 1) * spacing
    while transient < met * spacing and not same(behind, ahead, words):
        kernel.emit(behind, scratch, 1, NULL, 0)
        kernel.emit(ahead, scratch, 1, NULL, 0)
        transient += 1
    return Orbit(transient, period)


cdef inline Orbit look_ahead(
    Kernel kernel, uint64_t *scout, uint64_t *scratch, uint64_t ticks
) noexcept nogil:
    """Return the orbit if a state comes twice in the first `ticks`, and maybe if it does later."""
    cdef size_t i, count, words = kernel.words, size = words * sizeof(uint64_t)
    cdef uint64_t tick = scout[0], goal = far_enough(ticks), spacing, stop
    cdef uint64_t *now = scout + 1
    cdef uint64_t *after = scratch
    cdef uint64_t *anchors = scout + 1 + words
    while tick < goal:
        spacing = spacing_at(tick)
        count = tick // spacing + 1
        stop = min(goal, count * spacing)
        while tick < stop:
            kernel.tick(now, after)
            now, after = after, now
            tick += 1
            for i in range(count):
                if unlikely(anchors[i * words] == now[0]) and same(anchors + i * words, now, words):
                    return orbit_of(kernel, anchors, i, tick, spacing, scratch)
        if tick == ANCHORS * spacing:
            for i in range(1, <size_t>ANCHORS // 2):
                memcpy(anchors + i * words, anchors + 2 * i * words, size)
            memcpy(anchors + ANCHORS // 2 * words, now, size)
        elif tick == count * spacing:
            memcpy(anchors + count * words, now, size)
    if now == scratch:
        memcpy(scout + 1, now, size)
    scout[0] = tick
    return Orbit(0, 0)
