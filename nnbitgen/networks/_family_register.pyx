"""Any shift register, a word at a time.

Squaring a trinomial doubles its lags. So the words of x[t + n] = x[t + m] ^ x[t] obey
w[j + sn] = w[j + sm] ^ w[j], for each power of two s. The state is the next sn words.

The period is found by baby steps and giant steps: a table holds the first 1,024 states, and
every 1,024th is looked up in it.
"""

import numpy as np

from nnbitgen.networks._trinomials import MAX_DEGREE, is_primitive

from libc.stdint cimport uint16_t, uint64_t
from libc.string cimport memcpy

from nnbitgen.networks._family_bits cimport word_at, xor_bits
from nnbitgen.networks._family_kernel cimport Rows, Source, row_of


cdef enum:
    BLOCK_ROUNDS = 512  # so few that they stay in the first-level cache
    STEP_WORDS = 16
    STEP_TICKS = 64 * STEP_WORDS
    SLOT_BITS = 12
    SLOTS = 1 << SLOT_BITS

# The register's first words follow this.
cdef struct Marks:
    uint64_t period
    uint16_t slots[SLOTS]  # one more than a tick, or 0


cdef inline size_t slot_of(uint64_t word) noexcept nogil:
    return word * 0x9E3779B97F4A7C15ULL >> (64 - SLOT_BITS)


cdef inline void look_up(
    Marks *marks, const uint64_t *words, size_t width, uint64_t tick
) noexcept nogil:
    """Set the period, if the `width` words at this tick are one of the marked states."""
    cdef const uint64_t *first_words = <const uint64_t *>(marks + 1)
    cdef size_t same, marked, slot = slot_of(words[0])
    while marks.slots[slot]:
        marked = (marks.slots[slot] - 1) & (STEP_TICKS - 1)
        same = 0
        while same < width and words[same] == word_at(first_words + same, marked):
            same += 1
        if same == width:
            marks.period = tick - marked
            return
        slot = (slot + 1) % SLOTS


cdef inline void xor_words(
    uint64_t *out, const uint64_t *a, const uint64_t *b, size_t count
) noexcept nogil:
    cdef size_t i
    for i in range(count):
        out[i] = a[i] ^ b[i]


cdef class Register(Source):
    """The neurons of ``shift_register(n, m)``. A term's `which` is a neuron's number in it."""

    cdef readonly size_t m
    cdef size_t tap_words, width

    def __cinit__(self, size_t first, size_t n, size_t m):
        if not 0 < m < n:
            raise ValueError("a register needs 0 < m < n")
        # A vector is slow to load from a store just made, and slower from two halves of stores.
        cdef size_t s = 1 if n - m >= 64 else 2
        while s * n < 2 * STEP_WORDS or (s * (n - m) < 16 and s * n <= 1024):
            s *= 2
        self.first, self.n, self.m, self.neurons = first, n, m, n + 2
        self.state_words, self.tap_words, self.width = s * n, s * m, (n + 63) // 64
        self.kept_words = sizeof(Marks) // sizeof(uint64_t) + STEP_WORDS + self.width
        self.scratch_words = self.state_words
        self.block = max(2 * self.state_words, <size_t>BLOCK_ROUNDS)  # each call copies the state
        self.nanoseconds = 1

    def show(self, taps):
        """Add, for each ``(column, lead, neuron)``, one of its neurons to a visible one."""
        self._set_terms(list(taps))

    def before(self, number, size_t ticks):
        """The cells, so many ticks earlier."""
        cells = (<object>1 << self.n) - 1
        for _ in range(ticks):
            number = number << 1 & cells | (number >> self.n - 1 ^ number >> self.m - 1) & 1
        return number

    def with_helpers(self, number):
        """All of its neurons, from the cells."""
        xor = (number ^ number >> self.m) & 1
        both = number >> 1 & (number | xor << self.n) >> self.m + 1 & 1
        return number | (both | xor << 1) << self.n

    def period(self, number, limit, report):
        if number and self.n <= MAX_DEGREE and is_primitive(self.n, self.m):
            return (<object>1 << self.n) - 1
        return Source.period(self, number, limit, report)

    cdef void run(
        self, uint64_t *state, uint64_t *kept, uint64_t *words, uint64_t passed, size_t rounds,
        const Rows *rows,
    ) noexcept nogil:
        cdef size_t i, j, lead, neuron
        cdef uint64_t *row
        memcpy(words, state, self.state_words * sizeof(uint64_t))
        xor_words(words + self.state_words, words, words + self.tap_words, rounds)
        memcpy(state, words + rounds, self.state_words * sizeof(uint64_t))

        j = -passed % STEP_WORDS + STEP_WORDS
        while not kept[0] and j < rounds + STEP_WORDS:
            look_up(<Marks *>kept, words + j, self.width, 64 * (passed + j))
            j += STEP_WORDS

        for i in range(self.term_count if rows != NULL else 0):
            row, neuron = row_of(rows, &self.terms[i], &lead), self.terms[i].which
            if neuron != self.n:
                xor_bits(row, words, lead + min(neuron, self.n), rounds)
                continue
            for j in range(rounds):
                row[j] ^= word_at(words + j, lead + 1) & word_at(words + j, lead + self.m + 1)

    cdef int mark(self, const uint64_t *state, uint64_t *kept) except -1:
        cdef Marks *marks = <Marks *>kept
        cdef size_t slot, tick
        memcpy(marks + 1, state, (STEP_WORDS + self.width) * sizeof(uint64_t))
        # The latest first: of equal states, that one gives the shortest period.
        for tick in reversed(range(<size_t>STEP_TICKS)):
            slot = slot_of(word_at(state, tick))
            while marks.slots[slot]:
                slot = (slot + 1) % SLOTS
            marks.slots[slot] = <uint16_t>(tick + 1)
        return 0

    cdef int load(self, uint64_t *state, number) except -1:
        cdef size_t i, tick, n = self.n
        cdef const uint64_t[::1] cells = np.frombuffer(
            number.to_bytes(8 * self.state_words, "little"), "<u8"
        ).astype(np.uint64)
        memcpy(state, &cells[0], self.state_words * sizeof(uint64_t))
        for tick in range(64 * self.state_words - n):
            i = tick + self.m
            state[(tick + n) // 64] |= (
                (state[tick // 64] >> tick % 64 ^ state[i // 64] >> i % 64) & 1
            ) << (tick + n) % 64
        return 0

    cdef object number(self, const uint64_t *state):
        words = np.array([state[i] for i in range(self.width)], "<u8")
        return int.from_bytes(words.tobytes(), "little") & (<object>1 << self.n) - 1
