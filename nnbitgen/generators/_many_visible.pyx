# cython: initializedcheck=False
"""ManyVisible1184: 32 copies of the 37-neuron network. Its kernel is _sliced.pyx."""

import numpy as np

from nnbitgen._stream.fields import list_field
from nnbitgen.generators._permuted_maximal import CYCLE as ONE_COPY
from nnbitgen.generators._placement import Placement, silver
from nnbitgen.networks._cores import waypoints_31

from libc.stdint cimport uint32_t, uint64_t

from nnbitgen._stream.base cimport publish
from nnbitgen._stream.laps cimport Laps, count_words
from nnbitgen.generators._positioned cimport CyclicBitGenerator, ticks_later
from nnbitgen.generators._sliced cimport (
    CORE_NEURONS, MOST_TICKS, find_cores, run_slices, slice_cores
)


cdef enum:
    COPIES = 32

cdef struct Copies:
    Laps laps
    uint64_t position  # of the first copy
    uint64_t leads[COPIES]  # how far each copy is ahead of that
    uint64_t cells[CORE_NEURONS]

# The part of the cycle that shows no bit twice is cut into a slot for each copy. A seed deals the
# slots out, and starts each copy anywhere in the first half of its own.
SLOTS = [k * len(ONE_COPY.starts) // COPIES for k in range(COPIES)]
STARTS = ONE_COPY.starts[: SLOTS[1] // 2]
# A jump moves all the copies alike, towards the next one's bits, so it is short.
CYCLE = Placement(ONE_COPY.ticks, STARTS, silver(len(STARTS)), jump_words=608_979, ticks_a_word=2)
# The leads in a state that gives only the first copy's position.
EVEN_LEADS = [SLOTS[int(f"{k:05b}"[::-1], 2)] for k in range(COPIES)]

cdef uint64_t CYCLE_TICKS = CYCLE.ticks
cdef const uint64_t[::1] WAYPOINTS = waypoints_31()


cdef void cores_of(const Copies *copies, uint64_t *cores) noexcept nogil:
    cdef size_t k
    for k in range(<size_t>COPIES):
        cores[k] = copies.position + copies.leads[k]
    find_cores(cores, COPIES, &WAYPOINTS[0], CYCLE_TICKS)


cdef void skip(void *state, uint64_t count) noexcept nogil:
    cdef Copies *copies = <Copies *>state
    cdef uint64_t cores[COPIES]
    copies.position = ticks_later(copies.position, count, 2, CYCLE_TICKS)
    copies.laps.made += count
    cores_of(copies, cores)
    slice_cores(copies.cells, cores, COPIES)


cdef void fill(void *state, uint64_t *out, size_t count) noexcept nogil:
    cdef Copies *copies = <Copies *>state
    cdef uint64_t shown[MOST_TICKS]
    cdef size_t i, now
    copies.position = ticks_later(copies.position, count, 2, CYCLE_TICKS)
    while count:
        now = min(count, <size_t>MOST_TICKS // 2)
        run_slices(copies.cells, shown, 2 * now)
        for i in range(now):
            out[i] = <uint32_t>shown[2 * i] | shown[2 * i + 1] << COPIES
        count_words(&copies.laps, out, now)
        out += now
        count -= now


cdef class ManyVisible1184(CyclicBitGenerator):
    """ManyVisible1184(seed=None)

    For study: after 2.9 million words, a copy may repeat the bits of another.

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

    ``state["state"]["positions"]`` has each copy's position, as in `PermutedMaximal37`. A seed
    places each copy on its own, in the part of the cycle that shows no bit twice, and at least
    5.8 million ticks from the others.

    **Parallel Features**

    Each of n streams from `spawn` has 0.95 million / n words to itself, and each of n ≤ 4 from
    `jumped` has 0.6 million. Copies in streams from different seeds may overlap.

    **Compatibility Guarantee**

    A seed gives the same words on every processor, for every size of request, in every release
    from 0.2.0 on. In 0.1.0 it gave others, since it placed all 32 copies at once. A state or a
    pickle from 0.1.0 goes on as it did.
    """

    period = CYCLE.period

    def __cinit__(self):
        self._go_round(CYCLE, fill, skip, sizeof(Copies))

    cdef int _place(self, void *state, position) except -1:
        (<Copies *>state).position = position
        skip(state, 0)
        return 0

    cdef object _position(self, const void *state):
        return (<const Copies *>state).position

    cdef int _place_each(self, void *state, list positions) except -1:
        (<Copies *>state).leads = [(tick - positions[0]) % CYCLE.ticks for tick in positions]
        return self._place(state, positions[0])

    cdef int _seed(self, void *state, seed_seq) except -1:
        # Siblings share out each slot. They deal the slots differently, or one's words would soon
        # be another's.
        starts = [slot + tick for slot, tick in zip(SLOTS, CYCLE.positions(seed_seq, COPIES))]
        keys = seed_seq.generate_state(3 * COPIES, np.uint64)[2 * COPIES :]
        return self._place_each(state, [starts[k] for k in np.argsort(keys, kind="stable")])

    cdef dict _export(self, const void *state):
        position, leads = self._position(state), <list>(<Copies *>state).leads
        if leads == EVEN_LEADS:
            return {"position": position}
        return {"positions": [(position + lead) % CYCLE.ticks for lead in leads]}

    cdef int _import(self, void *state, dict fields) except -1:
        if "position" not in fields:
            return self._place_each(state, list_field(fields, "positions", COPIES, 0, CYCLE.ticks))
        if "positions" in fields:
            raise ValueError("state must have 'position' or 'positions', not both")
        (<Copies *>state).leads = EVEN_LEADS
        return CyclicBitGenerator._import(self, state, fields)

    def _network_at(self, **fields):
        from nnbitgen.networks import thesis

        cdef uint64_t cores[COPIES]
        cdef bytearray state = self._blank_state()
        self._import(<char *>state, fields)
        cores_of(<Copies *><char *>state, cores)
        return thesis.many_visible_1184(), cores, [CORE_NEURONS] * COPIES


publish(ManyVisible1184)
