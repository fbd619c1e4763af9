"""The cycle that one state runs into, and all the cycles of a small network."""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy

from nnbitgen.networks._tick cimport Kernel
from nnbitgen._stream.bits cimport trailing_zeros

import numpy as np

cdef enum:
    MOST_AHEAD = 64


cdef class Clock:
    """Ticks a network, and now and then lets Python handle signals and report."""

    cdef Kernel kernel
    cdef object report
    cdef uint64_t done
    cdef Py_ssize_t left

    def __cinit__(self, Kernel kernel not None, report):
        self.kernel = kernel
        self.report = report
        self.left = kernel.batch


cdef int pause(Clock clock) except -1 with gil:
    clock.left = clock.kernel.batch
    PyErr_CheckSignals()
    clock.report(clock.done)
    return 0


cdef inline int tick(Clock clock, const uint64_t *state, uint64_t *after) except -1 nogil:
    clock.kernel.tick(state, after)
    clock.left -= 1
    return pause(clock) if clock.left == 0 else 0


cdef struct Walker:
    uint64_t *state
    uint64_t *spare


cdef inline int walk(Clock clock, Walker *walker) except -1 nogil:
    clock.done += 1
    tick(clock, walker.state, walker.spare)
    walker.state, walker.spare = walker.spare, walker.state
    return 0


cdef inline bint same(const uint64_t *a, const uint64_t *b, Py_ssize_t words) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(words):
        if a[i] != b[i]:
            return False
    return True


def find_cycle(Kernel kernel not None, const uint64_t[::1] x not None, uint64_t limit, report):
    """Brent's method: ``(transient, period)``, or None if their sum is above `limit`."""
    cdef Py_ssize_t words = kernel.words
    if x.shape[0] != words:
        raise ValueError(f"the state must have {words} words")
    cdef Clock clock = Clock(kernel, report)
    cdef uint64_t[:, ::1] room = np.tile(x, (4, 1))
    cdef Walker hare = Walker(&room[0, 0], &room[1, 0])
    cdef Walker tortoise = Walker(&room[2, 0], &room[3, 0])
    cdef size_t size = words * sizeof(uint64_t)
    cdef uint64_t period = 0, patience = 1, transient = 0, i
    cdef bint returned = False, found = False
    with nogil:
        while True:
            walk(clock, &hare)
            period += 1
            # A bijection comes back to its start, which saves most of the work.
            returned = same(hare.state, &x[0], words)
            found = same(hare.state, tortoise.state, words)
            # A tortoise that has waited `limit` ticks is past any transient within the limit.
            if returned or found or (period >= limit):
                break
            if period == patience:
                memcpy(tortoise.state, hare.state, size)
                patience *= 2
                period = 0
    if returned:
        return (0, clock.done) if clock.done <= limit else None
    if not found:
        return None
    with nogil:
        memcpy(hare.state, &x[0], size)
        memcpy(tortoise.state, &x[0], size)
        i = period
        while i:
            walk(clock, &hare)
            i -= 1
        while not same(hare.state, tortoise.state, words):
            walk(clock, &hare)
            walk(clock, &tortoise)
            transient += 1
    return (transient, period) if transient + period <= limit else None


cdef inline int mark_path(Clock clock, uint64_t *seen, uint64_t *state) except -1 nogil:
    """Marks the states from `state` on, and leaves it at the first that was marked before."""
    cdef uint64_t path[MOST_AHEAD + 1]
    cdef uint64_t bit
    cdef int i, ahead
    cdef uint64_t first = clock.done
    path[0] = state[0]
    while True:
        # On a long path, states are made ahead so that their cache misses overlap.
        ahead = <int>min((clock.done - first) // 4 + 1, <uint64_t>MOST_AHEAD)
        for i in range(ahead):
            tick(clock, &path[i], &path[i + 1])
        for i in range(ahead):
            seen[path[i] >> 6] |= <uint64_t>1 << (path[i] & 63)
            bit = <uint64_t>1 << (path[i + 1] & 63)
            if seen[path[i + 1] >> 6] & bit:
                clock.done += i + 1
                state[0] = path[i + 1]
                return 0
        clock.done += ahead
        path[0] = path[ahead]


def census(Kernel kernel not None, Py_ssize_t most, report):
    """A row ``(period, state)`` for each cycle, or None if there are more than `most`."""
    if kernel.neurons > 31:
        raise ValueError("periods must fit 32 bits")
    cdef Clock clock = Clock(kernel, report)
    cdef uint64_t states = <uint64_t>1 << kernel.neurons
    cdef uint64_t[::1] seen = np.zeros((states + 63) // 64, np.uint64)
    cdef uint32_t[:, ::1] rows = np.empty((min(<uint64_t>most, states), 2), np.uint32)
    cdef Py_ssize_t word, count = 0
    cdef uint64_t start, end, after, left
    if states < 64:
        seen[0] = ~<uint64_t>0 << states
    with nogil:
        for word in range(seen.shape[0]):
            while ~seen[word]:
                start = end = 64 * <uint64_t>word + trailing_zeros(~seen[word])
                left = clock.done
                mark_path(clock, &seen[0], &end)
                left = clock.done - left
                # The path closed a new cycle if it ended on itself.
                while start != end and left > 1:
                    tick(clock, &start, &after)
                    start = after
                    left -= 1
                if start == end:
                    if count == rows.shape[0]:
                        with gil:
                            return None
                    rows[count, 0], rows[count, 1] = <uint32_t>left, <uint32_t>end
                    count += 1
    return np.array(rows[:count])
