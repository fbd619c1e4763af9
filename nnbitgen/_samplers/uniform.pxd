# Uniform values, and the triangular distribution: one word a value.

from libc.float cimport DBL_MAX
from libc.math cimport sqrt
from libc.stdint cimport int32_t

from nnbitgen._samplers.job cimport (
    Cell,
    Job,
    Sampler,
    always,
    at,
    each,
    new_sampler,
    read_halves,
    taking_bits,
    unpadded,
    without_columns,
)
from nnbitgen._samplers.numpys cimport multiply_add
from nnbitgen._samplers.patterns cimport apply3, apply4, draw_units, some_units
from nnbitgen._stream.backend cimport kernels
from nnbitgen._stream.bits cimport bits_of
from nnbitgen._stream.buffer cimport Stream, next_half, next_unit


cdef extern from "backend.h":
    enum:
        TRIANGULAR_FORMULA
        UNIFORM_FORMULA


cdef inline float next_unit_32(Stream *stream) noexcept nogil:
    return <float>(<int32_t>(next_half(stream) >> 8) * 2.0**-24)


cdef inline void unit_one(Stream *stream, const void *_, void *out) noexcept nogil:
    (<double *>out)[0] = next_unit(stream)


cdef inline size_t unit_block(Stream *stream, Job *_, void *out, size_t wanted) noexcept nogil:
    return some_units(stream, <double *>out, wanted)


cdef inline Sampler unit_sampler() noexcept nogil:
    return taking_bits(64, unpadded(new_sampler("", c"d", always, NULL, unit_one, unit_block)))


cdef inline void unit_32_one(Stream *stream, const void *_, void *out) noexcept nogil:
    (<float *>out)[0] = next_unit_32(stream)


cdef inline size_t unit_32_block(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    cdef size_t count = min(wanted, <size_t>2048)
    kernels.unit_floats(read_halves(stream, job.scratch.words, count), count, <float *>out)
    return count


cdef inline Sampler unit_32_sampler() noexcept nogil:
    cdef Sampler sampler = new_sampler("", c"f", always, NULL, unit_32_one, unit_32_block)
    return taking_bits(32, unpadded(sampler))


cdef inline bint uniform_accepts(const Job *job, size_t count) noexcept nogil:
    cdef size_t i
    cdef bint valid = True
    for i in range(count):
        valid &= bits_of(at(job.parameters[1], i) - at(job.parameters[0], i)) <= bits_of(DBL_MAX)
    return valid


cdef inline void uniform_one(Stream *stream, const void *plan, void *out) noexcept nogil:
    cdef double low = (<Cell *>plan)[0].real, high = (<Cell *>plan)[1].real
    (<double *>out)[0] = multiply_add(high - low, next_unit(stream), low)


cdef inline size_t uniform_block(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    draw_units(stream, <double *>out, wanted)
    apply3(UNIFORM_FORMULA, out, wanted, each(out), job.parameters[0], job.parameters[1])
    return wanted


cdef inline Sampler uniform_sampler() noexcept nogil:
    return taking_bits(
        64,
        without_columns(new_sampler("dd", c"d", uniform_accepts, NULL, uniform_one, uniform_block)),
    )


cdef inline bint triangular_accepts(const Job *job, size_t count) noexcept nogil:
    cdef size_t i
    cdef bint valid = True
    cdef double left, mode, right
    for i in range(count):
        left, mode = at(job.parameters[0], i), at(job.parameters[1], i)
        right = at(job.parameters[2], i)
        valid &= (left <= mode) & (mode <= right) & (left < right) & (right - left < 1e150)
    return valid


cdef inline void triangular_one(Stream *stream, const void *plan, void *out) noexcept nogil:
    cdef double left = (<Cell *>plan)[0].real, mode = (<Cell *>plan)[1].real
    cdef double right = (<Cell *>plan)[2].real, base = right - left, unit = next_unit(stream)
    if unit <= (mode - left) / base:
        (<double *>out)[0] = left + sqrt(unit * ((mode - left) * base))
    else:
        (<double *>out)[0] = right - sqrt((1 - unit) * ((right - mode) * base))


cdef inline size_t triangular_block(
    Stream *stream, Job *job, void *out, size_t wanted
) noexcept nogil:
    draw_units(stream, <double *>out, wanted)
    apply4(
        TRIANGULAR_FORMULA, out, wanted, each(out),
        job.parameters[0], job.parameters[1], job.parameters[2],
    )
    return wanted


cdef inline Sampler triangular_sampler() noexcept nogil:
    return taking_bits(
        64, new_sampler("ddd", c"d", triangular_accepts, NULL, triangular_one, triangular_block)
    )
