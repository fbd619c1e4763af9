"""PermutedMaximal37, the thesis's smallest network that passes. Its kernel is _sliced.pyx."""

import numpy as np

from nnbitgen.generators._placement import Placement, silver
from nnbitgen.networks._cores import GOOD_PERIOD_31, waypoints_31

from libc.stdint cimport uint64_t

from nnbitgen._stream.base cimport publish
from nnbitgen.generators._sliced cimport (
    CORE_NEURONS, core_of, find_cores, run_slices, skip_slices, slice_cores
)
from nnbitgen.generators._waypoints cimport LEG_WORDS, WaypointBitGenerator
from nnbitgen.networks._family_bits cimport transpose

# The core's longest cycle. Tick 0 is all zeros, and the tick half way round is all ones.
#
# Each half shows 16 stretches of bits twice, because neuron 26 keeps its place under the
# permutation, and so has no effect until an alternating prefix reaches it. Seeds start in ten
# different stretches in a row, after which the first comes again: as good as a cycle. Jumps must
# add up, so they leave those; their stride is the one that a search found to keep 100 copies
# furthest from each other's bits. tests/generators/test_sharing.py derives and checks all this.
STARTS = range(44_344_904, 419_204_755)
CYCLE = Placement(GOOD_PERIOD_31, STARTS, silver(len(STARTS)), jump_words=6_139_874)


cdef void run_legs(const uint64_t *waypoints, uint64_t *words) noexcept nogil:
    cdef uint64_t state[CORE_NEURONS]
    cdef uint64_t shown[64]
    cdef int word, leg
    slice_cores(state, waypoints, 64)
    for word in range(LEG_WORDS):
        run_slices(state, shown, 64)
        transpose(shown)
        for leg in range(64):
            words[leg * LEG_WORDS + word] = shown[leg]


def walk(cores, uint64_t ticks):
    """Return each state of the core, `ticks` ticks later. Neuron i is bit i."""
    later = np.array(cores, np.uint64)
    cdef uint64_t[::1] states = later
    cdef uint64_t state[CORE_NEURONS]
    cdef size_t first, copy, count
    for first in range(0, <size_t>states.shape[0], 64):
        count = min(states.shape[0] - first, <size_t>64)
        slice_cores(state, &states[first], count)
        skip_slices(state, ticks)
        for copy in range(count):
            states[first + copy] = core_of(state, copy)
    return later


def cores_at(positions):
    """Return the core's states at up to 64 ticks of the cycle. Neuron i is bit i."""
    cores = np.array(positions, np.uint64)
    cdef uint64_t[::1] states = cores
    cdef const uint64_t[::1] waypoints = waypoints_31()
    if not 0 < states.shape[0] <= 64:
        raise ValueError("there must be 1 to 64 positions")
    find_cores(&states[0], states.shape[0], &waypoints[0], CYCLE.ticks)
    return cores


cdef class PermutedMaximal37(WaypointBitGenerator):
    """PermutedMaximal37(seed=None)

    For study: its bits may come again after 1.3 million words, long before its period.

    The thesis's 37-neuron network (§4.2.1): a maximal network of 31 neurons, with its rows
    permuted, and a gadget that shows the xor of the first five.

    Parameters
    ----------
    seed : None, int, array_like of ints, or SeedSequence, optional
        As for `numpy.random.PCG64`. By default, fresh entropy from the operating system.

    Attributes
    ----------
    period : int
        126,343,149 64-bit words, for every seed.

    Notes
    -----
    **State and Seeding**

    ``state["state"]["position"]`` is one of the 2,021,490,384 ticks of the network's longest
    cycle, counted from the core's all-zero state. The cycle shows each of its bits four times, so
    a seed picks a tick in a part of it, of 5.9 million words, that shows none twice.

    **Parallel Features**

    Each of n streams from `spawn` has 1.9 million / n words to itself, and each of n ≤ 100
    from `jumped` has 0.56 million / n. Streams from different seeds may overlap.

    **Compatibility Guarantee**

    A seed gives the same words on every processor, for every size of request, in every release.
    """

    period = CYCLE.period

    def __cinit__(self):
        self._follow(CYCLE, waypoints_31(), run_legs, 64)

    def _network_at(self, position):
        from nnbitgen.networks import thesis

        return thesis.permuted_maximal_37(), cores_at([position]).tolist(), [CORE_NEURONS]


publish(PermutedMaximal37)
