"""Distributions that are a function of one uniform, normal or exponential value, or of two."""

from libc.float cimport DBL_MAX, DBL_MIN
from libc.math cimport exp, expm1, fma, log, pow, sqrt
from libc.stdint cimport uint64_t

from nnbitgen._stream.backend cimport Parameter, kernels
from nnbitgen._methods.elementwise cimport Distribution, all_within, at
from nnbitgen._methods.engine cimport BLOCK, SCRATCH_WORDS, aligned, multiply_add, numpy_fuses
from nnbitgen._stream.buffer cimport Stream, next_word, unit_double
from nnbitgen._samplers.uniform cimport unit_doubles
from nnbitgen._samplers.ziggurat cimport EXPONENTIAL, NORMAL, ziggurat_one, ziggurat_some


cdef void scale_and_shift(
    double *values, size_t count, Parameter factor, Parameter shift
) noexcept nogil:
    cdef size_t i
    if not numpy_fuses:
        kernels.scale_and_shift(values, count, factor, shift)
    elif factor.step or shift.step:
        for i in range(count):
            values[i] = fma(at(factor, i), values[i], at(shift, i))
    else:
        fuse_scalars(values, count, factor.values[0], shift.values[0])


cdef inline void fuse_scalars(
    double *values, size_t count, double factor, double shift
) noexcept nogil:
    # Where NumPy fuses, so can the processor, and the compiler vectorises this loop.
    cdef size_t i
    for i in range(count):
        values[i] = fma(factor, values[i], shift)


cdef Parameter widths(Parameter low, Parameter high, size_t count, double *out) noexcept nogil:
    cdef size_t i, step = low.step | high.step
    for i in range(count if step else 1):
        out[i] = at(high, i) - at(low, i)
    return Parameter(out, step)


cdef class Uniform(Distribution):
    def __cinit__(self):
        self.item_bits = 64

    cdef bint accepts(self, Parameter low, Parameter high, size_t count) noexcept nogil:
        cdef double scratch[BLOCK]
        cdef size_t now
        while count:
            now = min(count, <size_t>BLOCK)
            if not all_within(widths(low, high, now, scratch), now, 0, DBL_MAX):
                return False
            low.values += now * low.step
            high.values += now * high.step
            count -= now
        return True

    cdef double one(self, Stream *stream, double low, double high) noexcept nogil:
        return multiply_add(high - low, unit_double(next_word(stream)), low)

    cdef size_t some(
        self, Stream *stream, Parameter low, Parameter high, double *out, size_t wanted
    ) noexcept nogil:
        cdef double scratch[BLOCK]
        # A block that ends on a cache line lets all later ones start on one.
        cdef size_t block = BLOCK - <size_t>out % 64 // sizeof(double)
        cdef size_t count = unit_doubles(stream, NULL, out, min(wanted, block))
        scale_and_shift(out, count, widths(low, high, count, scratch), low)
        return count


cdef class Normal(Distribution):
    cdef bint accepts(self, Parameter loc, Parameter scale, size_t count) noexcept nogil:
        return all_within(scale, count, 0, DBL_MAX)

    cdef double one(self, Stream *stream, double loc, double scale) noexcept nogil:
        return multiply_add(scale, ziggurat_one(stream, NORMAL), loc)

    cdef size_t some(
        self, Stream *stream, Parameter loc, Parameter scale, double *out, size_t wanted
    ) noexcept nogil:
        cdef size_t count = ziggurat_some(stream, NORMAL, out, wanted)
        scale_and_shift(out, count, scale, loc)
        return count


cdef class Lognormal(Normal):
    cdef double one(self, Stream *stream, double mean, double sigma) noexcept nogil:
        return exp(Normal.one(self, stream, mean, sigma))

    cdef size_t some(
        self, Stream *stream, Parameter mean, Parameter sigma, double *out, size_t wanted
    ) noexcept nogil:
        cdef size_t i, count = Normal.some(self, stream, mean, sigma, out, wanted)
        for i in range(count):
            out[i] = exp(out[i])
        return count


cdef class Cauchy(Distribution):
    cdef bint accepts(self, Parameter a, Parameter b, size_t count) noexcept nogil:
        return True

    cdef double one(self, Stream *stream, double a, double b) noexcept nogil:
        cdef double numerator = ziggurat_one(stream, NORMAL)
        return numerator / ziggurat_one(stream, NORMAL)

    cdef size_t some(
        self, Stream *stream, Parameter a, Parameter b, double *out, size_t wanted
    ) noexcept nogil:
        cdef uint64_t scratch[SCRATCH_WORDS]
        cdef double *pairs = <double *>aligned(scratch)
        cdef size_t i, count = ziggurat_some(stream, NORMAL, pairs, min(2 * wanted, <size_t>BLOCK))
        if count % 2:
            pairs[count] = ziggurat_one(stream, NORMAL)
        for i in range((count + 1) // 2):
            out[i] = pairs[2 * i] / pairs[2 * i + 1]
        return (count + 1) // 2


cdef class Exponential(Distribution):
    cdef bint accepts(self, Parameter scale, Parameter _, size_t count) noexcept nogil:
        return all_within(scale, count, 0, DBL_MAX)

    cdef double one(self, Stream *stream, double scale, double _) noexcept nogil:
        return scale * ziggurat_one(stream, EXPONENTIAL)

    cdef size_t some(
        self, Stream *stream, Parameter scale, Parameter _, double *out, size_t wanted
    ) noexcept nogil:
        cdef size_t count = ziggurat_some(stream, EXPONENTIAL, out, wanted)
        kernels.scale(out, count, scale)
        return count


cdef class OfExponential(Distribution):
    """A function of one standard exponential value and one positive parameter."""

    cdef double function(self, double value, double parameter) noexcept nogil:
        return 0

    cdef bint accepts(self, Parameter a, Parameter _, size_t count) noexcept nogil:
        return all_within(a, count, DBL_MIN, DBL_MAX)

    cdef double one(self, Stream *stream, double a, double _) noexcept nogil:
        return self.function(ziggurat_one(stream, EXPONENTIAL), a)

    cdef size_t some(
        self, Stream *stream, Parameter a, Parameter _, double *out, size_t wanted
    ) noexcept nogil:
        cdef size_t i, count = ziggurat_some(stream, EXPONENTIAL, out, wanted)
        for i in range(count):
            out[i] = self.function(out[i], at(a, i))
        return count


cdef class Rayleigh(OfExponential):
    cdef double function(self, double value, double scale) noexcept nogil:
        return scale * sqrt(2 * value)


cdef class Weibull(OfExponential):
    cdef double function(self, double value, double shape) noexcept nogil:
        return pow(value, 1 / shape)


cdef class Pareto(OfExponential):
    cdef double function(self, double value, double shape) noexcept nogil:
        return expm1(value / shape)


cdef class OfUniform(Distribution):
    """loc + scale times a function of one uniform value, which is drawn again if it is 0."""

    cdef double function(self, double unit) noexcept nogil:
        return 0

    cdef bint accepts(self, Parameter loc, Parameter scale, size_t count) noexcept nogil:
        return all_within(scale, count, 0, DBL_MAX)

    cdef double one(self, Stream *stream, double loc, double scale) noexcept nogil:
        cdef double unit = 0
        while unit == 0:
            unit = unit_double(next_word(stream))
        return multiply_add(scale, self.function(unit), loc)

    cdef size_t some(
        self, Stream *stream, Parameter loc, Parameter scale, double *out, size_t wanted
    ) noexcept nogil:
        cdef size_t i, count = 0
        for i in range(unit_doubles(stream, NULL, out, min(wanted, <size_t>BLOCK))):
            if out[i] != 0:
                out[count] = self.function(out[i])
                count += 1
        scale_and_shift(out, count, scale, loc)
        return count


cdef class Laplace(OfUniform):
    cdef double function(self, double unit) noexcept nogil:
        # The upper half is mirrored, by arithmetic: a branch would be mispredicted half the time.
        cdef double upper = <int>(2 * unit), sign = 1 - 2 * upper
        return sign * log(2 * upper + sign * unit + sign * unit)


cdef class Logistic(OfUniform):
    cdef double function(self, double unit) noexcept nogil:
        return log(unit / (1 - unit))


cdef class Gumbel(OfUniform):
    cdef double function(self, double unit) noexcept nogil:
        return -log(-log(1 - unit))


Uniform("uniform", (-0.3, 1.7, 2000), (0.1, [0.7, 2.3], (50, 2)), (0.1, 0.7))
Normal("normal", *[(0.3, 1.7, 8192)] * 4, ([0.1, 0.7], 2.3, (50, 2)), (0.1, 0.7))
Lognormal("lognormal", *[(0.3, 0.7, 8192)] * 3, (0.1, [0.7, 0.3], (50, 2)), ())
Cauchy("standard_cauchy", *[(8192,)] * 2, ())
Exponential("exponential", *[(1.7, 8192)] * 4, ([0.1, 0.7], (50, 2)), (0.7,))
Rayleigh("rayleigh", *[(1.7, 8192)] * 2, (0.7,))
Weibull("weibull", *[(1.7, 8192)] * 2, (0.7,))
Pareto("pareto", *[(1.7, 8192)] * 2, (0.7,))
Laplace("laplace", (0.3, 1.7, 2000), (0.1, 0.7))
Logistic("logistic", (0.3, 1.7, 2000), (0.1, 0.7))
Gumbel("gumbel", (0.3, 1.7, 2000), (0.1, 0.7))
