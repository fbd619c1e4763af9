# Laplace, logistic and Gumbel: loc + scale times the inverse distribution function of a uniform
# value, which is drawn again if it is 0.

from libc.math cimport log

from nnbitgen._samplers.elementary cimport log_all
from nnbitgen._samplers.exponential cimport negate
from nnbitgen._samplers.job cimport Cell, Job, Sampler, each, new_sampler
from nnbitgen._samplers.normal cimport scale_is_second
from nnbitgen._samplers.numpys cimport multiply_add
from nnbitgen._samplers.patterns cimport SCALED_AND_SHIFTED_FORMULA, apply1, apply3, apply4, attempt
from nnbitgen._stream.buffer cimport Stream, next_unit


cdef extern from "backend.h":
    enum:
        LAPLACE_INSIDE_FORMULA
        LAPLACE_OUTSIDE_FORMULA
        ODDS_FORMULA
        OPEN_UNIT_TRIALS


cdef inline double next_open_unit(Stream *stream) noexcept nogil:
    cdef double unit = 0
    while unit == 0:
        unit = next_unit(stream)
    return unit


cdef inline void redo_open_unit(Stream *stream, Job *_, size_t i, void *out) noexcept nogil:
    (<double *>out)[i] = next_open_unit(stream)


cdef inline double *open_units(Stream *stream, Job *job, size_t count) noexcept nogil:
    attempt(stream, job, OPEN_UNIT_TRIALS, 1, NULL, redo_open_unit, job.scratch.columns[0], count)
    return job.scratch.columns[0]


cdef inline void place_one(const void *plan, double value, void *out) noexcept nogil:
    (<double *>out)[0] = multiply_add((<Cell *>plan)[1].real, value, (<Cell *>plan)[0].real)


cdef inline size_t place_all(Job *job, void *out, size_t count) noexcept nogil:
    apply3(SCALED_AND_SHIFTED_FORMULA, out, count, each(out), job.parameters[0], job.parameters[1])
    return count


cdef inline void laplace_one(Stream *stream, const void *plan, void *out) noexcept nogil:
    cdef double unit = next_open_unit(stream)
    place_one(plan, log(unit + unit) if unit < 0.5 else -log(2 - unit - unit), out)


cdef inline size_t laplace_block(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    cdef double *units = open_units(stream, job, wanted)
    apply1(LAPLACE_INSIDE_FORMULA, out, wanted, each(units))
    log_all(job, <double *>out, wanted)
    apply4(
        LAPLACE_OUTSIDE_FORMULA, out, wanted, each(out), each(units),
        job.parameters[0], job.parameters[1],
    )
    return wanted


cdef inline Sampler laplace_sampler() noexcept nogil:
    return new_sampler("dd", c"d", scale_is_second, NULL, laplace_one, laplace_block)


cdef inline void logistic_one(Stream *stream, const void *plan, void *out) noexcept nogil:
    cdef double unit = next_open_unit(stream)
    place_one(plan, log(unit / (1 - unit)), out)


cdef inline size_t logistic_block(
    Stream *stream, Job *job, void *out, size_t wanted
) noexcept nogil:
    apply1(ODDS_FORMULA, out, wanted, each(open_units(stream, job, wanted)))
    log_all(job, <double *>out, wanted)
    return place_all(job, out, wanted)


cdef inline Sampler logistic_sampler() noexcept nogil:
    return new_sampler("dd", c"d", scale_is_second, NULL, logistic_one, logistic_block)


cdef inline void gumbel_one(Stream *stream, const void *plan, void *out) noexcept nogil:
    place_one(plan, -log(-log(1 - next_open_unit(stream))), out)


cdef inline size_t gumbel_block(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    cdef double *units = open_units(stream, job, wanted)
    cdef size_t i, _
    for i in range(wanted):
        (<double *>out)[i] = 1 - units[i]
    for _ in range(2):
        log_all(job, <double *>out, wanted)
        negate(<double *>out, wanted)
    return place_all(job, out, wanted)


cdef inline Sampler gumbel_sampler() noexcept nogil:
    return new_sampler("dd", c"d", scale_is_second, NULL, gumbel_one, gumbel_block)
