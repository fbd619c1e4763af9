# cython: initializedcheck=False
"""XorParity40: a shift register and a permuted maximal network, each read from a table."""

import numpy as np

from nnbitgen.generators._placement import whole_cycle
from nnbitgen.networks._cores import (
    GOOD_PERIOD_20, PERMUTATION_20, REGISTER_40, core_kernel, good_state_20
)
from nnbitgen.networks._inputs import number_of

from libc.stdint cimport uint64_t
from libc.string cimport memset

from nnbitgen._stream.base cimport publish
from nnbitgen._stream.laps cimport Laps, count_words
from nnbitgen.generators._positioned cimport CyclicBitGenerator, register_words, ticks_later
from nnbitgen.networks._family_bits cimport word_at, xor_bits


cdef struct Walker:
    Laps laps
    uint64_t position

cdef size_t REGISTER_TICKS = 2 ** <object>REGISTER_40[0] - 1
cdef size_t CORE_TICKS = GOOD_PERIOD_20
CYCLE = whole_cycle(<object>REGISTER_TICKS * <object>CORE_TICKS)
cdef uint64_t CYCLE_TICKS = CYCLE.ticks

# Bit t is the first neuron at tick t + 1. A table runs on past the end of its cycle, so that a
# word may start at any tick.
cdef uint64_t[::1] REGISTER_BITS = np.zeros(REGISTER_TICKS // 64 + 2, np.uint64)
cdef uint64_t[::1] CORE_BITS = np.zeros(CORE_TICKS // 64 + 2, np.uint64)
register_words(2, REGISTER_40[0], REGISTER_40[1], &REGISTER_BITS[0], len(REGISTER_BITS))
core_kernel(PERMUTATION_20).advance(
    np.array([number_of(good_state_20(0))], np.uint64), 64 * len(CORE_BITS), CORE_BITS
)


cdef inline void xor_cycle(
    uint64_t *out, size_t count, const uint64_t *table, size_t ticks, uint64_t first
) noexcept nogil:
    cdef size_t now, tick = first % ticks
    while count:
        now = min(count, (ticks - tick + 63) // 64)
        xor_bits(out, table, tick, now)
        tick = (tick + 64 * now) % ticks
        out += now
        count -= now


cdef void skip(void *state, uint64_t count) noexcept nogil:
    cdef Walker *walker = <Walker *>state
    walker.position = ticks_later(walker.position, count, 64, CYCLE_TICKS)
    walker.laps.made += count


cdef void fill(void *state, uint64_t *out, size_t count) noexcept nogil:
    cdef Walker *walker = <Walker *>state
    cdef uint64_t position = walker.position
    cdef size_t now
    while count:
        now = min(count, <size_t>2048)  # three passes over what fits the first-level cache
        memset(out, 0, now * sizeof(uint64_t))
        xor_cycle(out, now, &REGISTER_BITS[0], REGISTER_TICKS, position)
        xor_cycle(out, now, &CORE_BITS[0], CORE_TICKS, position)
        count_words(&walker.laps, out, now)
        position += 64 * now
        out += now
        count -= now
    walker.position = position % CYCLE_TICKS


cdef class XorParity40(CyclicBitGenerator):
    """XorParity40(seed=None)

    For study: short stretches come again after 0.56 million words, and all bits after 54.6 million.

    The thesis's 40-neuron network (§4.2.2): the xor of the shift register (15, 11) and of a
    permuted maximal network of 20 neurons. These repeat after 32,767 and 106,651 ticks, so the
    bits at 0, 32,767, 106,651 and 139,418 ticks from anywhere have an even sum.

    Parameters
    ----------
    seed : None, int, array_like of ints, or SeedSequence, optional
        As for `numpy.random.PCG64`. By default, fresh entropy from the operating system.

    Attributes
    ----------
    period : int
        3,494,633,317 64-bit words, for every seed.

    Notes
    -----
    **State and Seeding**

    A seed picks one of the 3,494,633,317 ticks of a cycle that passes SmallCrush, and
    ``state["state"]["position"]`` is that tick.

    **Parallel Features**

    Each of n ≤ 1,000 streams from `spawn` or from `jumped` has 18 million / n words to
    itself, but for those short stretches. Streams from different seeds may overlap.

    **Compatibility Guarantee**

    A seed gives the same words on every processor, for every size of request, in every release.
    """

    period = CYCLE.period

    def __cinit__(self):
        self._go_round(CYCLE, fill, skip, sizeof(Walker))

    cdef int _place(self, void *state, position) except -1:
        (<Walker *>state).position = position
        return 0

    cdef object _position(self, const void *state):
        return (<const Walker *>state).position

    def _network_at(self, uint64_t position):
        from nnbitgen.networks import thesis

        cells = word_at(&REGISTER_BITS[0], (position + REGISTER_TICKS - 1) % REGISTER_TICKS)
        core = number_of(good_state_20(position % CORE_TICKS))
        return thesis.xor_parity_40(), (cells, core), (REGISTER_40[0], len(PERMUTATION_20))


publish(XorParity40)
