# RandomState's counts. Most are Generator's, but for their edges.
#
# Near ties take the GIL here, and they grow with the parameters. So the largest are NumPy's, which
# also keeps every count within a C long.

from libc.float cimport DBL_MIN
from libc.math cimport ceil, log, log1p, sqrt
from libc.stdint cimport INT32_MAX, int64_t

from nnbitgen._samplers.binomial cimport BTPE, BinomialPlan, method_for, plan_binomial
from nnbitgen._samplers.binomials cimport HAT_BLOCK, binomial_block, binomial_each, binomial_one
from nnbitgen._samplers.elementary cimport floor_within
from nnbitgen._samplers.exponential cimport inverse_block, positive
from nnbitgen._samplers.geometric cimport (
    GEOMETRIC_INVERSE_FORMULA,
    GeometricPlan,
    by_search,
    geometric_block,
)
from nnbitgen._samplers.job cimport (
    SCRATCH_COLUMNS,
    Cell,
    Job,
    Sampler,
    all_within,
    at,
    cell_at,
    counts_within,
    each,
    new_sampler,
    one_by_one,
    scalar,
    unpadded,
)
from nnbitgen._samplers.legacy_gamma cimport next_legacy_gamma
from nnbitgen._samplers.multinomial cimport multinomial_accepts, multinomial_block
from nnbitgen._samplers.numpys cimport has_failed
from nnbitgen._samplers.patterns cimport apply2
from nnbitgen._samplers.poisson cimport (
    PoissonPlan,
    next_poisson,
    poisson_block,
    poisson_one,
    poisson_plan,
    poisson_prepare,
)
from nnbitgen._samplers.polar cimport cache_in
from nnbitgen._stream.backend cimport Parameter
from nnbitgen._stream.buffer cimport Stream, next_unit


cdef enum:
    GREATEST_MEAN = 1000000000


cdef inline size_t unless_failed(Job *job, size_t made) noexcept nogil:
    job.out_of_memory = has_failed()  # which ends the job; its caller raises the true error
    return made


cdef inline int64_t most_trials() noexcept nogil:
    # BTPE squares a count's distance from the mode in a C long.
    return INT32_MAX if sizeof(long) == 8 else 1 << 22


cdef inline bint hat_in_doubt(int64_t n, double p) noexcept nogil:
    """Whether BTPE's p1 is a near tie, as at (78400, 0.5). Every value would then be one."""
    cdef bint clear = True
    if method_for(n, p) == BTPE:
        floor_within(2.195 * sqrt(n * p * (1 - p)) - 4.6 * max(p, 1 - p), 1e-9, &clear)
    return not clear


cdef inline bint trials_accepted(const Job *job, size_t count) noexcept nogil:
    return (
        counts_within(job.parameters[0], count, 0, most_trials())
        and all_within(job.parameters[1], count, 0, 1)
        and not hat_in_doubt(cell_at(job, 0, 0).count, at(job.parameters[1], 0))
    )


cdef inline void take_a_word(Cell *n, Cell *p) noexcept nogil:
    """Where n or p is 0, RandomState takes a word all the same: as for one hopeless trial."""
    cdef bint nothing = (n.count == 0) | (p.real == 0)
    n.count, p.real = 1 if nothing else n.count, 1e-100 if nothing else p.real


cdef inline void trials_prepare(void *plan, const Cell *parameters) noexcept nogil:
    cdef Cell n = parameters[0], p = parameters[1]
    take_a_word(&n, &p)
    plan_binomial(<BinomialPlan *>plan, n.count, p.real)


cdef inline size_t trials_block(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    if job.settings != NULL:
        return unless_failed(job, binomial_block(stream, job, out, wanted))
    cdef Cell *ns = <Cell *>job.scratch.columns[SCRATCH_COLUMNS - 2]  # past `binomial_each`'s
    cdef Cell *ps = <Cell *>job.scratch.columns[SCRATCH_COLUMNS - 1]
    cdef Parameter given_ns = job.parameters[0], given_ps = job.parameters[1]
    cdef size_t i, count = min(wanted, <size_t>HAT_BLOCK)
    for i in range(count):
        ns[i], ps[i] = cell_at(job, 0, i), cell_at(job, 1, i)
        take_a_word(ns + i, ps + i)
    job.parameters[0], job.parameters[1] = each(ns), each(ps)
    count = binomial_each(stream, job, out, count)
    job.parameters[0], job.parameters[1] = given_ns, given_ps
    return unless_failed(job, count)


cdef inline Sampler legacy_binomial_sampler() noexcept nogil:
    return new_sampler("id", c"i", trials_accepted, trials_prepare, binomial_one, trials_block)


cdef inline bint rows_accepted(const Job *job, size_t count) noexcept nogil:
    return (
        counts_within(job.parameters[0], count, 0, most_trials())
        and multinomial_accepts(job, count)
    )


cdef inline bint plain_rows_accepted(const Job *job, size_t count) noexcept nogil:
    """Rows whose every binomial has trials, and a chance above 0 and below 1."""
    cdef const double *chances = cell_at(job, 1, 0).reals
    cdef double chance, total = 0
    for chance in chances[:job.length - 1]:
        total += chance if chance > 0 else 1
    return total < 1 - 1e-9 and cell_at(job, 0, 0).count > 0 and rows_accepted(job, count)


cdef inline Sampler legacy_multinomial_sampler() noexcept nogil:
    return unpadded(new_sampler("iD", c"I", plain_rows_accepted, NULL, NULL, multinomial_block))


cdef inline void wait_prepare(void *plan, const Cell *parameters) noexcept nogil:
    cdef double p = parameters[0].real
    (<GeometricPlan *>plan)[0] = GeometricPlan(p, -log(1 - p) if p < 1.0 / 3.0 else 0)


cdef inline void wait_one(Stream *stream, const void *address, void *out) noexcept nogil:
    cdef const GeometricPlan *plan = <const GeometricPlan *>address
    if plan.rate:
        (<int64_t *>out)[0] = <int64_t>ceil(-log1p(-next_unit(stream)) / plan.rate)
    else:  # both classes search by one C function
        (<int64_t *>out)[0] = by_search(stream, plan.p)


cdef inline size_t wait_block(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    cdef const GeometricPlan *plan = <const GeometricPlan *>job.settings
    if plan == NULL:
        return one_by_one(stream, job, out, wanted)
    if not plan.rate:
        return geometric_block(stream, job, out, wanted)
    inverse_block(stream, job, out, wanted)
    apply2(GEOMETRIC_INVERSE_FORMULA, out, wanted, each(out), scalar(&plan.rate))
    return wanted


cdef inline bint wait_accepts(const Job *job, size_t count) noexcept nogil:
    return all_within(job.parameters[0], count, 1e-13 if sizeof(long) == 8 else 1e-7, 1)


cdef inline Sampler legacy_geometric_sampler() noexcept nogil:
    return new_sampler("d", c"i", wait_accepts, wait_prepare, wait_one, wait_block)


cdef inline bint means_accepted(const Job *job, size_t count) noexcept nogil:
    return all_within(job.parameters[0], count, 0, GREATEST_MEAN)


cdef inline size_t means_block(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    return unless_failed(job, poisson_block(stream, job, out, wanted))


cdef inline Sampler legacy_poisson_sampler() noexcept nogil:
    return new_sampler("d", c"i", means_accepted, poisson_prepare, poisson_one, means_block)


cdef inline bint mixture_accepts(const Job *job, size_t count) noexcept nogil:
    cdef size_t i
    cdef bint valid = positive(job, count) and all_within(job.parameters[1], count, DBL_MIN, 1)
    for i in range(count):
        # A gamma value is below 2 n + 200, since a normal one is below 13.
        valid &= 2 * at(job.parameters[0], i) + 200 < GREATEST_MEAN * at(job.parameters[1], i)
    return valid


cdef inline void mixture_one(Stream *stream, const void *cells, void *out) noexcept nogil:
    cdef double n = (<Cell *>cells)[0].real, p = (<Cell *>cells)[1].real
    cdef PoissonPlan plan = poisson_plan(
        (1 - p) / p * next_legacy_gamma(stream, cache_in(cells), n)
    )
    (<int64_t *>out)[0] = next_poisson(stream, &plan)


cdef inline size_t mixture_block(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    return unless_failed(job, one_by_one(stream, job, out, wanted))


cdef inline Sampler legacy_negative_binomial_sampler() noexcept nogil:
    return new_sampler("dd", c"i", mixture_accepts, NULL, mixture_one, mixture_block)
