# The negative binomial: a Poisson count whose mean is a gamma.

from libc.float cimport DBL_MIN
from libc.math cimport pow
from libc.stdint cimport int64_t

from nnbitgen._samplers.elementary cimport rough_log
from nnbitgen._samplers.exponential cimport positive
from nnbitgen._samplers.gamma cimport GammaPlan, next_base, next_gamma, plan_gamma
from nnbitgen._samplers.job cimport Cell, Job, Sampler, all_within, at, new_sampler, one_by_one
from nnbitgen._samplers.poisson cimport PoissonPlan, next_poisson, poisson_plan
from nnbitgen._stream.buffer cimport Stream, ready_index, unit_double


cdef inline bint negative_binomial_accepts(const Job *job, size_t count) noexcept nogil:
    cdef size_t i
    cdef bint valid = positive(job, count) and all_within(job.parameters[1], count, DBL_MIN, 1)
    for i in range(count):
        # Within NumPy's limit on (n + 10 sqrt(n)) (1 - p) / p.
        valid &= 2 * at(job.parameters[0], i) + 25 < 9e18 * at(job.parameters[1], i)
    return valid


cdef inline void negative_binomial_prepare(void *plan, const Cell *parameters) noexcept nogil:
    cdef double p = parameters[1].real
    plan_gamma(plan, parameters[0].real, (1 - p) / p)


cdef inline bint surely_none(double base, double shape, double scale, double unit) noexcept nogil:
    """Whether the mean, scale * base^(1 / shape), is above 0 and below 1 - unit. Then the count
    is 0 and takes one word, and neither the power nor exp(-mean) is needed."""
    cdef double log_power = rough_log(base), room = shape * (rough_log(1 - unit) - rough_log(scale))
    cdef bint above_zero = (log_power > 1e-3 - 600 * shape) & (scale > 0)
    return above_zero & (log_power < room - 2e-3) & (unit < 0.999)


cdef inline void negative_binomial_one(
    Stream *stream, const void *address, void *out
) noexcept nogil:
    cdef const GammaPlan *plan = <const GammaPlan *>address
    cdef double base, gamma, shape = plan.shape.shape
    cdef size_t index
    if shape < 1:
        base, index = next_base(stream, shape), ready_index(stream)
        if surely_none(base, shape, plan.scale, unit_double(stream.buffer[index])):
            stream.index, (<int64_t *>out)[0] = index + 1, 0
            return
        gamma = pow(base, 1 / shape)
    else:
        gamma = next_gamma(stream, &plan.shape)
    cdef PoissonPlan poisson = poisson_plan(plan.scale * gamma)
    (<int64_t *>out)[0] = next_poisson(stream, &poisson)


cdef inline Sampler negative_binomial_sampler() noexcept nogil:
    return new_sampler(
        "dd", c"i", negative_binomial_accepts, negative_binomial_prepare, negative_binomial_one,
        one_by_one,
    )
