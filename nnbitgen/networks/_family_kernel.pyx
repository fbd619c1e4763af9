"""The words of a network of the thesis's families, made from its sources 64 ticks at a time.

A source is a shift register or a permuted maximal core. Each visible neuron shows an xor of
sources' neurons, some ticks late, so no gadget needs to be run.
"""

import numpy as np

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport UINT64_MAX
from libc.string cimport memcpy, memset

from nnbitgen.networks._family_bits cimport put_bits, transpose


cdef extern from "Python.h":
    # Borrowed, so that a kernel can read its tuple of sources without the GIL.
    void *borrowed_item "PyTuple_GET_ITEM"(void *items, Py_ssize_t index) nogil

cdef enum:
    ROW_WORDS = 4096  # of all rows together, so that they stay in the first-level cache
    BATCH_NANOSECONDS = 50_000
    FEW_COLUMNS = 8  # eight ticks of so many fit in a word


cdef class Source:
    """Neurons that depend on no others, and whose tick is a bijection of `n` bits.

    They are `neurons` neighbours from number `first` on. A `number` holds those n bits.
    """

    cdef void run(
        self, uint64_t *state, uint64_t *kept, uint64_t *scratch, uint64_t passed, size_t rounds,
        const Rows *rows,
    ) noexcept nogil:
        pass

    cdef int mark(self, const uint64_t *state, uint64_t *kept) except -1:
        raise NotImplementedError

    cdef int load(self, uint64_t *state, number) except -1:
        raise NotImplementedError

    cdef object number(self, const uint64_t *state):
        raise NotImplementedError

    def _set_terms(self, terms):
        cdef const uint64_t[:, ::1] table = np.array([*terms, (0, 0, 0)], np.uint64)
        self.term_memory, self.term_count = table, len(terms)
        self.terms = <const Term *>&table[0, 0]

    def period(self, number, limit, report):
        """The ticks until `number` comes back, or None if that is found to be above `limit`."""
        cdef uint64_t[::1] memory = np.zeros(
            self.state_words + self.kept_words + self.scratch_words + self.block, np.uint64
        )
        cdef uint64_t *state = &memory[0]
        cdef uint64_t *kept = state + self.state_words
        cdef uint64_t passed = 0, stop, last = min(limit // 64 + 1, UINT64_MAX // 128)
        cdef size_t rounds
        self.load(state, number)
        self.mark(state, kept)
        while not kept[0] and passed < last:
            stop = min(last, passed + 100 * BATCH_NANOSECONDS // self.nanoseconds)
            with nogil:
                while not kept[0] and passed < stop:
                    rounds = <size_t>min(min(passed + 1, <uint64_t>self.block), last - passed)
                    self.run(state, kept, kept + self.kept_words, passed, rounds, NULL)
                    passed += rounds
            PyErr_CheckSignals()
            report(64 * passed)
        return kept[0] or None


cdef inline void weave_few(
    const Rows *rows, size_t round, const uint64_t *spread, uint64_t *out
) noexcept nogil:
    cdef size_t byte, column
    cdef uint64_t ticks
    for byte in range(8):
        ticks = 0
        for column in range(rows.columns):
            ticks |= spread[rows.words[column * rows.stride + round] >> 8 * byte & 255] << column
        put_bits(out, 8 * byte * rows.columns, ticks, 8 * rows.columns)


cdef inline void weave_many(const Rows *rows, size_t round, uint64_t *out) noexcept nogil:
    cdef uint64_t square[64]
    cdef size_t i, width, first = 0
    while first < rows.columns:
        width = min(rows.columns - first, <size_t>64)
        for i in range(64):
            square[i] = rows.words[(first + i) * rows.stride + round] if i < width else 0
        transpose(square)
        for i in range(64):
            put_bits(out, i * rows.columns + first, square[i], width)
        first += width


cdef inline uint64_t common_multiple(uint64_t a, uint64_t b) noexcept nogil:
    cdef uint64_t divisor = a, rest = b
    while rest:
        divisor, rest = rest, divisor % rest
    return UINT64_MAX if a == UINT64_MAX or a // divisor > UINT64_MAX // b else a // divisor * b


@cython.final
cdef class FamilyKernel:
    """Runs sources whose terms are set, for a network of `columns` visible neurons."""

    def __cinit__(self, sources, size_t columns):
        cdef Source source
        cdef size_t byte, bit, scratch = 0, nanoseconds = 0
        self.sources, self.columns = tuple(sources), columns
        self.source_count = len(self.sources)
        for source in self.sources:
            self.state_words += source.state_words
            self.kept_words += source.kept_words
            self.stride = max(self.stride, source.block)
            scratch = max(scratch, source.scratch_words)
            nanoseconds += source.nanoseconds * (1 + source.term_count // 8)
        if columns > 1:
            self.stride = max(<size_t>1, min(ROW_WORDS // columns, self.stride))
        scratch += self.stride
        # A spare state and one round's words, for a round that is read in part; then the rows.
        self.room_words = self.kept_words + self.state_words + columns * (1 + self.stride) + scratch
        self.batch = max(<size_t>1, BATCH_NANOSECONDS // nanoseconds)
        if columns <= FEW_COLUMNS:
            for byte in range(256):
                for bit in range(8):
                    self.spread[byte] |= <uint64_t>(byte >> bit & 1) << bit * columns

    cdef void run_rounds(
        self, uint64_t *state, uint64_t *room, size_t unread, uint64_t passed, size_t rounds,
        uint64_t *out,
    ) noexcept nogil:
        cdef size_t i, columns = self.columns
        cdef uint64_t *table = room + self.kept_words + self.state_words + columns
        cdef uint64_t *scratch = table + columns * self.stride
        cdef Rows rows = Rows(table, rounds, columns, unread)
        cdef void *source
        if columns == 1:
            rows.words = out
        memset(rows.words, 0, rounds * columns * sizeof(uint64_t))
        for i in range(self.source_count):
            source = borrowed_item(<void *>self.sources, i)
            (<Source>source).run(state, room, scratch, passed, rounds, &rows)
            state += (<Source>source).state_words
            room += (<Source>source).kept_words
        if columns == 1:
            return
        memset(out, 0, rounds * columns * sizeof(uint64_t))
        for i in range(rounds):
            if columns <= FEW_COLUMNS:
                weave_few(&rows, i, self.spread, out + i * columns)
            else:
                weave_many(&rows, i, out + i * columns)

    cdef void words(
        self, uint64_t *state, uint64_t *room, size_t unread, uint64_t made, uint64_t *out,
        size_t count,
    ) noexcept nogil:
        cdef uint64_t *spare = room + self.kept_words
        cdef uint64_t *part = spare + self.state_words
        cdef size_t now, used, columns = self.columns
        while count:
            used = made % columns
            if used == 0 and count >= columns:
                now = min(count // columns, self.stride) * columns
                self.run_rounds(state, room, unread, made // columns, now // columns, out)
            else:
                now = min(count, columns - used)
                memcpy(spare, state, self.state_words * sizeof(uint64_t))
                self.run_rounds(spare, room, unread, made // columns, 1, part)
                if used + now == columns:
                    memcpy(state, spare, self.state_words * sizeof(uint64_t))
                memcpy(out, part + used, now * sizeof(uint64_t))
            made += now
            out += now
            count -= now

    cdef uint64_t period(self, const uint64_t *room) noexcept nogil:
        cdef uint64_t one, together = 1
        cdef size_t i
        for i in range(self.source_count):
            one = room[0]
            if not one:
                return 0
            together = common_multiple(together, one)
            room += (<Source>borrowed_item(<void *>self.sources, i)).kept_words
        return together

    cdef int load(self, uint64_t *state, list numbers) except -1:
        cdef Source source
        for source, number in zip(self.sources, numbers, strict=True):
            source.load(state, number)
            state += source.state_words
        return 0

    cdef list numbers(self, const uint64_t *state):
        cdef Source source
        numbers = []
        for source in self.sources:
            numbers.append(source.number(state))
            state += source.state_words
        return numbers

    cdef int mark(self, const uint64_t *state, uint64_t *room) except -1:
        cdef Source source
        memset(room, 0, self.kept_words * sizeof(uint64_t))
        for source in self.sources:
            source.mark(state, room)
            state += source.state_words
            room += source.kept_words
        return 0

    cdef list periods(self, const uint64_t *room):
        cdef Source source
        periods = []
        for source in self.sources:
            periods.append(room[0])
            room += source.kept_words
        return periods

    cdef int set_periods(self, uint64_t *room, list periods) except -1:
        cdef Source source
        for source, period in zip(self.sources, periods, strict=True):
            room[0] = period
            room += source.kept_words
        return 0
