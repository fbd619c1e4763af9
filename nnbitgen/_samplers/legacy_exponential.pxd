# RandomState's exponential values, -log(1 - u), and the distributions that are a function of one.

from libc.math cimport exp, log, log1p, pow, sqrt

from nnbitgen._samplers.elementary cimport exp_all, log_all
from nnbitgen._samplers.exponential cimport (
    RAYLEIGH_FORMULA,
    inverse_block,
    not_negative,
    positive,
    take_roots,
)
from nnbitgen._samplers.job cimport (
    Cell,
    Job,
    Sampler,
    always,
    each,
    new_sampler,
    one_by_one,
    scalar,
)
from nnbitgen._samplers.patterns cimport QUOTIENT_FORMULA, apply1, apply2, draw_units
from nnbitgen._stream.backend cimport Parameter
from nnbitgen._stream.buffer cimport Stream, next_unit


cdef extern from "backend.h":
    enum:
        COMPLEMENT_FORMULA
        NEGATED_PRODUCT_FORMULA


cdef inline double next_by_log(Stream *stream) noexcept nogil:
    return -log(1 - next_unit(stream))


cdef inline void log_complements(Job *job, void *units, size_t count) noexcept nogil:
    apply1(COMPLEMENT_FORMULA, units, count, each(units))
    log_all(job, <double *>units, count)


cdef inline size_t scaled_by_log(
    Stream *stream, Job *job, Parameter scale, void *out, size_t count
) noexcept nogil:
    draw_units(stream, <double *>out, count)
    log_complements(job, out, count)
    apply2(NEGATED_PRODUCT_FORMULA, out, count, each(out), scale)
    return count


cdef inline void by_log_one(Stream *stream, const void *_, void *out) noexcept nogil:
    (<double *>out)[0] = next_by_log(stream)


cdef inline size_t by_log_block(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    cdef double one = 1
    return scaled_by_log(stream, job, scalar(&one), out, wanted)


cdef inline Sampler legacy_standard_exponential_sampler() noexcept nogil:
    return new_sampler("", c"d", always, NULL, by_log_one, by_log_block)


cdef inline void scaled_one(Stream *stream, const void *cells, void *out) noexcept nogil:
    (<double *>out)[0] = (<Cell *>cells).real * next_by_log(stream)


cdef inline size_t scaled_block(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    return scaled_by_log(stream, job, job.parameters[0], out, wanted)


cdef inline Sampler legacy_exponential_sampler() noexcept nogil:
    return new_sampler("d", c"d", not_negative, NULL, scaled_one, scaled_block)


cdef inline void rayleigh_one(Stream *stream, const void *cells, void *out) noexcept nogil:
    (<double *>out)[0] = (<Cell *>cells).real * sqrt(-2 * log1p(-next_unit(stream)))


cdef inline size_t rayleigh_block(
    Stream *stream, Job *job, void *out, size_t wanted
) noexcept nogil:
    inverse_block(stream, job, out, wanted)
    apply2(RAYLEIGH_FORMULA, out, wanted, each(out), job.parameters[0])
    return wanted


cdef inline Sampler legacy_rayleigh_sampler() noexcept nogil:
    return new_sampler("d", c"d", not_negative, NULL, rayleigh_one, rayleigh_block)


cdef inline void weibull_one(Stream *stream, const void *cells, void *out) noexcept nogil:
    cdef double shape = (<Cell *>cells).real
    (<double *>out)[0] = pow(next_by_log(stream), 1 / shape) if shape else 0


cdef inline size_t weibull_block(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    if not positive(job, wanted):  # a shape of 0 takes no word
        return one_by_one(stream, job, out, wanted)
    return take_roots(job, <double *>out, by_log_block(stream, job, out, wanted))


cdef inline Sampler legacy_weibull_sampler() noexcept nogil:
    return new_sampler("d", c"d", not_negative, NULL, weibull_one, weibull_block)


cdef inline void pareto_one(Stream *stream, const void *cells, void *out) noexcept nogil:
    (<double *>out)[0] = exp(next_by_log(stream) / (<Cell *>cells).real) - 1


cdef inline size_t pareto_block(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    cdef size_t i
    by_log_block(stream, job, out, wanted)
    apply2(QUOTIENT_FORMULA, out, wanted, each(out), job.parameters[0])
    exp_all(job, <double *>out, wanted)
    for i in range(wanted):
        (<double *>out)[i] -= 1
    return wanted


cdef inline Sampler legacy_pareto_sampler() noexcept nogil:
    return new_sampler("d", c"d", positive, NULL, pareto_one, pareto_block)


cdef inline void power_one(Stream *stream, const void *cells, void *out) noexcept nogil:
    (<double *>out)[0] = pow(1 - exp(-next_by_log(stream)), 1 / (<Cell *>cells).real)


cdef inline size_t power_block(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    draw_units(stream, <double *>out, wanted)
    log_complements(job, out, wanted)
    exp_all(job, <double *>out, wanted)
    apply1(COMPLEMENT_FORMULA, out, wanted, each(out))
    return take_roots(job, <double *>out, wanted)


cdef inline Sampler legacy_power_sampler() noexcept nogil:
    return new_sampler("d", c"d", positive, NULL, power_one, power_block)
