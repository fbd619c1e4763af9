# Exponential values, and the distributions that are a function of one of them.

from libc.float cimport DBL_MAX, DBL_MIN
from libc.math cimport INFINITY, expm1, log1p, pow, sqrt

from nnbitgen._samplers.elementary cimport call_by_range, pow_all
from nnbitgen._samplers.job cimport (
    Cell,
    Job,
    Sampler,
    all_within,
    always,
    each,
    new_sampler,
    one_by_one,
    read_halves,
    scalar,
    taking_bits,
    unpadded,
    without_columns,
)
from nnbitgen._samplers.patterns cimport (
    NEAR_LOG_FORMULA,
    PRODUCT_FORMULA,
    QUOTIENT_FORMULA,
    apply1,
    apply2,
    derive2,
    draw_units,
)
from nnbitgen._samplers.uniform cimport next_unit_32
from nnbitgen._samplers.ziggurat cimport (
    EXPONENTIAL,
    SINGLE,
    next_exponential,
    ziggurat_one,
    ziggurat_some,
)
from nnbitgen._stream.backend cimport Parameter, kernels
from nnbitgen._stream.buffer cimport Stream, next_unit


cdef extern from "backend.h":
    enum:
        RAYLEIGH_FORMULA


cdef inline void negate(double *values, size_t count) noexcept nogil:
    cdef size_t i
    for i in range(count):
        values[i] = -values[i]


cdef inline void standard_one(Stream *stream, const void *_, void *out) noexcept nogil:
    (<double *>out)[0] = next_exponential(stream)


cdef inline size_t exponentials(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    return ziggurat_some(stream, job, EXPONENTIAL, out, wanted)


cdef inline Sampler standard_exponential_sampler() noexcept nogil:
    return unpadded(new_sampler("", c"d", always, NULL, standard_one, exponentials))


cdef inline void standard_32_one(Stream *stream, const void *_, void *out) noexcept nogil:
    (<float *>out)[0] = <float>ziggurat_one(stream, EXPONENTIAL | SINGLE)


cdef inline size_t exponentials_32(
    Stream *stream, Job *job, void *out, size_t wanted
) noexcept nogil:
    return ziggurat_some(stream, job, EXPONENTIAL | SINGLE, out, wanted)


cdef inline Sampler standard_exponential_32_sampler() noexcept nogil:
    return unpadded(new_sampler("", c"f", always, NULL, standard_32_one, exponentials_32))


cdef inline void inverse_one(Stream *stream, const void *_, void *out) noexcept nogil:
    (<double *>out)[0] = -log1p(-next_unit(stream))


cdef inline size_t inverse_block(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    draw_units(stream, <double *>out, wanted)
    negate(<double *>out, wanted)
    call_by_range(job, log1p, <double *>out, wanted, [-0.6464, -0.5, -0.2929, INFINITY])
    negate(<double *>out, wanted)
    return wanted


cdef inline Sampler inverse_exponential_sampler() noexcept nogil:
    return taking_bits(64, new_sampler("", c"d", always, NULL, inverse_one, inverse_block))


cdef inline void inverse_32_one(Stream *stream, const void *_, void *out) noexcept nogil:
    (<float *>out)[0] = <float>-log1p(-<double>next_unit_32(stream))


cdef inline size_t inverse_32_block(
    Stream *stream, Job *job, void *out, size_t wanted
) noexcept nogil:
    """NumPy rounds a double's log1p to a float. Any logarithm within 4 ULP seldom differs."""
    cdef float *units = <float *>job.scratch.columns[0]
    cdef double *logarithms = job.scratch.columns[1]
    cdef float *values = <float *>out
    cdef size_t i
    kernels.unit_floats(read_halves(stream, job.scratch.words, wanted), wanted, units)
    for i in range(wanted):
        logarithms[i] = 1 - <double>units[i]
    apply1(NEAR_LOG_FORMULA, logarithms, wanted, each(logarithms))
    for i in range(wanted):
        values[i] = <float>(logarithms[i] * (-1 - 1e-15))
        if values[i] != <float>(logarithms[i] * (-1 + 1e-15)) or values[i] == 0:
            values[i] = <float>-log1p(-<double>units[i])
    return wanted


cdef inline Sampler inverse_exponential_32_sampler() noexcept nogil:
    return taking_bits(32, new_sampler("", c"f", always, NULL, inverse_32_one, inverse_32_block))


cdef inline bint not_negative(const Job *job, size_t count) noexcept nogil:
    return all_within(job.parameters[0], count, 0, DBL_MAX)


cdef inline bint positive(const Job *job, size_t count) noexcept nogil:
    return all_within(job.parameters[0], count, DBL_MIN, DBL_MAX)


cdef inline void exponential_one(Stream *stream, const void *plan, void *out) noexcept nogil:
    (<double *>out)[0] = (<Cell *>plan).real * next_exponential(stream)


cdef inline size_t exponential_block(
    Stream *stream, Job *job, void *out, size_t wanted
) noexcept nogil:
    cdef size_t count = exponentials(stream, job, out, wanted)
    apply2(PRODUCT_FORMULA, out, count, each(out), job.parameters[0])
    return count


cdef inline Sampler exponential_sampler() noexcept nogil:
    return without_columns(
        new_sampler("d", c"d", not_negative, NULL, exponential_one, exponential_block)
    )


cdef inline void rayleigh_one(Stream *stream, const void *plan, void *out) noexcept nogil:
    (<double *>out)[0] = (<Cell *>plan).real * sqrt(2 * next_exponential(stream))


cdef inline size_t rayleigh_block(
    Stream *stream, Job *job, void *out, size_t wanted
) noexcept nogil:
    cdef size_t count = exponentials(stream, job, out, wanted)
    apply2(RAYLEIGH_FORMULA, out, count, each(out), job.parameters[0])
    return count


cdef inline Sampler rayleigh_sampler() noexcept nogil:
    return without_columns(
        new_sampler("d", c"d", not_negative, NULL, rayleigh_one, rayleigh_block)
    )


cdef inline size_t take_roots(Job *job, double *values, size_t count) noexcept nogil:
    """Raise each value to 1 over the job's first parameter."""
    cdef double one = 1
    cdef Parameter exponents = derive2(
        QUOTIENT_FORMULA, job.scratch.columns[0], count, scalar(&one), job.parameters[0]
    )
    pow_all(job, values, exponents, count)
    return count


cdef inline void weibull_one(Stream *stream, const void *plan, void *out) noexcept nogil:
    cdef double shape = (<Cell *>plan).real
    (<double *>out)[0] = pow(next_exponential(stream), 1 / shape) if shape else 0


cdef inline size_t weibull_block(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    if not positive(job, wanted):  # a shape of 0 takes no word
        return one_by_one(stream, job, out, wanted)
    return take_roots(job, <double *>out, exponentials(stream, job, out, wanted))


cdef inline Sampler weibull_sampler() noexcept nogil:
    return new_sampler("d", c"d", not_negative, NULL, weibull_one, weibull_block)


cdef inline void pareto_one(Stream *stream, const void *plan, void *out) noexcept nogil:
    (<double *>out)[0] = expm1(next_exponential(stream) / (<Cell *>plan).real)


cdef inline size_t pareto_block(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    cdef size_t count = exponentials(stream, job, out, wanted)
    apply2(QUOTIENT_FORMULA, out, count, each(out), job.parameters[0])
    call_by_range(job, expm1, <double *>out, count, [0.34657, 0.44315, 1.03972, INFINITY])
    return count


cdef inline Sampler pareto_sampler() noexcept nogil:
    return new_sampler("d", c"d", positive, NULL, pareto_one, pareto_block)


cdef inline void power_one(Stream *stream, const void *plan, void *out) noexcept nogil:
    (<double *>out)[0] = pow(-expm1(-next_exponential(stream)), 1 / (<Cell *>plan).real)


cdef inline size_t power_block(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    cdef size_t count = exponentials(stream, job, out, wanted)
    negate(<double *>out, count)
    call_by_range(job, expm1, <double *>out, count, [-1.03972, -0.34657, INFINITY])
    negate(<double *>out, count)
    return take_roots(job, <double *>out, count)


cdef inline Sampler power_sampler() noexcept nogil:
    return new_sampler("d", c"d", positive, NULL, power_one, power_block)
