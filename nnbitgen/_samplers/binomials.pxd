# The binomial sampler: blocks of the counts that binomial.pxd defines.

from libc.math cimport sqrt
from libc.stdint cimport INT64_MAX, int64_t, uint32_t, uint64_t
from libc.string cimport memset

from nnbitgen._samplers.binomial cimport (
    BTPE,
    INVERSION,
    NOTHING,
    NUMPYS,
    BinomialPlan,
    as_drawn,
    build_binomial_steps,
    draw_binomial,
    ends_in_reach,
    next_binomial,
    plan_binomial,
)
from nnbitgen._samplers.btpe cimport DOUBT, P4, Hat, field, tabulate_btpe, tested_trial
from nnbitgen._samplers.envelope cimport worth_an_envelope
from nnbitgen._samplers.job cimport (
    Cell,
    Job,
    Sampler,
    all_within,
    cell_at,
    counts_within,
    each,
    new_sampler,
    one_by_one,
    scalar,
)
from nnbitgen._samplers.numpys cimport numpys_binomial_of
from nnbitgen._samplers.patterns cimport apply1, apply3, apply4, filter_some
from nnbitgen._samplers.steps cimport WORTH_STEPS, Steps, look_up_steps
from nnbitgen._stream.backend cimport LANES, Parameter, kernels
from nnbitgen._stream.bits cimport unlikely
from nnbitgen._stream.buffer cimport BUFFER_WORDS, Stream, ready_index, unit_double


cdef extern from "backend.h":
    enum:
        AS_DRAWN_FORMULA
        BINOMIAL_METHOD_FORMULA
        COUNT_AS_REAL_FORMULA
        LESSER_SHARE_FORMULA
        BINOMIAL_TRIALS
        HAT_BLOCK
        HAT_COLUMN

cdef enum:
    MOST_FOR_STEPS = 1 << 19  # trials, for the margin of steps.pxd

# Up to HAT_BLOCK values with parameters of their own, in the job's scratch.
cdef struct Batch:
    double ns[HAT_COLUMN]
    double shares[HAT_COLUMN]  # the lesser of p and 1 - p
    double methods[HAT_COLUMN]
    int64_t values[HAT_COLUMN]  # the count of the rarer outcome, or a word to invert
    uint64_t places[HAT_COLUMN]
    uint64_t words[HAT_COLUMN]
    int64_t counts[HAT_COLUMN]
    uint32_t offsets[HAT_COLUMN]  # of each value's words, if none is rejected


cdef inline void redo_binomial(Stream *stream, Job *job, Batch *batch, size_t i) noexcept nogil:
    cdef int64_t n = cell_at(job, 0, i).count
    cdef double p = cell_at(job, 1, i).real
    batch.values[i] = as_drawn(n, p, draw_binomial(stream, n, p))
    batch.methods[i] = <int>NUMPYS  # so that there is nothing left to invert


cdef inline void take_words(Stream *stream, Job *job, Batch *batch, size_t count) noexcept nogil:
    """For a batch with no BTPE."""
    cdef size_t i, index
    for i in range(count):
        index = ready_index(stream)
        batch.values[i] = stream.buffer[index]
        if batch.methods[i] < 2 and ends_in_reach(<int64_t>batch.ns[i], stream.buffer[index]):
            stream.index = index + <size_t><int>batch.methods[i]
        else:
            redo_binomial(stream, job, batch, i)


cdef inline void walk_trials(Stream *stream, Job *job, Batch *batch, size_t count) noexcept nogil:
    """A kernel passes the trials that need no test, and the next one is tested here. No branch
    waits for either verdict: mispredicting it would cost more than the wait."""
    cdef double *hats = <double *>job.scratch.tables
    cdef const uint64_t *words = stream.buffer
    cdef Parameter inputs[3]
    cdef double no_shift = 0
    cdef size_t index, made, most, i = 0
    cdef Hat hat
    cdef int verdict
    inputs[0], inputs[1], inputs[2] = each(batch.ns), each(batch.shares), scalar(&no_shift)
    kernels.binomial_hats(inputs, count, hats, HAT_COLUMN)
    while i < count:
        index = ready_index(stream)
        while True:
            most = min(count - i, (BUFFER_WORDS - index) // 2, <size_t>LANES)
            made = kernels.binomial_triangles(
                words + index, batch.offsets + i, hats + i, batch.values + i
            )
            made = min(made, most)
            index += batch.offsets[i + made] - batch.offsets[i]
            i += made
            if made == most and made:
                continue
            hat = Hat(hats + i, HAT_COLUMN)
            if unlikely(not most or batch.methods[i] != <int>BTPE or field(hat, DOUBT)):
                break
            verdict = tested_trial(
                hat, <int64_t>batch.ns[i], batch.shares[i],
                unit_double(words[index]) * field(hat, P4), unit_double(words[index + 1]),
                batch.values + i,
            )
            if unlikely(not verdict):
                break
            index, i = index + 2, i + ((verdict + 1) >> 1)
        stream.index = index
        if i < count and index < BUFFER_WORDS:
            redo_binomial(stream, job, batch, i)
            i += 1


cdef inline void invert_words(Batch *batch, size_t count) noexcept nogil:
    cdef size_t i, place, found = 0
    cdef double n
    cdef bint some
    # The probability of 0 is at least 1 - n p, which settles most rare events.
    for i in range(count):
        n = batch.ns[i]
        some = unit_double(batch.values[i]) > 1 - 1e-12 - n * (batch.shares[i] + 2.0**-52)
        batch.places[found] = i
        found += (batch.methods[i] == 1) & some
        batch.values[i] &= -<int64_t>((batch.methods[i] != 1) | some)
    for i in range(found):
        place = batch.places[i]
        batch.words[i] = batch.values[place]
        batch.ns[i], batch.shares[i] = batch.ns[place], batch.shares[place]
    for i in range(found, found + LANES):
        batch.words[i], batch.ns[i], batch.shares[i] = 0, 0, 0  # so that spare lanes end at once
    kernels.binomial_inversions(batch.words, batch.ns, batch.shares, found, batch.counts)
    for i in range(found):
        if unlikely(batch.counts[i] < 0):
            batch.counts[i] = numpys_binomial_of(
                batch.words[i], <int64_t>batch.ns[i], batch.shares[i]
            )
        batch.values[batch.places[i]] = batch.counts[i]


cdef inline size_t binomial_each(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    """Hats are set up in bulk before the walk, and words are inverted in bulk after it."""
    cdef Batch *batch = <Batch *>job.scratch.columns
    cdef Parameter ns = job.parameters[0], ps = job.parameters[1]
    cdef size_t i, count = min(wanted, <size_t>HAT_BLOCK)
    cdef uint32_t method, offset = 0, seen = 0
    apply1(COUNT_AS_REAL_FORMULA, batch.ns, count, ns)
    apply1(LESSER_SHARE_FORMULA, batch.shares, count, ps)
    apply3(BINOMIAL_METHOD_FORMULA, batch.methods, count, each(batch.ns), ps, each(batch.shares))
    for i in range(count):
        method = <int>batch.methods[i]
        batch.offsets[i] = offset
        offset += min(method, <uint32_t>BTPE)
        seen |= 1U << method
    for i in range(count, count + LANES):
        batch.offsets[i] = offset
    if seen & 1U << <int>BTPE:
        walk_trials(stream, job, batch, count)
    else:
        take_words(stream, job, batch, count)
    if seen & 1U << <int>INVERSION:
        invert_words(batch, count)
    apply4(AS_DRAWN_FORMULA, out, count, each(batch.values), ns, ps, each(batch.methods))
    return count


cdef inline bint binomial_accepts(const Job *job, size_t count) noexcept nogil:
    return (
        counts_within(job.parameters[0], count, 0, INT64_MAX)
        and all_within(job.parameters[1], count, 0, 1)
    )


cdef inline void binomial_prepare(void *plan, const Cell *parameters) noexcept nogil:
    plan_binomial(<BinomialPlan *>plan, parameters[0].count, parameters[1].real)


cdef inline void binomial_one(Stream *stream, const void *plan, void *out) noexcept nogil:
    (<int64_t *>out)[0] = next_binomial(stream, <const BinomialPlan *>plan)


cdef inline size_t binomial_block(
    Stream *stream, Job *job, void *out, size_t wanted
) noexcept nogil:
    cdef const BinomialPlan *plan = <const BinomialPlan *>job.settings
    if plan == NULL:
        return binomial_each(stream, job, out, wanted)
    cdef bint flipped = plan.p > 0.5
    if plan.method == INVERSION and job.total >= WORTH_STEPS:
        if plan.n > MOST_FOR_STEPS:
            return binomial_each(stream, job, out, wanted)
        if not job.tabulated:
            build_binomial_steps(<Steps *>job.scratch.tables, plan.n, plan.lesser, plan.first)
        return look_up_steps(stream, job, plan.n * flipped, 1 - 2 * flipped, <int64_t *>out, wanted)
    if plan.method == BTPE and worth_an_envelope(job, sqrt(plan.n * plan.p * (1 - plan.p))):
        if not job.tabulated:
            tabulate_btpe(job, &plan.hat, plan.n, plan.lesser, flipped)
        return filter_some(stream, job, BINOMIAL_TRIALS, job.scratch.tables, out, wanted)
    if plan.method == NOTHING:
        memset(out, 0, wanted * sizeof(int64_t))
        return wanted
    return one_by_one(stream, job, out, wanted)


cdef inline Sampler binomial_sampler() noexcept nogil:
    return new_sampler("id", c"i", binomial_accepts, binomial_prepare, binomial_one, binomial_block)
