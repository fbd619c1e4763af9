"""The tick of any threshold network.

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
from libc.stdint cimport int32_t, int64_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

import numpy as np

cnp.import_array()

cdef extern from "network_line.h" nogil:
    ctypedef struct line_t:
        pass
    void line_add(line_t *total, const line_t *term, int bits)
    uint64_t line_fired(const line_t *total, int bits)
    void line_carry(line_t *carry, const line_t *total, int digit_bits)

ctypedef fused lane_t:
    uint16_t
    uint32_t
    uint64_t

cdef enum:
    LINE_BYTES = 64
    LONGEST_STRIPE = 64
    TERMS_PER_BATCH = 1 << 23

# Tables may take this much memory, or this much for each synapse.
TABLE_BYTES = 1 << 25
TABLE_BYTES_PER_SYNAPSE = 24


cdef inline uint64_t bits_from(const uint64_t *state, uint32_t neuron) noexcept nogil:
    return state[neuron >> 6] >> (neuron & 63)


cdef inline void sum_stripe(
    const Program *program,
    const uint64_t *state,
    const int32_t *source,
    const int32_t *sources_end,
    const lane_t *tables,
    line_t *totals,
) noexcept nogil:
    cdef Py_ssize_t stripe = program.stripe, patterns = <Py_ssize_t>1 << program.group_bits, i, k
    cdef const line_t *table = <const line_t *>tables + stripe
    cdef const line_t *zeros = table
    cdef const line_t *rows[4]
    cdef line_t total
    memcpy(totals, tables, stripe * LINE_BYTES)
    while source != sources_end:
        # Four rows at a time, so that their cache misses overlap.
        for k in range(4):
            rows[k] = zeros
            while rows[k] == zeros and source != sources_end:
                i = bits_from(state, source[0]) & (patterns - 1)
                rows[k] = table + i * stripe if i else zeros
                table += patterns * stripe
                source += 1
        for i in range(stripe):
            total = totals[i]
            for k in range(4):
                line_add(&total, rows[k] + i, 8 * sizeof(lane_t))
            totals[i] = total


cdef inline void sum_synapses(
    const Program *program, const uint64_t *state, Py_ssize_t first, Py_ssize_t count, lane_t *line
) noexcept nogil:
    cdef Py_ssize_t k
    for k in range(first, first + count):
        line[program.lanes[k]] += <lane_t>(
            program.values[k] * <int64_t>(bits_from(state, program.sources[k]) & 1)
        )


cdef inline void tick_lanes(
    const Program *program, const uint64_t *state, uint64_t *after, const lane_t *tables
) noexcept nogil:
    cdef int bits = 8 * sizeof(lane_t)
    cdef const line_t *table = <const line_t *>tables
    cdef const int32_t *source = program.sources
    cdef const Move *move = program.moves
    cdef const Digit *digit = program.digits
    cdef const Move *moves_end
    cdef const Digit *digits_end
    cdef const int32_t *sources_end
    cdef uint64_t patterns = <uint64_t>1 << program.group_bits
    cdef uint64_t fired, word
    cdef bint carrying = False, by_line = program.stripe == 1 and program.group_bits > 0
    cdef line_t total, carry
    cdef line_t totals[LONGEST_STRIPE]
    cdef Py_ssize_t i, used = program.stripe
    memset(&carry, 0, sizeof(line_t))
    for i in range(program.words):
        fired = 0
        moves_end = program.moves + program.word[i].moves_end
        digits_end = program.digits + program.word[i].digits_end
        while move != moves_end:
            word = state[move.word]
            fired |= (word << move.rotation | word >> ((64 - move.rotation) & 63)) & move.mask
            move += 1
        while digit != digits_end:
            sources_end = source + digit.terms
            if by_line:
                total = table[0]
                table += 1
                while source != sources_end:
                    line_add(&total, table + (bits_from(state, source[0]) & (patterns - 1)), bits)
                    table += patterns
                    source += 1
            elif program.group_bits == 0:
                totals[0] = table[0]
                table += 1
                sum_synapses(
                    program, state, source - program.sources, digit.terms, <lane_t *>totals
                )
                total = totals[0]
            else:
                if used == program.stripe:
                    sum_stripe(program, state, source, sources_end, <const lane_t *>table, totals)
                    table += (1 + digit.terms * patterns) * program.stripe
                    used = 0
                total = totals[used]
                used += 1
            source = sources_end
            if lane_t is uint64_t:
                if carrying:
                    line_add(&total, &carry, bits)
                carrying = digit.shift < 0
            if carrying:
                line_carry(&carry, &total, program.digit_bits)
            else:
                fired |= line_fired(&total, bits) << digit.shift
            digit += 1
        after[i] = fired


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


cdef int fill_tables(lane_t *row, const Program *program, object layout) except -1:
    """Writes each stripe's row of biases, followed by the table of each of its look-ups."""
    cdef const int64_t[::1] ends = layout.digit_ends, values = layout.values
    cdef const int32_t[::1] lanes = layout.lanes, sources = layout.sources
    cdef const int64_t[:, ::1] biases = layout.biases
    cdef int64_t[::1] table_of = np.empty(layout.neurons, np.int64)
    cdef Py_ssize_t width = biases.shape[1], length = width * program.stripe
    cdef Py_ssize_t patterns = <Py_ssize_t>1 << program.group_bits
    cdef Py_ssize_t first = 0, digit, lookups, i, k = 0, pattern, rest, lane, offset
    cdef const int32_t *group = program.sources
    cdef int within = program.group_bits - 1
    while first < ends.shape[0]:
        lookups = program.digits[first].terms if program.group_bits else 0
        for i in range(lookups):
            table_of[group[i]] = i
        group += lookups
        for digit in range(first, min(first + program.stripe, ends.shape[0])):
            offset = (digit - first) * width
            for lane in range(width):
                row[offset + lane] = <lane_t>biases[digit, lane]
            while lookups and k < ends[digit]:
                pattern = <Py_ssize_t>1 << (sources[k] & within)
                i = table_of[sources[k] & ~within]
                row[(1 + i * patterns + pattern) * length + offset + lanes[k]] = <lane_t>values[k]
                k += 1
        row += length
        for _ in range(lookups):
            for pattern in range(3, patterns):
                rest = pattern & (pattern - 1)
                for lane in range(length):
                    row[pattern * length + lane] = (
                        row[rest * length + lane] + row[(pattern - rest) * length + lane]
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
        cdef Program *program = &self.program
        self.arrays = []
        self.neurons = layout.neurons
        self.words = program.words = (self.neurons + 63) // 64
        self.visible = layout.spans["count"].sum()
        self.span_count = len(layout.spans)
        self.spans = <const Span *>self.keep(layout.spans)
        self.fits_word = layout.digit_bits == 0
        program.word = <const Word *>self.keep(layout.word_ends)
        program.moves = <const Move *>self.keep(layout.moves)
        program.lane_bits = layout.lane_bits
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
            program.lanes = <const int32_t *>self.keep(layout.lanes)
            program.values = <const int64_t *>self.keep(layout.values)
        program.sources = <const int32_t *>self.keep(sources)
        digits = np.column_stack([counts, layout.shifts]).astype(np.int32)
        program.digits = <const Digit *>self.keep(digits)
        terms = len(sources) * program.stripe + len(digits) + len(layout.moves) + self.span_count
        self.batch = max(1, TERMS_PER_BATCH // (terms + self.words))

        memory = np.zeros((lines + 1) * LINE_BYTES, np.uint8)
        cdef size_t address = <size_t>self.keep(memory)
        cdef void *tables = <void *>((address + LINE_BYTES - 1) // LINE_BYTES * LINE_BYTES)
        program.tables = tables
        if program.lane_bits == 16:
            fill_tables(<uint16_t *>tables, program, layout)
        elif program.lane_bits == 32:
            fill_tables(<uint32_t *>tables, program, layout)
        else:
            fill_tables(<uint64_t *>tables, program, layout)

    cdef const void *keep(self, array) except? NULL:
        array = np.ascontiguousarray(array)
        self.arrays.append(array)
        return cnp.PyArray_DATA(<cnp.ndarray>array)

    cdef void tick(self, const uint64_t *state, uint64_t *after) noexcept nogil:
        cdef const Program *program = &self.program
        if program.lane_bits == 16:
            tick_lanes(program, state, after, <const uint16_t *>program.tables)
        elif program.lane_bits == 32:
            tick_lanes(program, state, after, <const uint32_t *>program.tables)
        else:
            tick_lanes(program, state, after, <const uint64_t *>program.tables)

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
