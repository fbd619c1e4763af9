# The gamma distribution. Above a shape of 1 it is Marsaglia and Tsang's method (2000): a uniform
# value accepts d (1 + c x)^3, for a normal x. Below 1 it is rejection from a Weibull density.

from libc.float cimport DBL_MAX
from libc.math cimport fabs, log, pow, sqrt

from nnbitgen._samplers.elementary cimport log_all, pow_all, rough_log
from nnbitgen._samplers.exponential cimport exponentials, not_negative
from nnbitgen._samplers.job cimport Cell, Job, Sampler, all_within, at, each, new_sampler, scalar
from nnbitgen._samplers.numpys cimport NUMPY_GAMMA, here, multiply_add, numpys_real
from nnbitgen._samplers.patterns cimport (
    PRODUCT_FORMULA,
    apply2,
    apply3,
    attempt,
    derive1,
    derive3,
)
from nnbitgen._samplers.ziggurat cimport next_exponential, next_normal
from nnbitgen._stream.backend cimport COLUMN, Parameter, kernels
from nnbitgen._stream.bits cimport unlikely
from nnbitgen._stream.buffer cimport Stream, next_unit


cdef extern from "backend.h":
    enum:
        GAMMA_C_FORMULA
        GAMMA_D_FORMULA
        SMALL_GAMMA_BASE_FORMULA
        SMALL_GAMMA_TAIL_FORMULA
        GAMMA_TRIALS
        SMALL_GAMMA_DRAWS_TRIALS

cdef struct Shape:
    double shape
    double d
    double c

cdef struct GammaPlan:
    Shape shape
    double scale

# A block of any shapes, with a list of those below 1.
cdef struct Mixed:
    double bases[COLUMN]
    double exponents[COLUMN]
    size_t places[COLUMN]
    size_t count
    Parameter shapes
    double factor
    const Parameter *inputs


cdef inline Shape shape_of(double shape) noexcept nogil:
    cdef Shape result
    result.shape, result.d = shape, shape - 1.0 / 3.0
    result.c = 1 / sqrt(9 * result.d) if shape > 1 else 0
    return result


cdef inline void plan_gamma(void *plan, double shape, double scale) noexcept nogil:
    (<GammaPlan *>plan).shape, (<GammaPlan *>plan).scale = shape_of(shape), scale


cdef inline double next_base(Stream *stream, double shape) noexcept nogil:
    """For a shape below 1: what is raised to 1 / shape to give the value.

    Rough logarithms nearly always settle the test. NumPy's compares the value as it is, with
    nothing to fuse, so the rest needs no margin.
    """
    cdef double base, limit, excess, gap
    while True:
        base = next_unit(stream)
        limit = next_exponential(stream)
        if base > 1 - shape:
            excess = -log((1 - base) / shape)
            base, limit = multiply_add(shape, excess, 1 - shape), limit + excess
        gap = shape * rough_log(limit) - rough_log(base)
        if unlikely(fabs(gap) < 2e-3 or limit == 0):
            gap = 1 if pow(base, 1 / shape) <= limit else -1
        if gap > 0:
            return base


cdef inline bint surely_accepted(double d, double root, double unit) noexcept nogil:
    """With t = root - 1, the test is log(unit) < -3d times the integral of s^3 / (1 + s) from 0
    to t. That integral is at most t^4 / (4 min(1, root)), and log(unit) <= unit - 1. NumPy's form
    of the test errs by some 5e-16 d."""
    cdef double square = (root - 1) * (root - 1), bound = 0.75 * d * square * square
    cdef double room = 1 - 1e-12 - 1e-14 * d - unit
    return room > bound and room * root > bound


cdef inline int close_verdict(
    double d, double normal, double cube, double unit, double precision
) noexcept nogil:
    """NumPy's two tests: 1 to accept, -1 to reject, 0 for a near tie. `precision` is 8 ULP."""
    cdef double square = normal * normal, squeeze = 1 - 0.0331 * square * square - unit
    if squeeze > precision:
        return 1
    cdef double log_cube = log(cube), log_unit = log(unit)
    cdef double gap = 0.5 * square + d * (1 - cube + log_cube) - log_unit
    cdef double margin = precision * (square + d * (fabs(1 - cube) + fabs(log_cube)) - log_unit)
    return (gap > margin) - (gap < -margin and squeeze < -precision)


cdef inline double next_large_gamma(Stream *stream, const Shape *shape) noexcept nogil:
    cdef double normal, root, cube, unit
    cdef size_t mark
    cdef int verdict = -1
    while verdict:
        mark = here(stream)
        normal = next_normal(stream)
        root = multiply_add(shape.c, normal, 1)
        if root < 1e-15:
            verdict = -(root < -1e-15)
            continue
        cube = root * root * root
        unit = next_unit(stream)
        if surely_accepted(shape.d, root, unit):
            return shape.d * cube
        verdict = close_verdict(shape.d, normal, cube, unit, 2.0**-49)
        if verdict > 0:
            return shape.d * cube
    return numpys_real(stream, mark, NUMPY_GAMMA, shape.shape, 0)


cdef inline double next_gamma(Stream *stream, const Shape *shape) noexcept nogil:
    if shape.shape > 1:
        return next_large_gamma(stream, shape)
    if shape.shape == 1:
        return next_exponential(stream)
    return pow(next_base(stream, shape.shape), 1 / shape.shape) if shape.shape > 0 else 0


cdef inline void derive_shape(
    Job *job, size_t count, Parameter x, double offset, double factor, Parameter *inputs, int slot
) noexcept nogil:
    """Put d and c for the shapes (x + offset) * factor in two inputs and columns, from `slot`."""
    inputs[slot] = derive3(
        GAMMA_D_FORMULA, job.scratch.columns[slot], count, x, scalar(&offset), scalar(&factor)
    )
    inputs[slot + 1] = derive1(GAMMA_C_FORMULA, job.scratch.columns[slot + 1], count, inputs[slot])


cdef inline void redo_small_draws(Stream *stream, Job *_, size_t i, void *out) noexcept nogil:
    (<double *>out)[i] = next_unit(stream)
    (<double *>out)[i + COLUMN] = next_exponential(stream)


cdef inline size_t keep_small_gammas(
    Job *job, double shape, double *out, size_t trials
) noexcept nogil:
    """As `next_base` and its power, a stage at a time, for the uniform values in column 0 and the
    exponential ones in column 1. Return how many trials were accepted."""
    cdef double *bases = job.scratch.columns[0]
    cdef double *limits = job.scratch.columns[1]
    cdef double *logarithms = job.scratch.columns[2]
    cdef double power = 1 / shape
    cdef size_t i
    apply2(SMALL_GAMMA_TAIL_FORMULA, logarithms, trials, each(bases), scalar(&shape))
    log_all(job, logarithms, trials)
    apply3(SMALL_GAMMA_BASE_FORMULA, bases, trials, each(bases), scalar(&shape), each(logarithms))
    pow_all(job, bases, scalar(&power), trials)
    for i in range(trials):
        limits[i] -= logarithms[i]
    return kernels.keep_up_to(bases, limits, trials, out)


cdef inline size_t small_gammas(
    Stream *stream, Job *job, double shape, double *out, size_t trials
) noexcept nogil:
    cdef double *draws = job.scratch.columns[0]
    attempt(stream, job, SMALL_GAMMA_DRAWS_TRIALS, 2, NULL, redo_small_draws, draws, trials)
    return keep_small_gammas(job, shape, out, trials)


cdef inline void note_base(Stream *stream, Mixed *mixed, double shape, size_t i) noexcept nogil:
    """Draw the block's value `i`, for a shape below 1, all but its power."""
    mixed.bases[mixed.count] = next_base(stream, shape)
    mixed.exponents[mixed.count], mixed.places[mixed.count] = 1 / shape, i
    mixed.count += 1


cdef inline void take_powers(Job *job, Mixed *mixed, Parameter scale, double *out) noexcept nogil:
    cdef size_t i
    if mixed.count:
        pow_all(job, mixed.bases, each(mixed.exponents), mixed.count)
    for i in range(mixed.count):
        out[mixed.places[i]] = at(scale, mixed.places[i]) * mixed.bases[i]


cdef inline void redo_gamma(Stream *stream, Job *job, size_t i, void *out) noexcept nogil:
    cdef Mixed *mixed = <Mixed *>job.scratch.tables
    cdef Shape shape
    shape.shape = at(mixed.shapes, i) * mixed.factor
    if 0 < shape.shape < 1:
        note_base(stream, mixed, shape.shape, i)
    else:
        shape.d, shape.c = at(mixed.inputs[0], i), at(mixed.inputs[1], i)
        (<double *>out)[i] = at(mixed.inputs[2], i) * next_gamma(stream, &shape)


cdef inline size_t mixed_gammas(
    Stream *stream, Job *job, Parameter shapes, double factor, const Parameter *inputs,
    double *out, size_t count,
) noexcept nogil:
    """For any shapes, and the inputs d, c and scale."""
    cdef Mixed *mixed = <Mixed *>job.scratch.tables
    mixed.shapes, mixed.factor, mixed.inputs, mixed.count = shapes, factor, inputs, 0
    attempt(stream, job, GAMMA_TRIALS, 2, inputs, redo_gamma, out, count)
    take_powers(job, mixed, inputs[2], out)
    return count


cdef inline size_t gammas(
    Stream *stream, Job *job, double factor, Parameter scale, void *out, size_t wanted
) noexcept nogil:
    """A block, whose shapes are the job's first parameter times `factor`."""
    cdef Parameter inputs[3]
    cdef double shape = job.parameters[0].values[0] * factor
    if job.parameters[0].step or not 0 < shape <= 1:
        derive_shape(job, wanted, job.parameters[0], 0, factor, inputs, 0)
        inputs[2] = scale
        return mixed_gammas(stream, job, job.parameters[0], factor, inputs, <double *>out, wanted)
    if shape == 1:
        wanted = exponentials(stream, job, out, wanted)
    else:
        wanted = small_gammas(stream, job, shape, <double *>out, wanted)
    apply2(PRODUCT_FORMULA, out, wanted, each(out), scale)
    return wanted


cdef inline void gamma_one(Stream *stream, const void *address, void *out) noexcept nogil:
    cdef const GammaPlan *plan = <const GammaPlan *>address
    (<double *>out)[0] = plan.scale * next_gamma(stream, &plan.shape)


cdef inline void standard_gamma_prepare(void *plan, const Cell *parameters) noexcept nogil:
    plan_gamma(plan, parameters[0].real, 1)


cdef inline size_t standard_gamma_block(
    Stream *stream, Job *job, void *out, size_t wanted
) noexcept nogil:
    cdef double scale = 1
    return gammas(stream, job, 1, scalar(&scale), out, wanted)


cdef inline Sampler standard_gamma_sampler() noexcept nogil:
    return new_sampler(
        "d", c"d", not_negative, standard_gamma_prepare, gamma_one, standard_gamma_block
    )


cdef inline bint gamma_accepts(const Job *job, size_t count) noexcept nogil:
    return not_negative(job, count) and all_within(job.parameters[1], count, 0, DBL_MAX)


cdef inline void gamma_prepare(void *plan, const Cell *parameters) noexcept nogil:
    plan_gamma(plan, parameters[0].real, parameters[1].real)


cdef inline size_t gamma_block(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    return gammas(stream, job, 1, job.parameters[1], out, wanted)


cdef inline Sampler gamma_sampler() noexcept nogil:
    return new_sampler("dd", c"d", gamma_accepts, gamma_prepare, gamma_one, gamma_block)
