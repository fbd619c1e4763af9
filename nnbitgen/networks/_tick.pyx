"""The tables and the driver of the tick of any network, whose kernel is src/kernels/tick.h.

Neighbouring neurons form a block, whose sums fill one cache line. For each group of up to eight
neurons that feeds a block, a table holds the line that each pattern of the group contributes. A
tick is then one look-up and one vector addition for each such pair.

Two variants keep large networks from waiting on memory. In a dense one, a stripe of blocks shares
its look-ups, so that each reads a long row. A very sparse one has no tables, and adds its synapses
one by one. Sums too large for a machine word are added digit by digit, with carries.
"""

cimport cython
cimport numpy as cnp
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memcpy

from nnbitgen.networks._kernels cimport (
    LINE_WORDS, LONGEST_STRIPE, TickDigit, TickEnds, TickMove, network_kernels
)

import numpy as np

cnp.import_array()

cdef enum:
    LINE_BYTES = 64
    TERMS_PER_BATCH = 1 << 23

# Tables may take this much memory, or this much for each synapse.
TABLE_BYTES = 1 << 25
TABLE_BYTES_PER_SYNAPSE = 24


cdef tuple find_lookups(layout, Py_ssize_t stripe, int group_bits):
    """The number of groups that feed each stripe, at its first digit, and their first neurons."""
    cdef const int64_t[::1] ends = layout.digit_ends
    cdef const int32_t[::1] sources = layout.sources
    cdef int64_t[::1] last_lookup = np.full(layout.neurons, -1, np.int64)
    counts, groups = np.zeros(ends.shape[0], np.int32), np.empty(sources.shape[0], np.int32)
    cdef int32_t[::1] count = counts, found = groups
    cdef Py_ssize_t digit, k = 0, first = 0, total = 0
    cdef int32_t group
    for digit in range(ends.shape[0]):
        if digit % stripe == 0:
            first = total
        while k < ends[digit]:
            group = sources[k] & -group_bits
            if last_lookup[group] < first:
                last_lookup[group] = total
                found[total] = group
                total += 1
            k += 1
        count[digit - digit % stripe] = <int32_t>(total - first)
    return counts, groups[:total].copy()


cdef double line_cost(table_bytes, bint striped):
    """Roughly the nanoseconds to add one line from tables of this size."""
    if table_bytes <= 1 << 15:
        return 1.2 if striped else 0.6
    if table_bytes <= 1 << 20:
        return 1.2 if striped else 0.8
    if table_bytes <= 1 << 24:
        return 1.2 if striped else 2
    return 2.5 if striped else 6


cdef tuple best_method(layout):
    """The ``(stripe, group_bits)`` that should be fastest."""
    digits, synapses = len(layout.digit_ends), len(layout.sources)
    stripes = max(1, (digits + LONGEST_STRIPE - 1) // LONGEST_STRIPE)
    costs = {(1, 0): 1.2 * synapses + 5 * digits}
    for stripe in (1, (digits + stripes - 1) // stripes) if digits > 8 else (1,):
        for group_bits in (2, 4, 8):
            lines = len(find_lookups(layout, stripe, group_bits)[1]) * stripe
            size = <object>lines * LINE_BYTES << <object>group_bits
            if size <= max(TABLE_BYTES, TABLE_BYTES_PER_SYNAPSE * synapses):
                costs[stripe, group_bits] = lines * line_cost(size, stripe > 1)
    return min(costs, key=costs.get)


cdef int fill_tables(uint64_t *row, const TickProgram *program, object layout) except -1:
    """Writes each stripe's row of biases, followed by the table of each of its look-ups."""
    cdef const int64_t[::1] ends = layout.digit_ends
    cdef const int32_t[::1] places = layout.places, sources = layout.sources
    cdef const uint64_t[::1] values = layout.values
    cdef const uint64_t[:, ::1] biases = layout.biases
    cdef int64_t[::1] table_of = np.empty(layout.neurons, np.int64)
    cdef Py_ssize_t length = LINE_WORDS * program.stripe
    cdef Py_ssize_t patterns = <Py_ssize_t>1 << program.group_bits
    cdef Py_ssize_t first = 0, digit, lookups, i, k = 0, pattern, rest, word, offset
    cdef const int32_t *group = program.sources
    cdef int within = program.group_bits - 1
    while first < ends.shape[0]:
        lookups = program.digits[first].terms if program.group_bits else 0
        for i in range(lookups):
            table_of[group[i]] = i
        group += lookups
        for digit in range(first, min(first + program.stripe, ends.shape[0])):
            offset = (digit - first) * LINE_WORDS
            for word in range(LINE_WORDS):
                row[offset + word] = biases[digit, word]
            while lookups and k < ends[digit]:
                pattern = <Py_ssize_t>1 << (sources[k] & within)
                i = table_of[sources[k] & ~within]
                row[(1 + i * patterns + pattern) * length + offset + places[k]] += values[k]
                k += 1
        row += length
        for _ in range(lookups):
            for pattern in range(3, patterns):
                rest = pattern & (pattern - 1)
                for word in range(length):
                    row[pattern * length + word] = (
                        row[rest * length + word] + row[(pattern - rest) * length + word]
                    )
            row += patterns * length
        first += program.stripe
    return 0


@cython.final
cdef class Kernel:
    """A network laid out for ticking, from a ``nnbitgen.networks._layout.Layout``.

    `method` is ``(stripe, group_bits)``, and by default the one that should be fastest.
    """

    def __cinit__(self, layout, method=None):
        cdef TickProgram *program = &self.program
        self.arrays = []
        self.neurons = layout.neurons
        self.words = (self.neurons + 63) // 64
        program.words = self.words
        self.visible = layout.spans["count"].sum()
        self.span_count = len(layout.spans)
        self.spans = <const Span *>self.keep(layout.spans)
        self.fits_word = layout.digit_bits == 0
        program.ends = <const TickEnds *>self.keep(layout.word_ends)
        program.moves = <const TickMove *>self.keep(layout.moves)
        program.field_bits = layout.field_bits
        program.digit_bits = layout.digit_bits

        program.stripe, program.group_bits = method or best_method(layout)
        if not (0 < program.stripe <= LONGEST_STRIPE and program.group_bits in (0, 2, 4, 8)):
            raise ValueError(f"there is no method {method}")
        cdef Py_ssize_t lines = (len(layout.digit_ends) // program.stripe + 1) * program.stripe
        if program.group_bits:
            counts, sources = find_lookups(layout, program.stripe, program.group_bits)
            lines += len(sources) * program.stripe << program.group_bits
        else:
            counts, sources = np.diff(layout.digit_ends, prepend=0), layout.sources
            program.stripe = 1
            program.places = <const int32_t *>self.keep(layout.places)
            program.values = <const uint64_t *>self.keep(layout.values)
        program.sources = <const int32_t *>self.keep(sources)
        digits = np.column_stack([counts, layout.shifts]).astype(np.int32)
        program.digits = <const TickDigit *>self.keep(digits)
        terms = len(sources) * program.stripe + len(digits) + len(layout.moves) + self.span_count
        self.batch = max(1, TERMS_PER_BATCH // (terms + self.words))

        memory = np.zeros((lines + 1) * LINE_BYTES, np.uint8)
        cdef size_t address = <size_t>self.keep(memory)
        cdef uint64_t *tables = <uint64_t *>((address + LINE_BYTES - 1) // LINE_BYTES * LINE_BYTES)
        fill_tables(tables, program, layout)
        program.tables = tables
        self.run_program = network_kernels().tick_for(program)

    cdef const void *keep(self, array) except? NULL:
        array = np.ascontiguousarray(array)
        self.arrays.append(array)
        return cnp.PyArray_DATA(<cnp.ndarray>array)

    cdef void emit(
        self, uint64_t *state, uint64_t *scratch, uint64_t ticks, uint64_t *out, uint64_t position
    ) noexcept nogil:
        cdef uint64_t *now = state
        cdef const Span *span
        cdef Py_ssize_t i, span_count = self.span_count if out != NULL else 0
        cdef uint64_t shown, offset
        while ticks:
            self.tick(now, scratch)
            now, scratch = scratch, now
            for i in range(span_count):
                span = &self.spans[i]
                shown = now[span.word] >> span.shift & span.mask
                offset = position & 63
                out[position >> 6] |= shown << offset
                if offset + span.count > 64:
                    out[(position >> 6) + 1] |= shown >> (64 - offset)
                position += span.count
            ticks -= 1
        if now != state:
            memcpy(state, now, self.words * sizeof(uint64_t))

    def pack(self, const signed char[::1] bits not None):
        """The words of a state that is given as one 0 or 1 for each neuron."""
        if bits.shape[0] != self.neurons:
            raise ValueError(f"the state must have {self.neurons} bits")
        packed = np.zeros(self.words, np.uint64)
        cdef uint64_t *words = <uint64_t *>cnp.PyArray_DATA(<cnp.ndarray>packed)
        cdef Py_ssize_t i
        for i in range(self.neurons):
            words[i >> 6] |= <uint64_t>(bits[i] & 1) << (i & 63)
        return packed

    def advance(self, uint64_t[::1] state not None, uint64_t ticks, uint64_t[::1] out=None):
        """Move `state` on in place, and pack the visible bits into the zeros of `out`."""
        if state.shape[0] != self.words:
            raise ValueError(f"the state must have {self.words} words")
        if out is not None and <object>ticks * self.visible > <object>out.shape[0] * 64:
            raise ValueError("out is too short")
        spare = np.empty(self.words, np.uint64)
        cdef uint64_t *scratch = <uint64_t *>cnp.PyArray_DATA(<cnp.ndarray>spare)
        cdef uint64_t *shown = NULL if out is None else &out[0]
        cdef uint64_t done = 0, count
        while done < ticks:
            count = min(ticks - done, <uint64_t>self.batch)
            with nogil:
                self.emit(&state[0], scratch, count, shown, done * self.visible)
            done += count
            PyErr_CheckSignals()
