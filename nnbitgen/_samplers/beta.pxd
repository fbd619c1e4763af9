# The beta distribution: x / (x + y), for two gammas. When neither parameter exceeds 1, x and y are
# powers of uniform values whose sum is at most 1 (Jöhnk, 1964).

from libc.math cimport exp, log, log1p, pow

from nnbitgen._samplers.chisquare cimport two_positive
from nnbitgen._samplers.elementary cimport pow_all
from nnbitgen._samplers.gamma cimport Shape, derive_shape, next_gamma, shape_of
from nnbitgen._samplers.job cimport Cell, Job, Sampler, each, new_sampler
from nnbitgen._samplers.numpys cimport before_numpy_2_1
from nnbitgen._samplers.patterns cimport attempt, by_definition, draw_units
from nnbitgen._stream.backend cimport BLOCK, Parameter
from nnbitgen._stream.bits cimport unlikely
from nnbitgen._stream.buffer cimport Stream, next_unit


cdef extern from "backend.h":
    enum:
        BETA_TRIALS

cdef struct BetaPlan:
    Shape a
    Shape b


cdef inline bint is_coin(double a, double b) noexcept nogil:
    """NumPy's bound, below which the value is all but surely 0 or 1."""
    return a < 3e-103 and b < 3e-103


cdef inline double after_underflow(
    double a, double b, double u, double v, double x, double y
) noexcept nogil:
    if before_numpy_2_1 and x + y > 0:
        return x / (x + y)
    cdef double log_x = log(u) / a, log_y = log(v) / b, top = log_x if log_x > log_y else log_y
    if before_numpy_2_1:
        return exp(log_x - top - log(exp(log_x - top) + exp(log_y - top)))
    cdef double difference = log_x - log_y
    if difference > 0:
        return exp(-log1p(exp(-difference)))
    return exp(difference - log1p(exp(difference)))


cdef inline bint johnk_trial(
    double a, double b, double u, double v, double x, double y, double *out
) noexcept nogil:
    # The powers are the library's, and their sum has nothing to fuse: no margin is needed.
    if unlikely(x == 0 or y == 0):
        out[0] = after_underflow(a, b, u, v, x, y)
        return u + v > 0 and x + y <= 1
    out[0] = x / (x + y)
    return x + y <= 1


cdef inline double next_beta(Stream *stream, const BetaPlan *plan) noexcept nogil:
    cdef double a = plan.a.shape, b = plan.b.shape, u, v, value = 0
    if a > 1 or b > 1:
        u = next_gamma(stream, &plan.a)
        return u / (u + next_gamma(stream, &plan.b))
    if is_coin(a, b):
        return (a + b) * next_unit(stream) < a
    while True:
        u = next_unit(stream)
        v = next_unit(stream)
        if johnk_trial(a, b, u, v, pow(u, 1 / a), pow(v, 1 / b), &value):
            return value


cdef inline size_t johnk_block(
    Stream *stream, Job *job, double a, double b, double *out, size_t wanted
) noexcept nogil:
    cdef double *units = job.scratch.columns[0]
    cdef double *powers = job.scratch.columns[1]
    cdef double *exponents = job.scratch.columns[2]
    cdef size_t i, made = 0, count = min(2 * wanted, <size_t>BLOCK)
    draw_units(stream, units, count)
    for i in range(count):
        powers[i] = units[i]
    for i in range(count // 2):
        exponents[2 * i], exponents[2 * i + 1] = 1 / a, 1 / b
    pow_all(job, powers, each(exponents), count)
    for i in range(0, count, 2):
        made += johnk_trial(a, b, units[i], units[i + 1], powers[i], powers[i + 1], out + made)
    return made


cdef inline void beta_prepare(void *plan, const Cell *parameters) noexcept nogil:
    (<BetaPlan *>plan).a = shape_of(parameters[0].real)
    (<BetaPlan *>plan).b = shape_of(parameters[1].real)


cdef inline void beta_one(Stream *stream, const void *plan, void *out) noexcept nogil:
    (<double *>out)[0] = next_beta(stream, <const BetaPlan *>plan)


cdef inline size_t beta_block(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    cdef Parameter inputs[4]
    cdef double a = job.parameters[0].values[0], b = job.parameters[1].values[0]
    if job.settings != NULL and a <= 1 and b <= 1 and not is_coin(a, b):
        return johnk_block(stream, job, a, b, <double *>out, wanted)
    derive_shape(job, wanted, job.parameters[0], 0, 1, inputs, 0)
    derive_shape(job, wanted, job.parameters[1], 0, 1, inputs, 2)
    return attempt(stream, job, BETA_TRIALS, 4, inputs, by_definition, out, wanted)


cdef inline Sampler beta_sampler() noexcept nogil:
    return new_sampler("dd", c"d", two_positive, beta_prepare, beta_one, beta_block)
