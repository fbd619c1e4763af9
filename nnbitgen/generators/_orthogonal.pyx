"""Orthogonal66: Elyada and Horn's random orthogonal network. Its kernel is kernels/orthogonal.h."""

import numpy as np

from nnbitgen.generators._placement import stored, whole_cycle

from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from nnbitgen._stream.base cimport publish
from nnbitgen.generators._waypoints cimport LEG_TICKS, LEG_WORDS, WaypointBitGenerator
from nnbitgen.networks._kernels cimport ORTHOGONAL_STATES, network_kernels


cdef enum:
    CORE_NEURONS = 60

# The longest cycle found, whose second half is the complement of its first.
CYCLE = whole_cycle(309_426_758, showings=2)


def tables_of(weights):
    """Return the kernel's tables for 60 self-dual neurons with these weights."""
    if weights.shape != (CORE_NEURONS, CORE_NEURONS) or abs(weights).sum(axis=1).max() >= 2**16 - 2:
        raise ValueError("the weights must be of 60 neurons, whose sums fit 16 bits")
    # For each source neuron, and last for the thresholds, what it adds to each sum.
    terms = np.zeros((65, 64), np.int64)
    terms[:CORE_NEURONS, :CORE_NEURONS] = weights.T
    terms[64, :CORE_NEURONS] = 2**15 - (weights.sum(axis=1) + 1) // 2
    fields = terms.view(np.uint64).reshape(65, 8, 2, 4).transpose(0, 2, 1, 3).reshape(65, 16, 4)
    rows = (fields << np.arange(0, 64, 16, dtype=np.uint64)).sum(axis=2)

    memory = np.zeros(8 * 256 * 16 + 16, np.uint64)
    first = -memory.ctypes.data % 128 // 8  # so that a row is one pair of cache lines
    tables = memory[first : first + 8 * 256 * 16].reshape(8, 256, 16)
    tables[0, 0] = rows[64]
    for bit in range(8):
        tables[:, 2**bit : 2 ** (bit + 1)] = tables[:, : 2**bit] + rows[bit:64:8, np.newaxis]
    return tables


cdef const uint64_t[:, :, ::1] TABLES = tables_of(stored("orthogonal_weights"))


cdef void run_legs(const uint64_t *waypoints, uint64_t *words) noexcept nogil:
    cdef uint64_t states[ORTHOGONAL_STATES]
    memcpy(states, waypoints, sizeof(states))
    network_kernels().orthogonal_words(&TABLES[0, 0, 0], states, words, LEG_WORDS)


def walk(cores, size_t legs, weights=None):
    """Return, in row k, each state of the core k + 1 waypoints later. Neuron i is bit i."""
    cdef const uint64_t[:, :, ::1] tables = TABLES if weights is None else tables_of(weights)
    trail = np.zeros((legs + 1, len(cores) + -len(cores) % <object>ORTHOGONAL_STATES), np.uint64)
    trail[0, : len(cores)] = cores
    cdef uint64_t[:, ::1] states = trail
    cdef uint64_t[::1] dropped = np.empty(ORTHOGONAL_STATES * LEG_WORDS, np.uint64)
    cdef size_t leg, first
    for leg in range(1, legs + 1):
        trail[leg] = trail[leg - 1]
        for first in range(0, <size_t>states.shape[1], ORTHOGONAL_STATES):
            network_kernels().orthogonal_words(
                &tables[0, 0, 0], &states[leg, first], &dropped[0], LEG_TICKS // 64
            )
    return trail[1:, : len(cores)]


cdef class Orthogonal66(WaypointBitGenerator):
    """Orthogonal66(seed=None)

    For study: after 2.4 million words its bits come again, complemented.

    60 self-dual neurons with a random orthogonal matrix, and a gadget that shows the xor of the
    first five (§4.2.1). The thesis does not print its matrix: this one is
    ``networks.orthogonal(60, 3, precision=13)``, whose weights are integers.

    Parameters
    ----------
    seed : None, int, array_like of ints, or SeedSequence, optional
        As for `numpy.random.PCG64`. By default, fresh entropy from the operating system.

    Attributes
    ----------
    period : int
        154,713,379 64-bit words, for every seed.

    Notes
    -----
    **State and Seeding**

    A random state may fall into a short cycle. So a seed picks one of the 309,426,758 ticks of
    the longest cycle that was found, and ``state["state"]["position"]`` is that tick.

    **Parallel Features**

    Each of n ≤ 1,000 streams from `spawn` or from `jumped` has 0.8 million / n words to
    itself. Streams from different seeds may overlap.

    **Compatibility Guarantee**

    A seed gives the same words on every processor, for every size of request, in every release.
    """

    period = CYCLE.period

    def __cinit__(self):
        self._follow(CYCLE, stored("orthogonal_waypoints"), run_legs, ORTHOGONAL_STATES)

    def _network_at(self, position):
        from nnbitgen.networks import parity
        from nnbitgen.networks._inputs import bits_of, number_of
        from nnbitgen.networks._maximal import self_dual

        half, tick = divmod(position, CYCLE.ticks // 2)
        leg, tick = divmod(tick, <object>LEG_TICKS)
        core = self_dual(stored("orthogonal_weights").tolist())
        state = core.step(bits_of(int(self.waypoints[leg]), CORE_NEURONS) ^ half, tick)
        return parity(core, range(5)), [number_of(state)], [CORE_NEURONS]


publish(Orthogonal66)
