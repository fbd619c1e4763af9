"""The 31-neuron core of the 37-neuron network, bit-sliced: a word holds one neuron of 64 copies.

A tick is Φ (§3.1.3), which flips every other bit of the longest alternating prefix, starting
from its last; then neuron i takes the value of neuron π(i). π fixes one neuron and moves the
other 30 in one ring. With those stored in the ring's order, permuting is sliding a pointer.
"""

from libc.string cimport memcpy

from nnbitgen.generators._waypoints cimport LEG_TICKS
from nnbitgen.networks._family_bits cimport transpose


cdef extern from * nogil:
    """
    /* Each neuron's cell in the ring. As a C constant, it folds into the addresses. */
    static const unsigned char CELL[31] = {
        0, 17, 14, 22, 13, 6, 9, 25, 23, 7, 10, 20, 15, 29, 27, 4,
        8, 16, 19, 11, 28, 26, 5, 12, 18, 24, 30, 21, 2, 1, 3,
    };
    """
    const unsigned char CELL[31]

cdef enum:
    RING = 30  # the fixed neuron's cell comes after the ring
    # In 98 ticks of 100, no copy's prefix is longer than this.
    USUAL_PREFIX = 12


cdef inline bint flip_prefixes(uint64_t *cells, int longest) noexcept nogil:
    """Apply Φ, unless some prefix is longer than `longest`."""
    cdef uint64_t inside[CORE_NEURONS]
    cdef uint64_t alternating = ~0ULL, flipped = 0
    cdef int i
    for i in range(longest):
        inside[i] = alternating
        alternating &= cells[CELL[i]] ^ cells[CELL[i + 1]] if i + 1 < CORE_NEURONS else 0
    if alternating:
        return False
    for i in reversed(range(longest)):
        flipped ^= inside[i]
        cells[CELL[i]] ^= flipped
    return True


cdef void run_slices(uint64_t *state, uint64_t *shown, size_t ticks) noexcept nogil:
    """Tick the cells of `state`, and write the xor of the first five neurons after each tick."""
    cdef uint64_t tape[CORE_NEURONS + MOST_TICKS]
    cdef uint64_t *cells = tape
    cdef uint64_t fixed = state[RING]
    cdef size_t tick
    memcpy(tape, state, RING * sizeof(uint64_t))
    for tick in range(ticks):
        if not flip_prefixes(cells, USUAL_PREFIX):
            cells[RING] = fixed
            flip_prefixes(cells, CORE_NEURONS)
            fixed = cells[RING]
        cells[RING] = cells[0]
        cells += 1
        shown[tick] = (
            cells[CELL[0]] ^ cells[CELL[1]] ^ cells[CELL[2]] ^ cells[CELL[3]] ^ cells[CELL[4]]
        )
    memcpy(state, cells, RING * sizeof(uint64_t))
    state[RING] = fixed


cdef void skip_slices(uint64_t *state, uint64_t ticks) noexcept nogil:
    cdef uint64_t dropped[MOST_TICKS]
    cdef size_t now
    while ticks:
        now = <size_t>min(ticks, <uint64_t>MOST_TICKS)
        run_slices(state, dropped, now)
        ticks -= now


cdef void slice_cores(uint64_t *state, const uint64_t *cores, size_t count) noexcept nogil:
    """Load up to 64 copies, each given with neuron i in bit i. The others start from zeros."""
    cdef uint64_t rows[64]
    cdef size_t i
    for i in range(64):
        rows[i] = cores[i] if i < count else 0
    transpose(rows)
    for i in range(<size_t>CORE_NEURONS):
        state[CELL[i]] = rows[i]


cdef uint64_t core_of(const uint64_t *state, size_t copy) noexcept nogil:
    cdef uint64_t core = 0
    cdef int i
    for i in range(CORE_NEURONS):
        core |= (state[CELL[i]] >> copy & 1) << i
    return core


cdef void find_cores(
    uint64_t *positions, size_t count, const uint64_t *waypoints, uint64_t ticks
) noexcept nogil:
    """Replace up to 64 positions, on the cycle of so many `ticks`, by the core's states there."""
    cdef uint64_t state[CORE_NEURONS]
    cdef uint64_t rest[64]  # ticks after each one's waypoint
    cdef uint64_t position, walked = 0
    cdef size_t copy, nearest
    for copy in range(count):
        position = positions[copy] % ticks
        rest[copy] = position % (ticks // 2) % LEG_TICKS
        positions[copy] = waypoints[position % (ticks // 2) // LEG_TICKS]
        if position >= ticks // 2:
            positions[copy] ^= (1ULL << CORE_NEURONS) - 1
    slice_cores(state, positions, count)
    for _ in range(count):
        nearest = 0
        for copy in range(count):
            if rest[copy] < rest[nearest]:
                nearest = copy
        skip_slices(state, rest[nearest] - walked)
        walked, rest[nearest] = rest[nearest], LEG_TICKS
        positions[nearest] = core_of(state, nearest)
