# Geometric counts: from p = 1/3 up by a search among the sums of the probabilities, and below it
# by rounding up an exponential value.

from libc.float cimport DBL_MIN
from libc.math cimport ceil, log1p
from libc.stdint cimport INT64_MAX, int64_t

from nnbitgen._samplers.exponential cimport exponentials
from nnbitgen._samplers.job cimport Cell, Job, Sampler, all_within, each, new_sampler, scalar
from nnbitgen._samplers.numpys cimport NUMPY_GEOMETRIC, here, numpys_count
from nnbitgen._samplers.patterns cimport apply2, attempt, by_definition, derive1
from nnbitgen._samplers.steps cimport WORTH_STEPS, Steps, build_steps, look_up_steps
from nnbitgen._samplers.ziggurat cimport next_exponential
from nnbitgen._stream.backend cimport Parameter, tables
from nnbitgen._stream.buffer cimport Stream, next_unit


cdef extern from "backend.h":
    enum:
        GEOMETRIC_INVERSE_FORMULA
        GEOMETRIC_RATE_FORMULA  # -log(1 - p), within 2 ULP
        GEOMETRIC_TRIALS

cdef struct GeometricPlan:
    double p
    double rate  # 0 for a search


cdef inline int64_t by_search(Stream *stream, double p) noexcept nogil:
    # Under 90 sums, each within 1e-16, fused or not.
    cdef size_t mark = here(stream)
    cdef double term = p, gap = next_unit(stream) - p
    cdef int64_t count = 1
    while gap > 1e-14 and count < 90:
        term *= 1 - p
        gap -= term
        count += 1
    return count if gap < -1e-14 else numpys_count(stream, mark, NUMPY_GEOMETRIC, p)


cdef inline bint geometric_accepts(const Job *job, size_t count) noexcept nogil:
    return all_within(job.parameters[0], count, DBL_MIN, 1)


cdef inline void geometric_prepare(void *plan, const Cell *parameters) noexcept nogil:
    cdef double p = parameters[0].real
    (<GeometricPlan *>plan)[0] = GeometricPlan(p, -log1p(-p) if p < 1.0 / 3.0 else 0)


cdef inline void geometric_one(Stream *stream, const void *address, void *out) noexcept nogil:
    cdef const GeometricPlan *plan = <const GeometricPlan *>address
    if not plan.rate:
        (<int64_t *>out)[0] = by_search(stream, plan.p)
        return
    # The rate is the library's, and a quotient has nothing to fuse: no margin is needed.
    cdef double count = ceil(next_exponential(stream) / plan.rate)
    (<int64_t *>out)[0] = <int64_t>count if count < 2.0**63 else INT64_MAX


cdef inline size_t geometric_block(
    Stream *stream, Job *job, void *out, size_t wanted
) noexcept nogil:
    cdef const GeometricPlan *plan = <const GeometricPlan *>job.settings
    cdef Parameter inputs[2]
    if plan != NULL and plan.rate > 1e-13:  # so that every count is below 2^51
        wanted = exponentials(stream, job, out, wanted)
        apply2(GEOMETRIC_INVERSE_FORMULA, out, wanted, each(out), scalar(&plan.rate))
        return wanted
    if plan != NULL and not plan.rate and job.total >= WORTH_STEPS:
        if not job.tabulated:
            build_steps(<Steps *>job.scratch.tables, plan.p, 0, 1 - plan.p, tables.reciprocals)
        return look_up_steps(stream, job, 1, 1, <int64_t *>out, wanted)
    inputs[0] = job.parameters[0]
    inputs[1] = derive1(GEOMETRIC_RATE_FORMULA, job.scratch.columns[0], wanted, inputs[0])
    return attempt(stream, job, GEOMETRIC_TRIALS, 1, inputs, by_definition, out, wanted)


cdef inline Sampler geometric_sampler() noexcept nogil:
    return new_sampler(
        "d", c"i", geometric_accepts, geometric_prepare, geometric_one, geometric_block
    )
