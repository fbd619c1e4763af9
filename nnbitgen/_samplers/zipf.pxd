# The Zipf distribution, by rejection from a Pareto's (Devroye, 1986, page 551). From NumPy 2.1 the
# uniform value is drawn above the least that gives an int64, and a >= 1025 gives 1.

from libc.float cimport DBL_MAX
from libc.math cimport floor, pow
from libc.stdint cimport int64_t

from nnbitgen._samplers.elementary cimport pow_all
from nnbitgen._samplers.envelope cimport Envelope, build_flat_envelope
from nnbitgen._samplers.job cimport Cell, Job, Sampler, all_within, each, new_sampler, one_by_one
from nnbitgen._samplers.numpys cimport (
    NUMPY_ZIPF,
    before_numpy_2_1,
    here,
    multiply_add,
    numpys_count,
)
from nnbitgen._samplers.patterns cimport filter_some
from nnbitgen._stream.buffer cimport Stream, next_unit


cdef extern from "backend.h":
    enum:
        ZIPF_TRIALS

    ctypedef struct ZipfFilter:
        Envelope envelope
        double a_less_one
        double b
        double least_u

cdef struct ZipfPlan:
    ZipfFilter hat
    double a


cdef inline int64_t next_zipf(Stream *stream, const ZipfPlan *plan) noexcept nogil:
    # The powers are the library's, and the test has nothing to fuse. A large count shows every bit
    # of the uniform value, so the check on first use sees whether NumPy fuses that.
    cdef double draw, v, x, t, b = plan.hat.b, exponent = -1 / plan.hat.a_less_one
    cdef size_t mark
    if plan.a >= 1025:
        return 1
    while True:
        mark = here(stream)
        draw = next_unit(stream)
        v = next_unit(stream)
        x = floor(pow(multiply_add(draw, plan.hat.least_u, 1 - draw), exponent))
        if x == 2.0**63:  # which NumPy converts as its processor does
            return numpys_count(stream, mark, NUMPY_ZIPF, plan.a)
        if 1 <= x < 2.0**63:
            t = b if x == 1 else pow(1 + 1 / x, plan.hat.a_less_one)
            if v * x * (t - 1) / (b - 1) <= t / b:
                return <int64_t>x


cdef inline bint zipf_accepts(const Job *job, size_t count) noexcept nogil:
    return all_within(job.parameters[0], count, 1 + 2.0**-52, 1024 if before_numpy_2_1 else DBL_MAX)


cdef inline bint has_least_u(double a) noexcept nogil:
    """Below 2^-108 it cannot change the uniform value."""
    return a <= 2.75 and not before_numpy_2_1


cdef inline void zipf_prepare(void *plan, const Cell *parameters) noexcept nogil:
    cdef double a = parameters[0].real
    cdef ZipfFilter *hat = &(<ZipfPlan *>plan).hat
    (<ZipfPlan *>plan).a, hat.a_less_one, hat.b = a, a - 1, pow(2, a - 1)
    hat.least_u = pow(2.0**63, 1 - a) if has_least_u(a) else 0


cdef inline void zipf_one(Stream *stream, const void *plan, void *out) noexcept nogil:
    (<int64_t *>out)[0] = next_zipf(stream, <const ZipfPlan *>plan)


cdef inline size_t zipf_each(Stream *stream, Job *job, int64_t *out, size_t count) noexcept nogil:
    cdef const double *a = job.parameters[0].values
    cdef double *exponents = job.scratch.columns[0]
    cdef double *bs = job.scratch.columns[1]
    cdef double *least_us = job.scratch.columns[2]
    cdef ZipfPlan plan
    cdef size_t i
    for i in range(count):
        exponents[i], bs[i] = a[i] - 1, 2
    pow_all(job, bs, each(exponents), count)
    for i in range(count):
        exponents[i] = 1 - a[i] if has_least_u(a[i]) else 0
        least_us[i] = 2.0**63
    pow_all(job, least_us, each(exponents), count)
    for i in range(count):
        plan.a, plan.hat.a_less_one, plan.hat.b = a[i], a[i] - 1, bs[i]
        plan.hat.least_u = least_us[i] if exponents[i] else 0
        out[i] = next_zipf(stream, &plan)
    return count


cdef inline size_t zipf_block(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    cdef const ZipfPlan *plan = <const ZipfPlan *>job.settings
    if plan == NULL:
        return zipf_each(stream, job, <int64_t *>out, wanted)
    if not 1.04 < plan.a < 900:
        return one_by_one(stream, job, out, wanted)
    cdef ZipfFilter hat = plan.hat
    build_flat_envelope(job, &hat.envelope)
    return filter_some(stream, job, ZIPF_TRIALS, &hat, out, wanted)


cdef inline Sampler zipf_sampler() noexcept nogil:
    return new_sampler("d", c"i", zipf_accepts, zipf_prepare, zipf_one, zipf_block)
