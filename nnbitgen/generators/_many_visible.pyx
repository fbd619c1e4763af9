"""ManyVisible1184: 32 copies of the 37-neuron network. Its kernel is sliced.pxd."""

import numpy as np

from nnbitgen.generators._permuted_maximal import CYCLE as ONE_COPY
from nnbitgen.generators._permuted_maximal import cores_at
from nnbitgen.generators._placement import Cycle, silver

from libc.stdint cimport uint32_t, uint64_t

from nnbitgen.generators._positioned cimport CyclicBitGenerator
from nnbitgen._stream.buffer cimport BUFFER_WORDS
from nnbitgen.generators._sliced cimport CORE_NEURONS, MOST_TICKS, run_slices, slice_cores


cdef enum:
    COPIES = 32

cdef struct Copies:
    uint64_t position
    uint64_t cells[CORE_NEURONS]

# How far each copy is ahead of the first. They are evenly spread over the part of the cycle that
# shows no bit twice, in bit-reversed order: neighbours in a word are the last to repeat each other.
LEADS = np.array([int(f"{k:05b}"[::-1], 2) * len(ONE_COPY.starts) // COPIES for k in range(COPIES)])
STARTS = ONE_COPY.starts[: len(ONE_COPY.starts) // COPIES]
# Jumps move the copies out of that part, so they are short: the gap between copies / 9.618.
CYCLE = Cycle(ONE_COPY.ticks, STARTS, silver(len(STARTS)), jump_words=608_979, ticks_a_word=2)
cdef uint64_t CYCLE_TICKS = CYCLE.ticks


cdef void fill(void *state, uint64_t *out, size_t count) noexcept nogil:
    cdef Copies *copies = <Copies *>state
    cdef uint64_t shown[MOST_TICKS]
    cdef size_t i, now
    copies.position = (copies.position + 2 * <uint64_t>count) % CYCLE_TICKS
    while count:
        now = min(count, <size_t>MOST_TICKS // 2)
        run_slices(copies.cells, shown, 2 * now)
        for i in range(now):
            out[i] = <uint32_t>shown[2 * i] | shown[2 * i + 1] << COPIES
        out += now
        count -= now


cdef class ManyVisible1184(CyclicBitGenerator):
    """ManyVisible1184(seed=None)

    For study: after 5.8 million words, each copy repeats the bits of another.

    32 copies of `PermutedMaximal37`'s network (§4.2.3), which show 32 bits a tick.

    Parameters
    ----------
    seed : None, int, array_like of ints, or SeedSequence, optional
        As for `numpy.random.PCG64`. By default, fresh entropy from the operating system.

    Attributes
    ----------
    period : int
        1,010,745,192 64-bit words, for every seed.

    Notes
    -----
    **State and Seeding**

    ``state["state"]["position"]`` is the first copy's position, as in `PermutedMaximal37`. A
    seed picks it, and the other copies follow evenly, over the part of the cycle that shows no
    bit twice.

    **Parallel Features**

    Each of n ≤ 900 streams from `spawn` has 1.9 million / n words to itself, and each of n ≤ 50
    from `jumped` has 1.2 million / n. Streams from different seeds may overlap.

    **Compatibility Guarantee**

    A seed gives the same words on every processor, for every size of request, in every release.
    """

    period = CYCLE.period

    def __cinit__(self):
        self._cycle = CYCLE
        self._attach(fill, sizeof(Copies), BUFFER_WORDS)

    cdef int _place(self, void *state, position) except -1:
        cdef Copies *copies = <Copies *>state
        cdef const uint64_t[::1] cores = cores_at(position + LEADS)
        copies.position = position
        slice_cores(copies.cells, &cores[0], COPIES)
        return 0

    cdef object _position(self, const void *state):
        return (<const Copies *>state).position

    def _network_at(self, position):
        from nnbitgen.networks import thesis

        return thesis.many_visible_1184(), cores_at(position + LEADS).tolist(), [31] * COPIES
