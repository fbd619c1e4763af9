"""XorParity40: a shift register and a permuted maximal network, each read from a table."""

from nnbitgen.generators._placement import whole_cycle

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset

from nnbitgen.generators._positioned cimport CyclicBitGenerator, register_words, xor_bits
from nnbitgen._stream.buffer cimport BUFFER_WORDS
from nnbitgen._stream.bits cimport highest_bit


cdef enum:
    DEGREE = 15
    TAP = 11
    REGISTER_TICKS = (1 << DEGREE) - 1
    CORE_NEURONS = 20
    # The core has two cycles of this length, each the complement of the other, and only they
    # pass SmallCrush. CORE_START is the least state on them, with neuron i as bit i.
    CORE_TICKS = 106651
    CORE_START = 1
    # A table runs on past the end of its cycle, so that a word may start at any tick.
    REGISTER_WORDS = REGISTER_TICKS // 64 + 2
    CORE_WORDS = CORE_TICKS // 64 + 2

CYCLE = whole_cycle(<object>REGISTER_TICKS * <object>CORE_TICKS)
cdef uint64_t CYCLE_TICKS = CYCLE.ticks

# Table 4.4.
cdef int PERMUTATION[CORE_NEURONS]
PERMUTATION[:] = [4, 17, 15, 19, 18, 3, 14, 13, 10, 16, 6, 7, 8, 0, 11, 2, 9, 1, 5, 12]

# Bit t is the first neuron at tick t.
cdef uint64_t REGISTER_BITS[REGISTER_WORDS]
cdef uint64_t CORE_BITS[CORE_WORDS]


cdef uint32_t tick_core(uint32_t core) noexcept nogil:
    """Φ flips every other bit of the longest alternating prefix, starting from its last."""
    cdef uint32_t changes = (core ^ core >> 1) & ((1 << CORE_NEURONS - 1) - 1), permuted = 0
    cdef int i
    core ^= 0xAAAAAAAAU >> (31 - highest_bit(changes ^ (changes + 1)))
    for i in range(CORE_NEURONS):
        permuted |= (core >> PERMUTATION[i] & 1) << i
    return permuted


cdef void fill_tables() noexcept:
    cdef uint32_t core = CORE_START
    cdef int tick
    register_words(1, DEGREE, TAP, REGISTER_BITS, REGISTER_WORDS)
    for tick in range(64 * CORE_WORDS):
        CORE_BITS[tick // 64] |= <uint64_t>(core & 1) << tick % 64
        core = tick_core(core)


fill_tables()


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


cdef void fill(void *state, uint64_t *out, size_t count) noexcept nogil:
    cdef uint64_t position = (<uint64_t *>state)[0]
    cdef size_t now
    while count:
        now = min(count, <size_t>2048)  # three passes over what fits the first-level cache
        memset(out, 0, now * sizeof(uint64_t))
        xor_cycle(out, now, REGISTER_BITS, REGISTER_TICKS, position + 1)
        xor_cycle(out, now, CORE_BITS, CORE_TICKS, position + 1)
        position += 64 * now
        out += now
        count -= now
    (<uint64_t *>state)[0] = position % CYCLE_TICKS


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
        self._cycle = CYCLE
        self._attach(fill, sizeof(uint64_t), BUFFER_WORDS)

    cdef int _place(self, void *state, position) except -1:
        (<uint64_t *>state)[0] = position
        return 0

    cdef object _position(self, const void *state):
        return (<const uint64_t *>state)[0]

    def _network_at(self, uint64_t position):
        from nnbitgen.networks import thesis

        cdef uint64_t cells = 0
        cdef uint32_t core = CORE_START
        xor_bits(&cells, REGISTER_BITS, position % REGISTER_TICKS, 1)
        for _ in range(position % CORE_TICKS):
            core = tick_core(core)
        return thesis.xor_parity_40(), (cells, core), (DEGREE, CORE_NEURONS)
