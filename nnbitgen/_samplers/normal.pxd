# Normal values, and the distributions that are a function of one or two of them.

from libc.float cimport DBL_MAX
from libc.math cimport exp

from nnbitgen._samplers.elementary cimport exp_all
from nnbitgen._samplers.job cimport (
    Cell,
    Job,
    Sampler,
    all_within,
    always,
    each,
    new_sampler,
    unpadded,
    without_columns,
)
from nnbitgen._samplers.numpys cimport multiply_add
from nnbitgen._samplers.patterns cimport SCALED_AND_SHIFTED_FORMULA, apply3
from nnbitgen._samplers.ziggurat cimport NORMAL, SINGLE, next_normal, ziggurat_one, ziggurat_some
from nnbitgen._stream.buffer cimport Stream


cdef inline void standard_normal_one(Stream *stream, const void *_, void *out) noexcept nogil:
    (<double *>out)[0] = next_normal(stream)


cdef inline size_t standard_normal_block(
    Stream *stream, Job *job, void *out, size_t wanted
) noexcept nogil:
    return ziggurat_some(stream, job, NORMAL, out, wanted)


cdef inline Sampler standard_normal_sampler() noexcept nogil:
    return unpadded(new_sampler("", c"d", always, NULL, standard_normal_one, standard_normal_block))


cdef inline void normal_32_one(Stream *stream, const void *_, void *out) noexcept nogil:
    (<float *>out)[0] = <float>ziggurat_one(stream, NORMAL | SINGLE)


cdef inline size_t normal_32_block(
    Stream *stream, Job *job, void *out, size_t wanted
) noexcept nogil:
    return ziggurat_some(stream, job, NORMAL | SINGLE, out, wanted)


cdef inline Sampler standard_normal_32_sampler() noexcept nogil:
    return unpadded(new_sampler("", c"f", always, NULL, normal_32_one, normal_32_block))


cdef inline bint scale_is_second(const Job *job, size_t count) noexcept nogil:
    return all_within(job.parameters[1], count, 0, DBL_MAX)


cdef inline void normal_one(Stream *stream, const void *plan, void *out) noexcept nogil:
    cdef double loc = (<Cell *>plan)[0].real, scale = (<Cell *>plan)[1].real
    (<double *>out)[0] = multiply_add(scale, next_normal(stream), loc)


cdef inline size_t normal_block(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    cdef size_t count = ziggurat_some(stream, job, NORMAL, out, wanted)
    apply3(SCALED_AND_SHIFTED_FORMULA, out, count, each(out), job.parameters[0], job.parameters[1])
    return count


cdef inline Sampler normal_sampler() noexcept nogil:
    return without_columns(
        new_sampler("dd", c"d", scale_is_second, NULL, normal_one, normal_block)
    )


cdef inline void lognormal_one(Stream *stream, const void *plan, void *out) noexcept nogil:
    normal_one(stream, plan, out)
    (<double *>out)[0] = exp((<double *>out)[0])


cdef inline size_t lognormal_block(
    Stream *stream, Job *job, void *out, size_t wanted
) noexcept nogil:
    cdef size_t count = normal_block(stream, job, out, wanted)
    exp_all(job, <double *>out, count)
    return count


cdef inline Sampler lognormal_sampler() noexcept nogil:
    return new_sampler("dd", c"d", scale_is_second, NULL, lognormal_one, lognormal_block)


cdef inline void cauchy_one(Stream *stream, const void *_, void *out) noexcept nogil:
    cdef double numerator = next_normal(stream)
    (<double *>out)[0] = numerator / next_normal(stream)


cdef inline size_t cauchy_block(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    cdef double *pairs = <double *>job.scratch.columns
    cdef size_t i, count = ziggurat_some(stream, job, NORMAL, pairs, 2 * wanted)
    if count % 2:
        pairs[count] = next_normal(stream)
    for i in range((count + 1) // 2):
        (<double *>out)[i] = pairs[2 * i] / pairs[2 * i + 1]
    return (count + 1) // 2


cdef inline Sampler cauchy_sampler() noexcept nogil:
    return new_sampler("", c"d", always, NULL, cauchy_one, cauchy_block)
