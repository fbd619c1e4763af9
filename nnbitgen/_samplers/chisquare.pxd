# Chi-square, which is twice a gamma of half the degrees of freedom; and Student's t and F.

from libc.float cimport DBL_MAX, DBL_MIN
from libc.math cimport sqrt

from nnbitgen._samplers.exponential cimport positive
from nnbitgen._samplers.gamma cimport (
    GammaPlan,
    Shape,
    derive_shape,
    gamma_one,
    gammas,
    next_gamma,
    plan_gamma,
    shape_of,
)
from nnbitgen._samplers.job cimport Cell, Job, Sampler, all_within, new_sampler, scalar
from nnbitgen._samplers.patterns cimport (
    PRODUCT_FORMULA,
    ROOT_FORMULA,
    attempt,
    by_definition,
    derive1,
    derive2,
)
from nnbitgen._samplers.ziggurat cimport next_normal
from nnbitgen._stream.backend cimport Parameter
from nnbitgen._stream.buffer cimport Stream


cdef extern from "backend.h":
    enum:
        F_RATIO_TRIALS
        STUDENT_T_TRIALS

cdef struct FPlan:
    Shape top
    Shape bottom
    double dfnum
    double dfden


cdef inline void chisquare_prepare(void *plan, const Cell *parameters) noexcept nogil:
    plan_gamma(plan, parameters[0].real / 2, 2)


cdef inline size_t chisquare_block(
    Stream *stream, Job *job, void *out, size_t wanted
) noexcept nogil:
    cdef double scale = 2
    return gammas(stream, job, 0.5, scalar(&scale), out, wanted)


cdef inline Sampler chisquare_sampler() noexcept nogil:
    return new_sampler("d", c"d", positive, chisquare_prepare, gamma_one, chisquare_block)


cdef inline void t_prepare(void *plan, const Cell *parameters) noexcept nogil:
    cdef double half = parameters[0].real / 2
    plan_gamma(plan, half, sqrt(half))


cdef inline void t_one(Stream *stream, const void *address, void *out) noexcept nogil:
    cdef const GammaPlan *plan = <const GammaPlan *>address
    cdef double top = plan.scale * next_normal(stream)
    (<double *>out)[0] = top / sqrt(next_gamma(stream, &plan.shape))


cdef inline size_t t_block(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    cdef Parameter inputs[3]
    cdef double half = 0.5
    cdef double *column = job.scratch.columns[2]
    derive_shape(job, wanted, job.parameters[0], 0, half, inputs, 0)
    inputs[2] = derive2(PRODUCT_FORMULA, column, wanted, job.parameters[0], scalar(&half))
    inputs[2] = derive1(ROOT_FORMULA, column, wanted, inputs[2])
    return attempt(stream, job, STUDENT_T_TRIALS, 3, inputs, by_definition, out, wanted)


cdef inline Sampler t_sampler() noexcept nogil:
    return new_sampler("d", c"d", positive, t_prepare, t_one, t_block)


cdef inline bint two_positive(const Job *job, size_t count) noexcept nogil:
    return positive(job, count) and all_within(job.parameters[1], count, DBL_MIN, DBL_MAX)


cdef inline void f_prepare(void *address, const Cell *parameters) noexcept nogil:
    cdef double dfnum = parameters[0].real, dfden = parameters[1].real
    cdef FPlan *plan = <FPlan *>address
    plan.top, plan.bottom = shape_of(dfnum / 2), shape_of(dfden / 2)
    plan.dfnum, plan.dfden = dfnum, dfden


cdef inline void f_one(Stream *stream, const void *address, void *out) noexcept nogil:
    cdef const FPlan *plan = <const FPlan *>address
    cdef double top = 2 * next_gamma(stream, &plan.top) * plan.dfden
    (<double *>out)[0] = top / (2 * next_gamma(stream, &plan.bottom) * plan.dfnum)


cdef inline size_t f_block(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    cdef Parameter inputs[6]
    derive_shape(job, wanted, job.parameters[0], 0, 0.5, inputs, 0)
    derive_shape(job, wanted, job.parameters[1], 0, 0.5, inputs, 2)
    inputs[4], inputs[5] = job.parameters[0], job.parameters[1]
    return attempt(stream, job, F_RATIO_TRIALS, 4, inputs, by_definition, out, wanted)


cdef inline Sampler f_sampler() noexcept nogil:
    return new_sampler("dd", c"d", two_positive, f_prepare, f_one, f_block)
