cimport cython
from libc.stdint cimport uint64_t


# What a source adds to the bits of one visible neuron.
cdef struct Term:
    uint64_t column  # that neuron's place among the visible ones
    uint64_t lead  # ticks from where the source stands to the bit for the round's first tick
    uint64_t which  # of its neurons: see each kind of source

# For each visible neuron, a word for each round.
cdef struct Rows:
    uint64_t *words
    size_t stride
    size_t columns
    size_t unread  # the last so many columns come first, and a tick late


cdef class Source:
    cdef readonly size_t first, n, neurons
    cdef size_t state_words, kept_words
    cdef size_t scratch_words  # and one more for each round of a call. A round is 64 ticks.
    cdef size_t block  # rounds in a call that are enough for it to run at full speed
    cdef size_t nanoseconds  # a round, roughly
    cdef const Term *terms
    cdef size_t term_count
    cdef object term_memory

    # Xors its terms into `rows`, unless that is NULL, and moves `state` on. `passed` counts the
    # rounds since `mark`. Once that state has come back, or is about to, kept[0] is the period.
    cdef void run(
        self, uint64_t *state, uint64_t *kept, uint64_t *scratch, uint64_t passed, size_t rounds,
        const Rows *rows,
    ) noexcept nogil
    cdef int mark(self, const uint64_t *state, uint64_t *kept) except -1
    cdef int load(self, uint64_t *state, number) except -1
    cdef object number(self, const uint64_t *state)


# Read-only once built. Whoever runs it owns a state, and room: kept words, then scratch.
@cython.final
cdef class FamilyKernel:
    cdef size_t state_words, kept_words, room_words
    cdef size_t batch  # a number of rounds that takes some tens of microseconds
    cdef tuple sources
    cdef size_t source_count, columns, stride
    cdef uint64_t spread[256]

    # Writes the words from number `made` on. The state moves at the end of each round.
    cdef void words(
        self, uint64_t *state, uint64_t *room, size_t unread, uint64_t made, uint64_t *out,
        size_t count,
    ) noexcept nogil
    # The period of all the sources: 0 while it is unknown, and UINT64_MAX if it is longer.
    cdef uint64_t period(self, const uint64_t *room) noexcept nogil

    cdef int load(self, uint64_t *state, list numbers) except -1
    cdef list numbers(self, const uint64_t *state)
    cdef int mark(self, const uint64_t *state, uint64_t *room) except -1
    cdef list periods(self, const uint64_t *room)
    cdef int set_periods(self, uint64_t *room, list periods) except -1

    cdef void run_rounds(
        self, uint64_t *state, uint64_t *room, size_t unread, uint64_t passed, size_t rounds,
        uint64_t *out,
    ) noexcept nogil


cdef inline uint64_t *row_of(const Rows *rows, const Term *term, size_t *lead) noexcept nogil:
    """Return the term's row, and set its lead there."""
    cdef size_t column = term.column + rows.unread
    cdef bint late = column >= rows.columns
    lead[0] = term.lead - late
    return rows.words + (column - rows.columns if late else column) * rows.stride
