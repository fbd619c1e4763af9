# Poisson counts: a running product of uniform values for a mean below 10, and from there
# transformed rejection with squeeze (Hörmann, 1993), under his names.

from libc.math cimport exp, fabs, floor, log, sqrt
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memset

from nnbitgen._samplers.elementary cimport exp_all, floor_within, log_factorial, rough_log
from nnbitgen._samplers.envelope cimport Curve, Envelope, build_envelope, worth_an_envelope
from nnbitgen._samplers.job cimport Cell, Job, Sampler, all_within, at, each, new_sampler
from nnbitgen._samplers.numpys cimport NUMPY_POISSON, here, numpys_count
from nnbitgen._samplers.patterns cimport (
    ROOT_FORMULA,
    apply1,
    by_definition,
    filter_some,
    hop,
)
from nnbitgen._stream.backend cimport Progress, kernels
from nnbitgen._stream.bits cimport unlikely
from nnbitgen._stream.buffer cimport BUFFER_WORDS, Stream, next_unit, ready_index


cdef extern from "backend.h":
    enum:
        POISSON_EXPONENT_FORMULA
        POISSON_TRIALS
        POISSON_WALK_TRIALS

    ctypedef struct PoissonWalk:
        size_t count
        const double *means
        const double *limits
        const double *roots
        double *products

    ctypedef struct PoissonFilter:
        Envelope envelope
        double mean
        double a
        double b
        double inverse_alpha
        double v_r

cdef enum:
    LEAST_FOR_REJECTION = 10
    SQUEEZE_FROM = 150  # below this mean the squeeze fails too often to be worth a branch

cdef struct PoissonPlan:
    double mean
    double limit  # exp(-mean), for the product
    double root  # these two are for rejection
    double logarithm


cdef inline PoissonPlan poisson_plan(double mean) noexcept nogil:
    if mean < LEAST_FOR_REJECTION:
        return PoissonPlan(mean, exp(-mean), 0, 0)
    return PoissonPlan(mean, 0, sqrt(mean), log(mean))


cdef inline int64_t by_product(Stream *stream, double limit) noexcept nogil:
    # The limit is the library's, and a product has nothing to fuse: no margin is needed.
    cdef double product = next_unit(stream)
    cdef int64_t count = 0
    while product > limit:
        product *= next_unit(stream)
        count += 1
    return count


cdef inline double floor_margin(double size) noexcept nogil:
    """A candidate is a sum of terms up to `size`, which a, b and five roundings move by 10 ULP."""
    return 2.0**-48 * size


cdef inline double probability_margin(double size, double logarithm) noexcept nogil:
    """The log-probability is three terms up to size * logarithm, each within 3 ULP, for NumPy and
    for us. Loader's form, from NumPy 2.6, errs less."""
    return 2.0**-48 * size * logarithm + 1e-12


cdef inline int64_t by_rejection(
    Stream *stream, double mean, double root, double logarithm
) noexcept nogil:
    cdef double b = 0.931 + 2.53 * root, a = 0.02483 * b - 0.059
    cdef double u, v, edge, x, whole, squeeze, top, bottom, probability, gap, margin
    cdef size_t mark
    cdef bint clear
    while True:
        mark = here(stream)
        u = next_unit(stream) - 0.5
        v = next_unit(stream)
        edge = 0.5 - fabs(u)
        if unlikely(edge < min(v, 0.013)):
            continue
        x = 2 * a * u / edge + (b * u + mean + 0.43)
        whole = floor_within(x, floor_margin(fabs(x) + 2 * mean), &clear)
        if unlikely(not clear):
            break
        # v <= v_r and the last test, multiplied out.
        squeeze = min((0.9277 - v) * (b - 2) - 3.6224, (edge - 0.07) * 1e300)
        if mean > SQUEEZE_FROM and squeeze > 1e-14 * b:
            return <int64_t>whole
        if unlikely(whole < 0):
            continue
        top = v * (1.1239 * (b - 3.4) + 1.1328) * (edge * edge)
        bottom = (a + b * (edge * edge)) * (b - 3.4)
        probability = (whole * logarithm - mean) - log_factorial(<int64_t>whole)
        margin = probability_margin(x + mean, logarithm + 2)
        gap = probability - (rough_log(top) - rough_log(bottom))
        if unlikely(fabs(gap) < 2e-3 + margin or v == 0):
            gap = probability - log(top / bottom)
        if max(gap - margin, squeeze - 1e-14 * b) > 0:
            return <int64_t>whole
        if unlikely(not gap < -margin or squeeze > -1e-14 * b):
            break
    return numpys_count(stream, mark, NUMPY_POISSON, mean)


cdef inline int64_t next_poisson(Stream *stream, const PoissonPlan *plan) noexcept nogil:
    if plan.mean >= LEAST_FOR_REJECTION:
        return by_rejection(stream, plan.mean, plan.root, plan.logarithm)
    return by_product(stream, plan.limit) if plan.mean else 0


cdef inline void survey_products(
    Job *job, const uint64_t *_, const double *units, size_t count, uint64_t *out
) noexcept nogil:
    cdef const PoissonPlan *plan = <const PoissonPlan *>job.settings
    # Under 1% of counts are longer.
    cdef int longest = <int>(plan.mean + 2.6 * sqrt(plan.mean) + 2.2)
    kernels.poisson_products(units, count, plan.limit, longest, out)


cdef inline void tabulate_poisson(Job *job, const PoissonPlan *plan) noexcept nogil:
    cdef PoissonFilter *hat = <PoissonFilter *>job.scratch.tables
    cdef Curve curve
    hat.mean, hat.b = plan.mean, 0.931 + 2.53 * plan.root
    hat.a, hat.v_r = 0.02483 * hat.b - 0.059, 0.9277 - 3.6224 / (hat.b - 2)
    hat.inverse_alpha = 1.1239 + 1.1328 / (hat.b - 3.4)
    hat.envelope.margin, hat.envelope.sign, hat.envelope.offset = floor_margin(6 * plan.mean), 1, 0
    curve.top, curve.bottom = [plan.mean, 0, 1, 0], [1, 0]
    curve.last, curve.mode, curve.deviation = 1e300, floor(plan.mean), plan.root
    curve.peak = exp(curve.mode * plan.logarithm - plan.mean - log_factorial(<int64_t>curve.mode))
    curve.error = probability_margin(4 * plan.mean, plan.logarithm + 2)
    curve.far_error = curve.slack = 0
    build_envelope(job, &hat.envelope, &curve)


cdef inline size_t poisson_each(
    Stream *stream, Job *job, int64_t *out, size_t count
) noexcept nogil:
    cdef double *means = job.scratch.columns[0]  # a copy, for a scalar too
    cdef double *limits = job.scratch.columns[1]
    cdef double *roots = job.scratch.columns[2]
    cdef size_t i, index, large = 0, sparse = 0
    cdef Progress progress
    for i in range(count):
        means[i] = at(job.parameters[0], i)
        large += means[i] >= LEAST_FOR_REJECTION
        sparse += means[i] < 0.3
    if large < count:
        apply1(POISSON_EXPONENT_FORMULA, limits, count, each(means))
        exp_all(job, limits, count)
    if large:
        apply1(ROOT_FORMULA, roots, count, each(means))
    elif 4 * sparse > 3 * count:  # the counts are mostly 0, which the processor predicts
        for i in range(count):
            out[i] = by_product(stream, limits[i]) if means[i] else 0
        return count
    cdef PoissonWalk walk = PoissonWalk(count, means, limits, roots, &job.scratch.columns[3][0])
    if large == count:
        walk.limits = NULL
    i = 0
    while i < count:
        index = ready_index(stream)
        progress = kernels.trials[<int>POISSON_WALK_TRIALS](
            stream.buffer + index, BUFFER_WORDS - index, &walk, i, <double *>out
        )
        stream.index, i = index + progress.tried, i + progress.made
        if i < count and stream.index < BUFFER_WORDS:
            by_definition(stream, job, i, out)
            i += 1
    return count


cdef inline bint poisson_accepts(const Job *job, size_t count) noexcept nogil:
    return all_within(job.parameters[0], count, 0, 9.2e18)


cdef inline void poisson_prepare(void *plan, const Cell *parameters) noexcept nogil:
    (<PoissonPlan *>plan)[0] = poisson_plan(parameters[0].real)


cdef inline void poisson_one(Stream *stream, const void *plan, void *out) noexcept nogil:
    (<int64_t *>out)[0] = next_poisson(stream, <const PoissonPlan *>plan)


cdef inline size_t poisson_block(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    cdef const PoissonPlan *plan = <const PoissonPlan *>job.settings
    if plan == NULL:
        return poisson_each(stream, job, <int64_t *>out, wanted)
    if 0 < plan.mean < LEAST_FOR_REJECTION:
        return hop(
            stream, job, survey_products, plan.mean + 1.1, by_definition, <int64_t *>out, wanted
        )
    if plan.mean and worth_an_envelope(job, plan.root):
        if not job.tabulated:
            tabulate_poisson(job, plan)
        return filter_some(stream, job, POISSON_TRIALS, job.scratch.tables, out, wanted)
    if plan.mean:
        return poisson_each(stream, job, <int64_t *>out, wanted)
    memset(out, 0, wanted * sizeof(int64_t))
    return wanted


cdef inline Sampler poisson_sampler() noexcept nogil:
    return new_sampler("d", c"i", poisson_accepts, poisson_prepare, poisson_one, poisson_block)
