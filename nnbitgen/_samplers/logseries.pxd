# The logarithmic series distribution, by Kemp's method (1981): 1 for a uniform v of p or more, and
# otherwise 1 + floor(log v / log q), with q = 1 - (1 - p)^u for a second uniform value.

from libc.math cimport exp, fabs, log, log1p
from libc.stdint cimport int64_t, uint64_t

from nnbitgen._samplers.geometric cimport GEOMETRIC_RATE_FORMULA
from nnbitgen._samplers.job cimport Cell, Job, Sampler, all_within, at, new_sampler
from nnbitgen._samplers.numpys cimport NUMPY_LOGSERIES, here, numpys_count
from nnbitgen._samplers.patterns cimport apply1, by_definition, hop
from nnbitgen._stream.backend cimport kernels
from nnbitgen._stream.buffer cimport Stream, next_unit


cdef struct LogseriesPlan:
    double p
    double r  # log(1 - p)


cdef inline int64_t next_logseries(Stream *stream, double p, double r) noexcept nogil:
    cdef size_t mark = here(stream)
    cdef double v = next_unit(stream)
    if v >= p:
        return 1
    # Within 1e-15 of NumPy's, since |r u| exp(r u) < 1.
    cdef double q = 1 - exp(r * next_unit(stream)), log_q, x
    if (v > q * q + 4e-15) & (fabs(v - q) > 2e-15):
        return 1 + (v < q)
    if v > 0 and 0 < q < 1:
        log_q = log(q)
        x = log(v) / log_q
        if fabs(x - <int64_t>x - 0.5) < 0.5 - x * 2e-15 * (1 - 1 / (q * log_q)):
            return 1 + <int64_t>x
    return numpys_count(stream, mark, NUMPY_LOGSERIES, p)


cdef inline void survey_logseries(
    Job *job, const uint64_t *_, const double *units, size_t count, uint64_t *out
) noexcept nogil:
    cdef const LogseriesPlan *plan = <const LogseriesPlan *>job.settings
    kernels.logseries_survey(units, count, plan.p, plan.r, out)


cdef inline bint logseries_accepts(const Job *job, size_t count) noexcept nogil:
    return all_within(job.parameters[0], count, 0, 1 - 2.0**-53)


cdef inline void logseries_prepare(void *plan, const Cell *parameters) noexcept nogil:
    (<LogseriesPlan *>plan)[0] = LogseriesPlan(parameters[0].real, log1p(-parameters[0].real))


cdef inline void logseries_one(Stream *stream, const void *address, void *out) noexcept nogil:
    cdef const LogseriesPlan *plan = <const LogseriesPlan *>address
    (<int64_t *>out)[0] = next_logseries(stream, plan.p, plan.r)


cdef inline size_t logseries_block(
    Stream *stream, Job *job, void *out, size_t wanted
) noexcept nogil:
    cdef double *rates = job.scratch.columns[0]
    cdef double p = at(job.parameters[0], 0)
    cdef size_t i
    if job.settings != NULL and p > 0.15:
        return hop(stream, job, survey_logseries, 1.1 + p, by_definition, <int64_t *>out, wanted)
    apply1(GEOMETRIC_RATE_FORMULA, rates, wanted, job.parameters[0])
    for i in range(wanted):
        (<int64_t *>out)[i] = next_logseries(stream, at(job.parameters[0], i), -rates[i])
    return wanted


cdef inline Sampler logseries_sampler() noexcept nogil:
    return new_sampler(
        "d", c"i", logseries_accepts, logseries_prepare, logseries_one, logseries_block
    )
