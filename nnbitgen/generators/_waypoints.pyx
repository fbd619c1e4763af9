"""Generators that know their cycle by its waypoints: the network's state at regular ticks.

A tick must wait for the tick before it, but the legs between waypoints need not wait for each
other. So a kernel runs a block of legs side by side, and words are read from that block. The
waypoints cover half of the cycle: the other half must show the complement.
"""

from cpython.bytearray cimport PyByteArray_AS_STRING
from libc.stdint cimport UINT64_MAX
from libc.stdlib cimport free, malloc
from libc.string cimport memset

from nnbitgen.generators._positioned cimport xor_bits
from nnbitgen._stream.buffer cimport BUFFER_WORDS

WAYPOINT_SPACING = LEG_TICKS


cdef struct Walker:
    uint64_t position
    Route *route


cdef void fill(void *state, uint64_t *out, size_t count) noexcept nogil:
    cdef Walker *walker = <Walker *>state
    cdef Route *route = walker.route
    cdef uint64_t position = walker.position, tick, leg, left
    cdef size_t now
    while count:
        tick = position % route.covered
        leg = tick // LEG_TICKS
        if route.block != leg // route.legs:
            route.block = leg // route.legs
            route.run(route.waypoints + leg // route.legs * route.legs, route.words)
        left = min(LEG_TICKS - tick % LEG_TICKS, route.covered - tick)
        now = <size_t>min(<uint64_t>count, (left + 63) // 64)
        memset(out, 0 if position < route.covered else 0xFF, now * sizeof(uint64_t))
        xor_bits(out, route.words + leg % route.legs * LEG_WORDS, tick % LEG_TICKS, now)
        position = (position + 64 * now) % route.ticks
        out += now
        count -= now
    walker.position = position


cdef class WaypointBitGenerator(CyclicBitGenerator):
    """Abstract base of the bit generators that run from stored waypoints."""

    def __dealloc__(self):
        free(self.route.words)

    cdef int _follow(self, cycle, waypoints, RunLegs run, uint64_t legs) except -1:
        cdef const uint64_t[::1] states = waypoints
        cdef uint64_t covered = cycle.ticks // 2
        if states.shape[0] // legs * legs * LEG_TICKS < covered:
            raise RuntimeError("the stored waypoints do not cover the cycle: reinstall nnbitgen")
        cdef uint64_t *words = <uint64_t *>malloc(legs * LEG_WORDS * sizeof(uint64_t))
        if words == NULL:
            raise MemoryError
        self.route = Route(run, legs, &states[0], cycle.ticks, covered, UINT64_MAX, words)
        self.waypoints = waypoints
        self._cycle = cycle
        return self._attach(fill, sizeof(Walker), BUFFER_WORDS)

    cdef int _adopt(self, bytearray state, seed_seq, half) except -1:
        # A state that comes from another generator points to that one's route.
        (<Walker *>PyByteArray_AS_STRING(state)).route = &self.route
        return CyclicBitGenerator._adopt(self, state, seed_seq, half)

    cdef int _place(self, void *state, position) except -1:
        (<Walker *>state).position = position
        return 0

    cdef object _position(self, const void *state):
        return (<const Walker *>state).position
