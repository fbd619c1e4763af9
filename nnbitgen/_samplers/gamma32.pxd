# The gamma distribution in float32: the methods of gamma.pxd, with every step rounded to a float.

from libc.float cimport FLT_MAX
from libc.math cimport NAN, fabsf, fmaf, logf, powf, sqrtf
from libc.stdint cimport uint32_t

from nnbitgen._samplers.exponential cimport exponentials_32
from nnbitgen._samplers.gamma cimport close_verdict, surely_accepted
from nnbitgen._samplers.job cimport Cell, Job, Sampler, all_within, new_sampler
from nnbitgen._samplers.numpys cimport NUMPY_GAMMA_32, here, numpys_real
from nnbitgen._samplers.patterns cimport TWO_HALVES, attempt
from nnbitgen._samplers.uniform cimport next_unit_32
from nnbitgen._samplers.ziggurat cimport EXPONENTIAL, NORMAL, SINGLE, ziggurat_one
from nnbitgen._stream.backend cimport Parameter, tables
from nnbitgen._stream.buffer cimport Stream


cdef extern from "backend.h":
    enum:
        GAMMA_32_TRIALS

cdef struct Shape32:
    float shape
    float d
    float c
    float margin


cdef inline float multiply_add_32(float x, float y, float z) noexcept nogil:
    return fmaf(x, y, z) if tables.numpy_fuses else x * y + z


cdef inline float next_small_gamma_32(Stream *stream, float shape) noexcept nogil:
    cdef float base, limit, excess, value, one = 1
    while True:
        base = next_unit_32(stream)
        limit = <float>ziggurat_one(stream, EXPONENTIAL | SINGLE)
        if base > one - shape:
            excess = -logf((one - base) / shape)
            base, limit = multiply_add_32(shape, excess, one - shape), limit + excess
        value = powf(base, one / shape)
        if value <= limit:
            return value


cdef inline float next_large_gamma_32(Stream *stream, const Shape32 *shape) noexcept nogil:
    cdef float normal, root, cube, unit
    cdef size_t mark
    cdef uint32_t has_half, half
    cdef int verdict = -1
    while verdict:
        mark, has_half, half = here(stream), stream.has_half, stream.half
        normal = <float>ziggurat_one(stream, NORMAL | SINGLE)
        root = multiply_add_32(shape.c, normal, 1)
        if root < 1e-6:
            verdict = -(root < -1e-6)
            continue
        cube = root * root * root
        unit = next_unit_32(stream)
        if surely_accepted(shape.d, root, unit + shape.margin * (1 + normal * normal)):
            return shape.d * cube
        verdict = close_verdict(shape.d, normal, cube, unit, 2.0**-20)
        if verdict > 0:
            return shape.d * cube
    stream.has_half, stream.half = has_half, half
    return <float>numpys_real(stream, mark, NUMPY_GAMMA_32, shape.shape, 0)


cdef inline bint gamma_32_accepts(const Job *job, size_t count) noexcept nogil:
    return all_within(job.parameters[0], count, 0, FLT_MAX / 16)


cdef inline void gamma_32_prepare(void *plan, const Cell *parameters) noexcept nogil:
    cdef float shape = <float>parameters[0].real, one = 1, three = 3, nine = 9
    cdef float d = shape - one / three, root = sqrtf(nine * fabsf(d))
    # Roundings move the test by a few ULP of d (1 - cube), which is about root * normal / 3.
    (<Shape32 *>plan)[0] = Shape32(shape, d, one / root, <float>(2.0**-20 * (root + 2)))


cdef inline void gamma_32_one(Stream *stream, const void *address, void *out) noexcept nogil:
    cdef const Shape32 *plan = <const Shape32 *>address
    cdef float value = 0
    if plan.shape > 1:
        value = next_large_gamma_32(stream, plan)
    elif plan.shape == 1:
        value = <float>ziggurat_one(stream, EXPONENTIAL | SINGLE)
    elif plan.shape > 0:
        value = next_small_gamma_32(stream, plan.shape)
    (<float *>out)[0] = value


cdef inline void redo_gamma_32(Stream *stream, Job *job, size_t i, void *out) noexcept nogil:
    cdef Shape32 *shapes = <Shape32 *>job.scratch.tables
    cdef float value = 0
    gamma_32_one(stream, shapes + i * job.parameters[0].step, &value)
    (<double *>out)[i] = value


cdef inline size_t gamma_32_block(
    Stream *stream, Job *job, void *out, size_t wanted
) noexcept nogil:
    cdef Shape32 *shapes = <Shape32 *>job.scratch.tables
    cdef double *values = job.scratch.columns[3]
    cdef Parameter inputs[3]
    cdef size_t i, step = job.parameters[0].step
    for i in range(wanted if step else 1):
        gamma_32_prepare(shapes + i, <Cell *>job.parameters[0].values + i)
        job.scratch.columns[0][i] = shapes[i].d if shapes[i].shape > 1 else NAN
        job.scratch.columns[1][i], job.scratch.columns[2][i] = shapes[i].c, shapes[i].margin
    if not step and shapes.shape == 1:
        return exponentials_32(stream, job, out, wanted)
    if not step and 0 < shapes.shape < 1:
        for i in range(wanted):
            (<float *>out)[i] = next_small_gamma_32(stream, shapes.shape)
        return wanted
    for i in range(3):
        inputs[i] = Parameter(&job.scratch.columns[i][0], step)
    attempt(stream, job, GAMMA_32_TRIALS, TWO_HALVES, inputs, redo_gamma_32, values, wanted)
    for i in range(wanted):
        (<float *>out)[i] = <float>values[i]
    return wanted


cdef inline Sampler gamma_32_sampler() noexcept nogil:
    return new_sampler("f", c"f", gamma_32_accepts, gamma_32_prepare, gamma_32_one, gamma_32_block)
