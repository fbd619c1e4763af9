"""The gamma distribution as NumPy draws it, and those that are built on it."""

from libc.float cimport DBL_MAX
from libc.math cimport log, pow, sqrt

from nnbitgen._stream.backend cimport Parameter, kernels
from nnbitgen._methods.elementwise cimport Distribution, all_within, at
from nnbitgen._methods.engine cimport multiply_add
from nnbitgen._stream.buffer cimport Stream, next_word, unit_double
from nnbitgen._samplers.ziggurat cimport EXPONENTIAL, NORMAL, ziggurat_one, ziggurat_some


# Outside these, rounding in NumPy's own test outgrows the margin of ours, or a half underflows.
cdef double LEAST_SHAPE = 1e-300, GREATEST_SHAPE = 1e9

cdef enum:
    MOST_TRIALS = 256

cdef struct Shape:
    double shape
    double d  # d and c are as in Marsaglia and Tsang (2000)
    double c
    double sure_below  # 1, less a margin for rounding


cdef inline Shape prepared(double shape) noexcept nogil:
    cdef double d = shape - 1.0 / 3.0
    return Shape(shape, d, 1 / sqrt(9 * d) if shape > 1 else 0, 1 - 1e-12 * (d + 10))


cdef size_t try_small_shape(
    Stream *stream, double shape, double *out, size_t trials
) noexcept nogil:
    """For shape < 1: rejection from a Weibull density. Return how many trials were accepted.

    Each stage runs over all the trials, so that the C library's calls overlap and no branch
    depends on a draw.
    """
    cdef double bases[MOST_TRIALS]
    cdef double limits[MOST_TRIALS]
    cdef size_t in_tail[MOST_TRIALS]
    cdef size_t i, trial, tails = 0, accepted = 0
    cdef double excess, power = 1 / shape
    for trial in range(trials):
        bases[trial] = unit_double(next_word(stream))
        limits[trial] = ziggurat_one(stream, EXPONENTIAL)
        in_tail[tails] = trial
        tails += bases[trial] > 1 - shape
    for i in range(tails):
        trial = in_tail[i]
        excess = -log((1 - bases[trial]) / shape)
        bases[trial] = multiply_add(shape, excess, 1 - shape)
        limits[trial] += excess
    for trial in range(trials):
        bases[trial] = pow(bases[trial], power)
    for trial in range(trials):
        out[accepted] = bases[trial]
        accepted += bases[trial] <= limits[trial]
    return accepted


cdef double small_shape(Stream *stream, double shape) noexcept nogil:
    cdef double value = 0
    while not try_small_shape(stream, shape, &value, 1):
        pass
    return value


cdef bint exactly_accepted(double d, double normal, double cube, double unit) noexcept nogil:
    cdef double square = normal * normal
    return (
        unit < 1 - 0.0331 * square * square
        or log(unit) < 0.5 * normal * normal + d * (1 - cube + log(cube))
    )


cdef inline double next_gamma(Stream *stream, const Shape *shape) noexcept nogil:
    cdef double normal, root, cube, unit, t
    if shape.shape <= 1:
        if shape.shape == 1:
            return ziggurat_one(stream, EXPONENTIAL)
        return small_shape(stream, shape.shape)
    while True:
        normal = ziggurat_one(stream, NORMAL)
        root = multiply_add(shape.c, normal, 1)
        if root <= 0:
            continue
        cube = root * root * root
        unit = unit_double(next_word(stream))
        # With t = root - 1, the exact test is log(unit) < -3d times the integral of s^3 / (1 + s)
        # from 0 to t. That integral is at most t^4 / (4 min(1, root)), and log(unit) <= unit - 1,
        # so this settles nearly every acceptance without a logarithm.
        t = root - 1
        if (
            (shape.sure_below - unit) * min(root, 1.0) > 0.75 * shape.d * (t * t) * (t * t)
            or exactly_accepted(shape.d, normal, cube, unit)
        ):
            return shape.d * cube


cdef class Gamma(Distribution):
    cdef double shape_factor

    def __cinit__(self):
        self.shape_factor = 1

    cdef bint accepts(self, Parameter shape, Parameter scale, size_t count) noexcept nogil:
        return (
            all_within(shape, count, LEAST_SHAPE, GREATEST_SHAPE)
            and all_within(scale, count, 0, DBL_MAX)
        )

    cdef double one(self, Stream *stream, double shape, double scale) noexcept nogil:
        cdef Shape ready = prepared(self.shape_factor * shape)
        return scale * next_gamma(stream, &ready)

    cdef size_t some(
        self, Stream *stream, Parameter shape, Parameter scale, double *out, size_t wanted
    ) noexcept nogil:
        cdef size_t i
        if shape.step:
            return Distribution.some(self, stream, shape, scale, out, wanted)
        cdef Shape ready = prepared(self.shape_factor * shape.values[0])
        if ready.shape <= 1:
            if ready.shape == 1:
                wanted = ziggurat_some(stream, EXPONENTIAL, out, wanted)
            else:
                wanted = try_small_shape(stream, ready.shape, out, min(wanted, <size_t>MOST_TRIALS))
            kernels.scale(out, wanted, scale)
            return wanted
        for i in range(wanted):
            out[i] = at(scale, i) * next_gamma(stream, &ready)
        return wanted


cdef class ChiSquare(Gamma):
    """Takes the degrees of freedom, and a scale of 2."""

    def __cinit__(self):
        self.shape_factor = 0.5


cdef inline double next_t(Stream *stream, const Shape *half_df) noexcept nogil:
    cdef double normal = ziggurat_one(stream, NORMAL)
    return sqrt(half_df.shape) * normal / sqrt(next_gamma(stream, half_df))


cdef class StudentT(Distribution):
    cdef bint accepts(self, Parameter df, Parameter _, size_t count) noexcept nogil:
        return all_within(df, count, LEAST_SHAPE, GREATEST_SHAPE)

    cdef double one(self, Stream *stream, double df, double _) noexcept nogil:
        cdef Shape half_df = prepared(df / 2)
        return next_t(stream, &half_df)

    cdef size_t some(
        self, Stream *stream, Parameter df, Parameter _, double *out, size_t wanted
    ) noexcept nogil:
        cdef size_t i
        if df.step:
            return Distribution.some(self, stream, df, _, out, wanted)
        cdef Shape half_df = prepared(df.values[0] / 2)
        for i in range(wanted):
            out[i] = next_t(stream, &half_df)
        return wanted


cdef class F(Distribution):
    cdef bint accepts(self, Parameter dfnum, Parameter dfden, size_t count) noexcept nogil:
        return (
            all_within(dfnum, count, LEAST_SHAPE, GREATEST_SHAPE)
            and all_within(dfden, count, LEAST_SHAPE, GREATEST_SHAPE)
        )

    cdef double one(self, Stream *stream, double dfnum, double dfden) noexcept nogil:
        cdef Shape top = prepared(dfnum / 2), bottom = prepared(dfden / 2)
        cdef double numerator = 2 * next_gamma(stream, &top) * dfden
        return numerator / (2 * next_gamma(stream, &bottom) * dfnum)


# Shapes just above 1 reject most, and reach a negative root.
cdef tuple SHAPES = (1.1, 2.5, 40.0, 1.0, 0.3)
Gamma("standard_gamma", *[(shape, 3000) for shape in SHAPES], (SHAPES,), (2.5,))
Gamma("gamma", *[(shape, 1.7, 3000) for shape in SHAPES], (SHAPES, 0.7), (2.5,))
ChiSquare("chisquare", *[(2 * shape, 3000) for shape in SHAPES], (SHAPES,), (2.5,))
F("f", *[(2 * shape, 4.1, 1000) for shape in SHAPES], (3.3, SHAPES))
StudentT("standard_t", *[(2 * shape, 2000) for shape in SHAPES], (SHAPES,), (2.5,))
