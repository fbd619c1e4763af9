# The Wald, or inverse Gaussian, distribution (Michael, Schucany and Haas, 1976): a uniform value
# picks one of the two roots that a normal value gives.

from libc.math cimport fabs, sqrt

from nnbitgen._samplers.chisquare cimport two_positive
from nnbitgen._samplers.job cimport Cell, Job, Sampler, new_sampler
from nnbitgen._samplers.numpys cimport NUMPY_WALD, here, multiply_add, numpys_real
from nnbitgen._samplers.patterns cimport attempt, by_definition
from nnbitgen._samplers.ziggurat cimport next_normal
from nnbitgen._stream.backend cimport tables
from nnbitgen._stream.buffer cimport Stream, next_unit


cdef extern from "backend.h":
    enum:
        WALD_TRIALS


cdef inline void wald_one(Stream *stream, const void *plan, void *out) noexcept nogil:
    cdef double mean = (<Cell *>plan)[0].real, scale = (<Cell *>plan)[1].real, x
    cdef size_t mark = here(stream)
    cdef double normal = next_normal(stream), y = mean * normal * normal
    if tables.wald_cancels:
        x = multiply_add(mean / (2 * scale), y - sqrt(multiply_add(4 * scale, y, y * y)), mean)
    else:
        x = mean * (1 - 2 / (1 + sqrt(1 + 4 * scale / y)))
    # NumPy's mean / (mean + x) errs by under 2 ULP, and this form by as much.
    cdef double gap = next_unit(stream) * (mean + x) - mean
    if mean + x > 0 and fabs(gap) > 1e-14 * (mean + x) + 1e-300:
        (<double *>out)[0] = x if gap < 0 else mean * mean / x
    else:
        (<double *>out)[0] = numpys_real(stream, mark, NUMPY_WALD, mean, scale)


cdef inline size_t wald_block(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    return attempt(stream, job, WALD_TRIALS, 2, job.parameters, by_definition, out, wanted)


cdef inline Sampler wald_sampler() noexcept nogil:
    return new_sampler("dd", c"d", two_positive, NULL, wald_one, wald_block)
