"""Generators that know their cycle by its waypoints: the network's state at regular ticks.

A tick must wait for the tick before it, but the legs between waypoints need not wait for each
other. So a kernel runs a block of legs side by side, and words are read from that block. The
waypoints cover half of the cycle: the other half must show the complement.
"""

from nnbitgen.networks._cores import WAYPOINT_SPACING

from libc.string cimport memset

from nnbitgen._stream.laps cimport Laps, count_words
from nnbitgen.generators._positioned cimport ticks_later
from nnbitgen.networks._family_bits cimport xor_bits

assert WAYPOINT_SPACING == LEG_TICKS


# In the stream's room after this: one more than the number of a block, and that block's words.
cdef struct Walker:
    Laps laps
    uint64_t position
    Route route


cdef void skip(void *state, uint64_t count) noexcept nogil:
    cdef Walker *walker = <Walker *>state
    walker.position = ticks_later(walker.position, count, 64, walker.route.ticks)
    walker.laps.made += count


cdef void fill(void *state, uint64_t *out, size_t count) noexcept nogil:
    cdef Walker *walker = <Walker *>state
    cdef const Route *route = &walker.route
    cdef uint64_t *held = <uint64_t *>(walker + 1)
    cdef uint64_t *words = held + 1
    cdef uint64_t position = walker.position, tick, leg, left
    cdef size_t now
    while count:
        tick = position % route.covered
        leg = tick // LEG_TICKS
        if held[0] != leg // route.legs + 1:
            held[0] = leg // route.legs + 1
            route.run(route.waypoints + leg // route.legs * route.legs, words)
        left = min(LEG_TICKS - tick % LEG_TICKS, route.covered - tick)
        now = <size_t>min(<uint64_t>count, (left + 63) // 64)
        memset(out, 0 if position < route.covered else 0xFF, now * sizeof(uint64_t))
        xor_bits(out, words + leg % route.legs * LEG_WORDS, tick % LEG_TICKS, now)
        count_words(&walker.laps, out, now)
        position = (position + 64 * now) % route.ticks
        out += now
        count -= now
    walker.position = position


cdef class WaypointBitGenerator(CyclicBitGenerator):
    """Abstract base of the bit generators that run from stored waypoints."""

    cdef int _follow(self, cycle, waypoints, RunLegs run, uint64_t legs) except -1:
        cdef const uint64_t[::1] states = waypoints
        cdef uint64_t covered = cycle.ticks // 2
        if states.shape[0] // legs * legs * LEG_TICKS < covered:
            raise RuntimeError("the stored waypoints do not cover the cycle: reinstall nnbitgen")
        self.route = Route(run, legs, &states[0], cycle.ticks, covered)
        self.waypoints = waypoints
        room = (1 + legs * LEG_WORDS) * sizeof(uint64_t)
        return self._go_round(cycle, fill, skip, sizeof(Walker), room)

    cdef int _place(self, void *state, position) except -1:
        (<Walker *>state).position = position
        (<Walker *>state).route = self.route
        return 0

    cdef object _position(self, const void *state):
        return (<const Walker *>state).position
