# The loops that samplers share. Their vector halves are in kernels/patterns.h.
#
# - A map takes a fixed number of words a value: `draw_units` or a ziggurat, and then `apply`.
# - A filter and an optimistic run look at the words in the stream's buffer, and take those that
#   they are sure of. The definition draws the next value, and they go on: `attempt`.
# - With array parameters, `derive` prepares in bulk what a walk over the values will need.
# - Where trials take a varying number of words, `hop` follows a survey of every start.

from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.string cimport memset

from nnbitgen._samplers.job cimport MOST_PARAMETERS, Cell, Job, Plan, cell_at, planned
from nnbitgen._stream.backend cimport LANES, Parameter, Progress, Trials, kernels
from nnbitgen._stream.buffer cimport BUFFER_WORDS, Stream, next_index, ready_index


cdef extern from "backend.h":
    enum:
        NO_VALUE
        NEAR_LOG_FORMULA
        PRODUCT_FORMULA
        QUOTIENT_FORMULA
        ROOT_FORMULA
        SCALED_AND_SHIFTED_FORMULA

cdef enum:
    TWO_HALVES = 0

# Draws the value at position `i` of a block.
ctypedef void (*Redo)(Stream *stream, Job *job, size_t i, void *out) noexcept nogil
# For each of `count` starts among the units, writes value << 8 | words taken; or 0, if unsure.
ctypedef void (*Survey)(
    Job *job, const uint64_t *words, const double *units, size_t count, uint64_t *out
) noexcept nogil


cdef inline size_t some_units(Stream *stream, double *out, size_t wanted) noexcept nogil:
    cdef size_t index = next_index(stream), count
    if index >= BUFFER_WORDS and stream.fill_doubles != NULL and wanted >= BUFFER_WORDS:
        stream.fill_doubles(stream.state, out, wanted)
        return wanted
    index = ready_index(stream)
    count = min(wanted, BUFFER_WORDS - index)
    kernels.unit_doubles(stream.buffer + index, count, out)
    stream.index = index + count
    return count


cdef inline void draw_units(Stream *stream, double *out, size_t count) noexcept nogil:
    cdef size_t done = 0
    while done < count:
        done += some_units(stream, out + done, count - done)


cdef inline void apply4(
    int formula, void *out, size_t count, Parameter a, Parameter b, Parameter c, Parameter d
) noexcept nogil:
    cdef Parameter inputs[4]
    inputs[0], inputs[1], inputs[2], inputs[3] = a, b, c, d
    kernels.formulas[formula](inputs, count, <double *>out)


cdef inline void apply3(
    int formula, void *out, size_t count, Parameter a, Parameter b, Parameter c
) noexcept nogil:
    apply4(formula, out, count, a, b, c, c)


cdef inline void apply2(
    int formula, void *out, size_t count, Parameter a, Parameter b
) noexcept nogil:
    apply4(formula, out, count, a, b, b, b)


cdef inline void apply1(int formula, void *out, size_t count, Parameter a) noexcept nogil:
    apply4(formula, out, count, a, a, a, a)


cdef inline Parameter derive3(
    int formula, double *column, size_t count, Parameter a, Parameter b, Parameter c
) noexcept nogil:
    """A formula of parameters, worked out only once if they are scalars."""
    cdef size_t step = a.step | b.step | c.step
    apply3(formula, column, count if step else 1, a, b, c)
    return Parameter(column, step)


cdef inline Parameter derive2(
    int formula, double *column, size_t count, Parameter a, Parameter b
) noexcept nogil:
    return derive3(formula, column, count, a, b, b)


cdef inline Parameter derive1(
    int formula, double *column, size_t count, Parameter a
) noexcept nogil:
    return derive3(formula, column, count, a, a, a)


cdef inline void by_definition(Stream *stream, Job *job, size_t i, void *out) noexcept nogil:
    cdef Cell cells[MOST_PARAMETERS]
    cdef Plan plan
    cdef const void *settings = job.settings
    cdef int which
    if settings == NULL:
        for which in range(MOST_PARAMETERS):
            cells[which] = cell_at(job, which, i)
        settings = planned(job.sampler, cells, &plan)
    job.sampler.one(stream, settings, <Cell *>out + i)


cdef inline size_t attempt_until(
    Stream *stream, Job *job, int kernel, size_t stride, const void *settings, Redo redo,
    void *out, size_t count, size_t enough,
) noexcept nogil:
    """Draw from `enough` to `count` values, by a kernel whose trials take `stride` words each.

    A stride of TWO_HALVES is one word's worth of 32-bit draws, the spare half first.
    """
    cdef Trials trials = kernels.trials[kernel]
    cdef size_t index, room, done = 0, redone = 1, stop, reach = BUFFER_WORDS
    cdef Progress progress
    cdef bint by_halves = stride == TWO_HALVES
    cdef uint32_t *halves
    stride += by_halves
    while done < enough:
        index = ready_index(stream)
        halves = <uint32_t *>(stream.buffer + index)
        if by_halves and stream.has_half:
            halves -= 1
            halves[0] = stream.half  # over a word that has been taken
        room = min((BUFFER_WORDS - index) // stride, count - done, reach)
        progress = trials(<uint64_t *>halves, room, settings, done, <double *>out)
        if by_halves and stream.has_half:
            stream.half = halves[2 * progress.tried]
        stream.index = index + progress.tried * stride
        done += progress.made
        if enough < count:  # a filter works out all the trials that it is given
            reach = 2 * progress.tried + 16 if progress.tried < room else min(2 * reach, count)
        if progress.tried == room and room:
            continue
        # Where the kernel keeps failing at once, as in another regime, it is tried less often.
        redone = 1 if progress.tried else min(2 * redone, <size_t>64)
        stop = min(done + (redone + 3) // 4, count)
        while done < stop:
            redo(stream, job, done, out)
            done += 1
    return done


cdef inline size_t attempt(
    Stream *stream, Job *job, int kernel, size_t stride, const void *settings, Redo redo,
    void *out, size_t count,
) noexcept nogil:
    return attempt_until(stream, job, kernel, stride, settings, redo, out, count, count)


cdef inline size_t filter_some(
    Stream *stream, Job *job, int kernel, const void *settings, void *out, size_t wanted
) noexcept nogil:
    # A pass may try only as many trials as values are wanted, so the last passes would be short.
    cdef size_t enough = wanted - BUFFER_WORDS // 2 if wanted > BUFFER_WORDS else wanted
    return attempt_until(stream, job, kernel, 2, settings, by_definition, out, wanted, enough)


cdef inline size_t hop(
    Stream *stream, Job *job, Survey survey, double words_a_value, Redo redo, int64_t *out,
    size_t wanted,
) noexcept nogil:
    """For trials that take a varying number of words: survey every start, then hop among them."""
    cdef double *units = job.scratch.columns[0]
    cdef uint64_t *found = <uint64_t *>job.scratch.columns[1]
    cdef size_t index, available, starts, position, refilled, done = 0
    cdef uint64_t code
    while done < wanted:
        index = ready_index(stream)
        starts = min(BUFFER_WORDS - index, <size_t>(words_a_value * (wanted - done)) + 1)
        available = min(BUFFER_WORDS - index, starts + 4 * LANES)
        kernels.unit_doubles(stream.buffer + index, available, units)
        memset(units + available, 0, 8 * LANES * sizeof(double))
        survey(job, stream.buffer + index, units, starts, found)
        position = 0
        while position < starts and done < wanted:
            code = found[position]
            if code % NO_VALUE - 1 < available - position:
                out[done] = code >> 8
                position += code % NO_VALUE
                done += not code & NO_VALUE
                continue
            stream.index, refilled = index + position, stream.refilled
            redo(stream, job, done, out)
            position, done = next_index(stream) - index, done + 1
            if stream.refilled != refilled:
                break  # the survey is of an earlier buffer
        stream.index = index + position
    return wanted
