"""Refuses a seed whose output soon repeats itself, whatever the hidden neurons do."""

import numpy as np

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport uint64_t

from nnbitgen.networks._tick cimport Kernel


cdef enum:
    # A seed is refused if, by this tick, its output has begun to repeat itself.
    WATCHED_TICKS = 1 << 16
    # Most outputs show within this many more ticks that they have not.
    GLANCE_TICKS = 1 << 8


cdef int watch(
    Kernel kernel, uint64_t[::1] state, const uint64_t[::1] visible, uint64_t[::1] digests
) except -1:
    """Move `state` on, and write a digest of the neurons in the mask `visible` for each tick."""
    cdef uint64_t[::1] scratch = np.empty(kernel.words, np.uint64)
    cdef uint64_t *now = &state[0]
    cdef uint64_t *after = &scratch[0]
    cdef Py_ssize_t tick = 0, stop, i
    cdef uint64_t digest
    while tick < digests.shape[0]:
        stop = min(tick + kernel.batch, digests.shape[0])
        with nogil:
            while tick < stop:
                kernel.tick(now, after)
                now, after = after, now
                digest = 0
                for i in range(kernel.words):
                    digest = (digest ^ digest >> 32) * 0x9E3779B97F4A7C15ULL + (now[i] & visible[i])
                digests[tick] = digest
                tick += 1
        PyErr_CheckSignals()
    if now != &state[0]:
        state[:] = scratch
    return 0


cdef Py_ssize_t shortest_lag(const uint64_t[::1] items, Py_ssize_t start) except -1:
    """Return the least lag at which the items from `start` on repeat earlier ones, or 0.

    This is Knuth, Morris and Pratt's search, for the last match that starts before `start`.
    """
    cdef const uint64_t[::1] wanted = items[start:]
    cdef Py_ssize_t length = wanted.shape[0], matched = 0, lag = 0, i
    cdef Py_ssize_t[::1] borders = np.zeros(length + 1, np.intp)
    for i in range(1, length):
        while matched and wanted[i] != wanted[matched]:
            matched = borders[matched]
        matched += wanted[i] == wanted[matched]
        borders[i + 1] = matched
    matched = 0
    for i in range(items.shape[0] - 1):
        while matched and items[i] != wanted[matched]:
            matched = borders[matched]
        matched += items[i] == wanted[matched]
        if matched == length:
            lag = items.shape[0] - 1 - i
            matched = borders[matched]
    return lag


def check_start(network, x):
    """Raise ValueError if the output from `x` has turned periodic by WATCHED_TICKS."""
    mask = np.zeros(len(network), np.int8)
    mask[network.visible] = 1
    state, visible = network._pack(x), network._pack(mask)
    digests = np.empty(2 * WATCHED_TICKS, np.uint64)
    glanced = WATCHED_TICKS + GLANCE_TICKS
    watch(network._kernel, state, visible, digests[:glanced])
    if not shortest_lag(digests[:glanced], WATCHED_TICKS):
        return
    watch(network._kernel, state, visible, digests[glanced:])
    cdef Py_ssize_t period = shortest_lag(digests, WATCHED_TICKS)
    if period:
        how = "constant" if period == 1 else f"periodic, with a period of {period:,} ticks,"
        raise ValueError(
            f"from this seed, the network's output turns {how} within {WATCHED_TICKS:,} ticks"
        )
