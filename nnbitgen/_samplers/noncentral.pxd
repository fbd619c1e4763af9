# Noncentral chi-square and F. With over 1 degree of freedom, one of them is a moved normal value,
# squared. Otherwise a Poisson count adds to the degrees of freedom.

from libc.math cimport sqrt
from libc.stdint cimport int64_t

from nnbitgen._samplers.chisquare cimport two_positive
from nnbitgen._samplers.exponential cimport positive
from nnbitgen._samplers.gamma cimport (
    Mixed,
    Shape,
    derive_shape,
    next_gamma,
    note_base,
    shape_of,
    take_powers,
)
from nnbitgen._samplers.job cimport Cell, Job, Sampler, all_within, new_sampler, scalar
from nnbitgen._samplers.numpys cimport multiply_add
from nnbitgen._samplers.patterns cimport ROOT_FORMULA, attempt, by_definition, derive1
from nnbitgen._samplers.poisson cimport PoissonPlan, next_poisson, poisson_plan
from nnbitgen._samplers.ziggurat cimport next_normal
from nnbitgen._stream.backend cimport Parameter
from nnbitgen._stream.buffer cimport Stream


cdef extern from "backend.h":
    enum:
        NONCENTRAL_CHISQUARE_TRIALS
        NONCENTRAL_F_TRIALS

cdef enum:
    KNOWN_SHAPES = 8

cdef struct Noncentral:
    double df
    double root  # of the noncentrality
    Shape shape
    PoissonPlan poisson

cdef struct NoncentralF:
    Noncentral top
    Shape bottom
    double dfden


cdef inline void plan_noncentral(Noncentral *plan, double df, double noncentrality) noexcept nogil:
    plan.df, plan.root = df, sqrt(noncentrality)
    if noncentrality and df <= 1:
        plan.poisson = poisson_plan(noncentrality / 2)
    else:
        plan.shape = shape_of((df - 1 if noncentrality else df) / 2)


cdef inline double next_noncentral(Stream *stream, const Noncentral *plan) noexcept nogil:
    cdef Shape shape
    cdef int64_t count
    if plan.root and plan.df <= 1:
        count = next_poisson(stream, &plan.poisson)
        shape = shape_of((plan.df + 2 * count) / 2)
        return 2 * next_gamma(stream, &shape)
    cdef double central = 2 * next_gamma(stream, &plan.shape)
    if not plan.root:
        return central
    cdef double moved = next_normal(stream) + plan.root
    return multiply_add(moved, moved, central)


cdef inline void derive_noncentral(
    Job *job, size_t count, Parameter noncentrality, Parameter *inputs
) noexcept nogil:
    derive_shape(job, count, job.parameters[0], -1, 0.5, inputs, 0)
    inputs[2] = derive1(ROOT_FORMULA, job.scratch.columns[2], count, noncentrality)


cdef inline bint noncentral_accepts(const Job *job, size_t count) noexcept nogil:
    return positive(job, count) and all_within(job.parameters[1], count, 0, 1e18)


cdef inline void noncentral_prepare(void *plan, const Cell *parameters) noexcept nogil:
    plan_noncentral(<Noncentral *>plan, parameters[0].real, parameters[1].real)


cdef inline void noncentral_one(Stream *stream, const void *plan, void *out) noexcept nogil:
    (<double *>out)[0] = next_noncentral(stream, <const Noncentral *>plan)


cdef inline size_t by_poisson(
    Stream *stream, Job *job, const Noncentral *plan, double *out, size_t count
) noexcept nogil:
    cdef Mixed *mixed = <Mixed *>job.scratch.tables
    cdef Shape shapes[KNOWN_SHAPES]
    cdef Shape other
    cdef double scale = 2
    cdef int64_t extra
    cdef size_t i
    for extra in range(KNOWN_SHAPES):
        shapes[extra] = shape_of((plan.df + 2 * extra) / 2)
    mixed.count = 0
    for i in range(count):
        extra = next_poisson(stream, &plan.poisson)
        if extra == 0:
            note_base(stream, mixed, shapes[0].shape, i)
        elif extra < KNOWN_SHAPES:
            out[i] = scale * next_gamma(stream, &shapes[extra])
        else:
            other = shape_of((plan.df + 2 * extra) / 2)
            out[i] = scale * next_gamma(stream, &other)
    take_powers(job, mixed, scalar(&scale), out)
    return count


cdef inline size_t noncentral_block(
    Stream *stream, Job *job, void *out, size_t wanted
) noexcept nogil:
    cdef Parameter inputs[3]
    cdef const Noncentral *plan = <const Noncentral *>job.settings
    if plan != NULL and plan.root and plan.df <= 1:
        return by_poisson(stream, job, plan, <double *>out, wanted)
    derive_noncentral(job, wanted, job.parameters[1], inputs)
    return attempt(stream, job, NONCENTRAL_CHISQUARE_TRIALS, 3, inputs, by_definition, out, wanted)


cdef inline Sampler noncentral_chisquare_sampler() noexcept nogil:
    return new_sampler(
        "dd", c"d", noncentral_accepts, noncentral_prepare, noncentral_one, noncentral_block
    )


cdef inline bint noncentral_f_accepts(const Job *job, size_t count) noexcept nogil:
    return two_positive(job, count) and all_within(job.parameters[2], count, 0, 1e18)


cdef inline void noncentral_f_prepare(void *address, const Cell *parameters) noexcept nogil:
    cdef NoncentralF *plan = <NoncentralF *>address
    plan_noncentral(&plan.top, parameters[0].real, parameters[2].real)
    plan.bottom, plan.dfden = shape_of(parameters[1].real / 2), parameters[1].real


cdef inline void noncentral_f_one(Stream *stream, const void *address, void *out) noexcept nogil:
    cdef const NoncentralF *plan = <const NoncentralF *>address
    cdef double top = next_noncentral(stream, &plan.top) * plan.dfden
    (<double *>out)[0] = top / (2 * next_gamma(stream, &plan.bottom) * plan.top.df)


cdef inline size_t noncentral_f_block(
    Stream *stream, Job *job, void *out, size_t wanted
) noexcept nogil:
    cdef Parameter inputs[7]
    derive_noncentral(job, wanted, job.parameters[2], inputs)
    derive_shape(job, wanted, job.parameters[1], 0, 0.5, inputs, 3)
    inputs[5], inputs[6] = job.parameters[0], job.parameters[1]
    return attempt(stream, job, NONCENTRAL_F_TRIALS, 5, inputs, by_definition, out, wanted)


cdef inline Sampler noncentral_f_sampler() noexcept nogil:
    return new_sampler(
        "ddd", c"d", noncentral_f_accepts, noncentral_f_prepare, noncentral_f_one,
        noncentral_f_block,
    )
