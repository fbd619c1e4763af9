from libc.stdint cimport uint64_t

from nnbitgen.generators._positioned cimport CyclicBitGenerator


cdef enum:
    LEG_TICKS = 1 << 15  # from one waypoint to the next
    # A leg's bits, and one word of the next leg's, so that a word may start at any of its ticks.
    LEG_WORDS = LEG_TICKS // 64 + 1

# A kernel: writes LEG_WORDS words from each of several waypoints, one leg after another.
ctypedef void (*RunLegs)(const uint64_t *waypoints, uint64_t *words) noexcept nogil

cdef struct Route:
    RunLegs run
    uint64_t legs  # that one call of `run` makes: a block
    const uint64_t *waypoints
    uint64_t ticks  # of the cycle
    uint64_t covered  # by the waypoints: half of those


cdef class WaypointBitGenerator(CyclicBitGenerator):
    cdef Route route
    cdef object waypoints

    # For a subclass's __cinit__ to call.
    cdef int _follow(self, cycle, waypoints, RunLegs run, uint64_t legs) except -1
