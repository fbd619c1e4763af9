# Binomial counts. With p above 1/2, failures are counted instead. Up to a mean of 30 one uniform
# value is inverted, by taking off each count's probability in turn; beyond, btpe.pxd takes over.

from libc.math cimport exp, log1p, sqrt
from libc.stdint cimport INT64_MAX, int64_t, uint32_t, uint64_t

from nnbitgen._samplers.btpe cimport BinomialHat, next_btpe, set_up_hat, tabulate_btpe
from nnbitgen._samplers.envelope cimport worth_an_envelope
from nnbitgen._samplers.job cimport (
    Cell,
    Job,
    Sampler,
    all_within,
    at,
    cell_at,
    counts_within,
    each,
    new_sampler,
    scalar,
)
from nnbitgen._samplers.numpys cimport here, numpys_binomial, numpys_binomial_of
from nnbitgen._samplers.patterns cimport filter_some, walk_parameters
from nnbitgen._samplers.steps cimport WORTH_STEPS, Steps, build_steps, look_up_steps
from nnbitgen._stream.backend cimport (
    LANES,
    MOST_INVERSION_STEPS,
    Parameter,
    kernels,
    tables,
)
from nnbitgen._stream.bits cimport unlikely
from nnbitgen._stream.buffer cimport Stream, next_word, ready_index, unit_double


cdef extern from "backend.h":
    enum:
        BINOMIAL_TRIALS
        BINOMIAL_WALK_TRIALS
        HAT_BLOCK
        HAT_COLUMN

    const double INVERSION_MARGIN
    const double INVERSION_MARGIN_A_TRIAL
    const double INVERSION_TAIL

    ctypedef struct BinomialWalk:
        size_t count
        const double *hats
        const double *ns
        const uint32_t *offsets
        const double *takes

# The first three are also how many words a trial takes.
cdef enum Method:
    NOTHING  # n or p is 0
    INVERSION
    BTPE
    NUMPYS  # past what the margins cover

cdef enum:
    MOST_FOR_STEPS = 1 << 19  # trials, for the margin of steps.pxd

cdef struct BinomialPlan:
    Method method
    int64_t n
    double p
    double lesser  # of p and 1 - p
    double first  # the probability of 0, for inversion
    BinomialHat hat


cdef inline double lesser_of(double p) noexcept nogil:
    return min(1 - p, p)


cdef inline Method method_for(int64_t n, double p) noexcept nogil:
    cdef double lesser = lesser_of(p)
    if unlikely(not lesser >= 0 or <uint64_t>n > 1ULL << 42):
        return NUMPYS
    return <Method>(((n != 0) & (p != 0)) + (lesser * n > 30))


cdef inline int64_t as_drawn(int64_t n, double p, int64_t count) noexcept nogil:
    cdef int64_t flipped = -<int64_t>(p > 0.5)  # a branch would often be mispredicted
    return count + (flipped & (n - count - count))


cdef inline double inversion_margin(int64_t n) noexcept nogil:
    return INVERSION_MARGIN + INVERSION_MARGIN_A_TRIAL * n


cdef inline bint ends_in_reach(int64_t n, uint64_t word) noexcept nogil:
    return unit_double(word) < 1 - INVERSION_TAIL - 2 * INVERSION_MARGIN_A_TRIAL * n


cdef inline int64_t next_inversion(
    Stream *stream, int64_t n, double p, double first
) noexcept nogil:
    cdef size_t count = 0, mark = here(stream)
    cdef uint64_t word = next_word(stream)
    cdef double odds = p / (1 - p), top = odds * (n + 1), margin = inversion_margin(n)
    cdef double term = first, gap = unit_double(word) - term
    cdef const double *reciprocals = tables.reciprocals
    while gap > margin and count < MOST_INVERSION_STEPS:
        count += 1
        term *= top * reciprocals[count] - odds
        gap -= term
    if gap < -margin and ends_in_reach(n, word):
        return count
    return numpys_binomial(stream, mark, n, p)


cdef inline void plan_binomial(BinomialPlan *plan, int64_t n, double p) noexcept nogil:
    plan.method, plan.n, plan.p, plan.lesser = method_for(n, p), n, p, lesser_of(p)
    if plan.method == INVERSION:
        plan.first = exp(n * log1p(-plan.lesser))
    elif plan.method == BTPE and not set_up_hat(&plan.hat, n, plan.lesser):
        plan.method = NUMPYS


cdef inline int64_t next_binomial(Stream *stream, const BinomialPlan *plan) noexcept nogil:
    if plan.method == INVERSION:
        return as_drawn(plan.n, plan.p, next_inversion(stream, plan.n, plan.lesser, plan.first))
    if plan.method == BTPE:
        return as_drawn(plan.n, plan.p, next_btpe(stream, &plan.hat, plan.n, plan.lesser))
    return numpys_binomial(stream, here(stream), plan.n, plan.p) if plan.method else 0


cdef inline int64_t draw_binomial(Stream *stream, int64_t n, double p) noexcept nogil:
    cdef BinomialPlan plan
    plan_binomial(&plan, n, p)
    return next_binomial(stream, &plan)


cdef inline void build_binomial_steps(
    Steps *steps, int64_t n, double p, double first
) noexcept nogil:
    cdef double odds = p / (1 - p)
    build_steps(steps, first, odds * (n + 1), -odds, tables.reciprocals)


cdef enum:
    N_COLUMN
    P_COLUMN
    TAKES_COLUMN
    OFFSET_COLUMN
    WORD_COLUMN
    PLACE_COLUMN


cdef inline void redo_binomial(Stream *stream, Job *job, size_t i, void *out) noexcept nogil:
    """Draw the count of the rarer outcome, so that there is nothing left to invert."""
    cdef int64_t n = cell_at(job, 0, i).count
    cdef double p = cell_at(job, 1, i).real
    (<int64_t *>out)[i] = as_drawn(n, p, draw_binomial(stream, n, p))
    job.scratch.columns[<int>TAKES_COLUMN][i] = <int>BTPE


cdef inline void invert_words(Job *job, int64_t *values, size_t count) noexcept nogil:
    """Replace the words that the walk has left among the values by their counts."""
    cdef double *ns = job.scratch.columns[<int>N_COLUMN]
    cdef double *ps = job.scratch.columns[<int>P_COLUMN]
    cdef const double *takes = job.scratch.columns[<int>TAKES_COLUMN]
    cdef uint64_t *words = <uint64_t *>job.scratch.columns[<int>WORD_COLUMN]
    cdef size_t *places = <size_t *>job.scratch.columns[<int>PLACE_COLUMN]
    cdef int64_t *counts = <int64_t *>job.scratch.columns[<int>OFFSET_COLUMN]
    cdef size_t i, found = kernels.find_range(takes, count, 1, 2, <uint64_t *>places)
    for i in range(found):
        words[i], ns[i], ps[i] = values[places[i]], ns[places[i]], ps[places[i]]
    for i in range(found, found + LANES):
        words[i], ns[i], ps[i] = 0, 0, 0  # so that spare lanes end at once
    kernels.binomial_inversions(words, ns, ps, found, counts)
    for i in range(found):
        if unlikely(counts[i] < 0):
            counts[i] = numpys_binomial_of(words[i], <int64_t>ns[i], ps[i])
        values[places[i]] = counts[i]


cdef inline size_t binomial_each(
    Stream *stream, Job *job, int64_t *out, size_t wanted
) noexcept nogil:
    """Hats are set up in bulk before the walk, and words are inverted in bulk after it."""
    cdef double *ns = job.scratch.columns[<int>N_COLUMN]
    cdef double *ps = job.scratch.columns[<int>P_COLUMN]
    cdef double *takes = job.scratch.columns[<int>TAKES_COLUMN]
    cdef uint32_t *offsets = <uint32_t *>job.scratch.columns[<int>OFFSET_COLUMN]
    cdef int64_t *values = <int64_t *>job.scratch.words
    cdef double *hats = <double *>job.scratch.tables
    cdef Parameter inputs[3]
    cdef Parameter n_each = job.parameters[0], p_each = job.parameters[1]
    cdef size_t i, index, count = min(wanted, <size_t>HAT_BLOCK)
    cdef uint32_t method, methods = 0, offset = 0
    cdef double p, no_shift = 0
    cdef int64_t n
    for i in range(count):
        n, p = (<int64_t *>n_each.values)[i * n_each.step], at(p_each, i)
        method = method_for(n, p)
        ns[i], ps[i], takes[i], offsets[i] = n, lesser_of(p), method, offset
        offset += method % NUMPYS
        methods |= method
    for i in range(count, count + LANES + 1):
        offsets[i] = offset
    cdef BinomialWalk walk = BinomialWalk(count, hats, ns, offsets, takes)
    if methods >= BTPE:
        inputs[0], inputs[1], inputs[2] = each(ns), each(ps), scalar(&no_shift)
        kernels.binomial_hats(inputs, count, hats, HAT_COLUMN)
        walk_parameters(stream, job, BINOMIAL_WALK_TRIALS, &walk, redo_binomial, values, count)
    else:
        for i in range(count):
            index = ready_index(stream)
            values[i] = stream.buffer[index]
            if ends_in_reach(<int64_t>ns[i], values[i]):
                stream.index = index + (offsets[i + 1] - offsets[i])
            else:
                redo_binomial(stream, job, i, values)
    if methods & INVERSION:
        invert_words(job, values, count)
    for i in range(count):
        n, p = (<int64_t *>n_each.values)[i * n_each.step], at(p_each, i)
        out[i] = as_drawn(n, p, values[i] & -<int64_t>(takes[i] > 0))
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
        return binomial_each(stream, job, <int64_t *>out, wanted)
    cdef bint flipped = plan.p > 0.5
    cdef size_t i
    if plan.method == INVERSION and job.total >= WORTH_STEPS:
        if plan.n > MOST_FOR_STEPS:
            return binomial_each(stream, job, <int64_t *>out, wanted)
        if not job.tabulated:
            build_binomial_steps(<Steps *>job.scratch.tables, plan.n, plan.lesser, plan.first)
        return look_up_steps(stream, job, plan.n * flipped, 1 - 2 * flipped, <int64_t *>out, wanted)
    if plan.method == BTPE and worth_an_envelope(job, sqrt(plan.n * plan.p * (1 - plan.p))):
        if not job.tabulated:
            tabulate_btpe(job, &plan.hat, plan.n, plan.lesser, flipped)
        return filter_some(stream, job, BINOMIAL_TRIALS, job.scratch.tables, out, wanted)
    for i in range(wanted):
        (<int64_t *>out)[i] = next_binomial(stream, plan)
    return wanted


cdef inline Sampler binomial_sampler() noexcept nogil:
    return new_sampler("id", c"i", binomial_accepts, binomial_prepare, binomial_one, binomial_block)
