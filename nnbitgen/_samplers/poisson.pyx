"""Poisson counts as NumPy draws them: a running product of uniforms for a small mean, and
transformed rejection with squeeze (Hörmann, 1993) from 10 on."""

from libc.math cimport exp, fabs, log, sqrt
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memset

from nnbitgen._stream.backend cimport Parameter
from nnbitgen._methods.elementwise cimport Distribution, all_within
from nnbitgen._methods.engine cimport BLOCK, multiply_add
from nnbitgen._stream.buffer cimport Stream, next_word, unit_double
from nnbitgen._samplers.uniform cimport unit_doubles
from nnbitgen._stream.bits cimport bits_of, double_of


cdef enum:
    LEAST_FOR_REJECTION = 10
    REMEMBERED = 1024  # probabilities, by count modulo this
    WORTH_REMEMBERING = 500  # values in one call

cdef double GREATEST_MEAN = 1e7

# Stirling's series for log(gamma), highest order first: B(2n) / (2n (2n - 1)), to NumPy's digits.
cdef double STIRLING[10]
STIRLING[:] = [
    -1.39243221690590, 1.796443723688307e-01, -2.955065359477124e-02, 6.410256410256410e-03,
    -1.917526917526918e-03, 8.417508417508418e-04, -5.952380952380952e-04, 7.936507936507937e-04,
    -2.777777777777778e-03, 8.333333333333333e-02,
]
cdef double HALF_LOG_TWO_PI = 0.5 * 1.8378770664093453

# Hörmann's constants, under his names.
cdef struct Hat:
    double mean
    double a
    double b
    double inverse_alpha
    double v_r

cdef struct Remembered:
    int64_t count_plus_one
    double probability


cdef inline int64_t by_product(Stream *stream, double limit, double product) noexcept nogil:
    """Count the further uniforms that keep `product` above `limit`."""
    cdef int64_t count = 0
    while True:
        product *= unit_double(next_word(stream))
        if product <= limit:
            return count
        count += 1


cdef size_t some_by_product(
    Stream *stream, double limit, int64_t *out, size_t wanted
) noexcept nogil:
    """As `by_product`, with no branch on where one value ends and the next begins."""
    cdef double units[BLOCK]
    cdef size_t i, made = 0, draws = unit_doubles(stream, NULL, units, min(wanted, <size_t>BLOCK))
    cdef double product = 1
    cdef int64_t count = 0, going_on
    cdef uint64_t bits, limit_bits = bits_of(limit), one_bits = bits_of(1)
    for i in range(draws):
        product *= units[i]
        # Positive doubles are ordered as their bits are.
        bits = bits_of(product)
        going_on = bits > limit_bits
        product = double_of(one_bits ^ (bits ^ one_bits) & <uint64_t>-going_on)
        out[made] = count
        made += 1 - going_on
        count = (count + 1) & -going_on
    if count:
        out[made] = count + by_product(stream, limit, product)
        made += 1
    return made


cdef double log_factorial(int64_t count) noexcept nogil:
    if count < 2:
        return 0
    cdef int64_t shifted = max(count + 1, 7)  # the series needs a large argument
    cdef double x = shifted, series = 0, inverse_square = (1 / x) * (1 / x)
    cdef int i
    for i in range(10):
        series = series * inverse_square + STIRLING[i]
    cdef double total = multiply_add(x - 0.5, log(x), series / x + HALF_LOG_TWO_PI) - x
    while shifted > count + 1:
        shifted -= 1
        total -= log(<double>shifted)
    return total


cdef inline double log_probability(double mean, int64_t count) noexcept nogil:
    return multiply_add(<double>count, log(mean), -mean) - log_factorial(count)


cdef inline Hat hat_for(double mean) noexcept nogil:
    cdef double b = multiply_add(2.53, sqrt(mean), 0.931)
    return Hat(
        mean, multiply_add(0.02483, b, -0.059), b, 1.1239 + 1.1328 / (b - 3.4),
        0.9277 - 3.6224 / (b - 2),
    )


cdef inline bint accepted(
    const Hat *hat, Remembered *memory, int64_t count, double v, double slope
) noexcept nogil:
    cdef Remembered *entry
    cdef double height, limit
    if memory != NULL:
        entry = memory + <uint64_t>count % REMEMBERED
        if entry.count_plus_one != count + 1:
            entry[0] = Remembered(count + 1, exp(log_probability(hat.mean, count)))
        # The test below, without its logarithms: they are each below 745 and err by under 1e-12.
        height = v * hat.inverse_alpha
        limit = entry.probability * slope
        if fabs(height - limit) > 1e-10 * height:
            return height < limit
    return log(v) + log(hat.inverse_alpha) - log(slope) <= log_probability(hat.mean, count)


cdef inline int64_t by_rejection(Stream *stream, const Hat *hat, Remembered *memory) noexcept nogil:
    cdef double u, v, edge, x
    while True:
        u = unit_double(next_word(stream)) - 0.5
        v = unit_double(next_word(stream))
        edge = 0.5 - fabs(u)
        x = multiply_add(2 * hat.a / edge + hat.b, u, hat.mean) + 0.43
        if (edge >= 0.07) & (v <= hat.v_r):
            return <int64_t>x
        if not 0 <= x < 9e18 or (edge < 0.013 and v > edge):
            continue
        if accepted(hat, memory, <int64_t>x, v, hat.a / (edge * edge) + hat.b):
            return <int64_t>x


cdef class Poisson(Distribution):
    def __cinit__(self):
        self.counts = True

    cdef bint accepts(self, Parameter mean, Parameter _, size_t count) noexcept nogil:
        return all_within(mean, count, 0, GREATEST_MEAN)

    cdef double one(self, Stream *stream, double mean, double _) noexcept nogil:
        if mean < LEAST_FOR_REJECTION:
            return by_product(stream, exp(-mean), 1) if mean else 0
        cdef Hat hat = hat_for(mean)
        return by_rejection(stream, &hat, NULL)

    cdef size_t some(
        self, Stream *stream, Parameter means, Parameter _, double *out, size_t wanted
    ) noexcept nogil:
        cdef double mean = means.values[0]
        cdef Remembered remembered[REMEMBERED]
        cdef Remembered *memory = NULL
        cdef Hat hat
        cdef size_t i
        if means.step:
            return self.each_its_own(stream, means.values, <int64_t *>out, wanted)
        if mean == 0:
            return Distribution.some(self, stream, means, _, out, wanted)
        if mean < LEAST_FOR_REJECTION:
            return some_by_product(stream, exp(-mean), <int64_t *>out, wanted)
        if wanted >= WORTH_REMEMBERING:
            memory = <Remembered *>memset(remembered, 0, sizeof(remembered))
        hat = hat_for(mean)
        for i in range(wanted):
            (<int64_t *>out)[i] = by_rejection(stream, &hat, memory)
        return wanted

    cdef size_t each_its_own(
        self, Stream *stream, const double *means, int64_t *out, size_t wanted
    ) noexcept nogil:
        cdef double limits[BLOCK]
        cdef size_t i, count = min(wanted, <size_t>BLOCK)
        # Ahead of the draws, where no mispredicted branch has to wait for them.
        for i in range(count):
            limits[i] = exp(-means[i]) if 0 < means[i] < LEAST_FOR_REJECTION else 0
        for i in range(count):
            if limits[i]:
                out[i] = by_product(stream, limits[i], 1)
            else:
                out[i] = <int64_t>self.one(stream, means[i], 0)
        return count


Poisson("poisson", *[(mean, 2000) for mean in (0.0, 0.3, 9.9, 10.0, 77.7, 1e6)], ([3, 10] * 200,))
