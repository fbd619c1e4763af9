# Binomial counts with a mean above 30, for p <= 1/2: rejection from a triangle, a band above it and
# two exponential tails (BTPE; Kachitvichyanukul and Schmeiser, 1988), under the authors' names.
# The set-up is a kernel's.

from libc.math cimport fabs, log, sqrt
from libc.stdint cimport int64_t

from nnbitgen._samplers.elementary cimport floor_within, log_factorial, rough_log
from nnbitgen._samplers.envelope cimport Curve, Envelope, build_envelope
from nnbitgen._samplers.job cimport Job, scalar
from nnbitgen._samplers.numpys cimport FOR_RANDOM_STATE, here, numpys_binomial, numpys_binomial_of
from nnbitgen._stream.backend cimport LANES, Parameter, kernels
from nnbitgen._stream.bits cimport bits_of, highest_bit, unlikely
from nnbitgen._stream.buffer cimport Stream, next_unit


cdef extern from "backend.h":
    ctypedef struct BinomialHat:
        double doubt[LANES]
        double m[LANES]

    ctypedef struct BinomialFilter:
        Envelope envelope
        const BinomialHat *hat

# The fields of a BinomialHat, in order.
cdef enum Field:
    DOUBT
    M
    P1
    P2
    P3
    P4
    C
    LAMBDA_LEFT
    LAMBDA_RIGHT
    OVER_C
    OVER_P1
    OVER_VARIANCE
    MEAN
    SKEW

# One hat, by itself or among a block's.
cdef struct Hat:
    const double *fields
    size_t stride


cdef inline double field(Hat hat, Field which) noexcept nogil:
    return hat.fields[<size_t>which * hat.stride]


cdef inline double position_margin(double m) noexcept nogil:
    """Fusing moves n p + p by 1 ULP, and so a candidate by |log v| < 37 ULP of m. Twice that
    covers the other roundings. It bounds the error of heights and of the regions' borders too."""
    return 2.0**-45 * (m + 100)


cdef inline double stirling_margin(double variance) noexcept nogil:
    """Over 20 counts from the mode, NumPy before 2.5 adds two of Stirling's terms where it should
    subtract them. Each is under 1 / (6 m) or 1 / (6 (n - m)); a constant is 1.3% off too."""
    return 0.4 / variance


cdef inline double ratio_margin(int64_t n) noexcept nogil:
    """Four log-factorials below n log n, of 3 ULP each. NumPy's own forms err by less."""
    return 2.0**-49 * n * (highest_bit(n) + 1) + 1e-12


cdef inline bint set_up_hat(BinomialHat *hat, int64_t n, double p) noexcept nogil:
    """Return False if p1 is a near tie."""
    cdef Parameter inputs[3]
    cdef double trials = n, shift = 0
    inputs[0], inputs[1], inputs[2] = scalar(&trials), scalar(&p), scalar(&shift)
    kernels.binomial_hats(inputs, 1, hat.doubt, LANES)
    if unlikely(hat.doubt[0] == 1):
        # Round parameters often make n p + p an integer. From zeros, NumPy draws its own m.
        shift = numpys_binomial_of(0, n, p) - hat.m[0]
        kernels.binomial_hats(inputs, 1, hat.doubt, LANES)
    return hat.doubt[0] < 2


cdef inline double near_log_probability(Hat hat, double d) noexcept nogil:
    """Of the count mean + d, less a constant: Stirling's formula, to the third power of d.

    With V the variance and |d| < V / 2, what is left out is under d^4 / (8 V^3) + 0.6 d^2 / V^2,
    and 0.07 / V more covers that of the mode and Stirling's next terms.
    """
    cdef double scaled = d * field(hat, OVER_VARIANCE)
    return scaled * (d * (field(hat, SKEW) * (1.0 / 6) * scaled - 0.5) - 0.5 * field(hat, SKEW))


cdef inline double as_random_state_has_it(
    double exact, double n, double m, double count, double variance
) noexcept nogil:
    """For 20 < |count - m| < variance / 2 - 1: the log-ratio of probabilities with the errors of
    `stirling_margin`, which RandomState keeps, and within its quick bounds. Good to 1e-8."""
    cdef double x = 1 / (count + 1), w = 1 / (n - count + 1), k = fabs(count - m)
    cdef double added = (x + w) / 6 - (x * x * x + w * w * w) / 180
    added -= (x + w + 1 / (m + 1) + 1 / (n - m + 1)) / 924
    cdef double middle = -k * k / (2 * variance)
    cdef double reach = k / variance * ((k * (k / 3 + 0.625) + 1.0 / 6) / variance + 0.5)
    return min(max(exact + added, middle - reach), middle + reach)


cdef inline int close_verdict(
    int64_t n, double p, int64_t m, int64_t count, double height, double error
) noexcept nogil:
    """1 if the height is surely under the probability of `count` over that of m, -1 if surely
    above, and 0 for a near tie."""
    if not 0 <= count <= n:
        return -1
    if not height > 4 * error:
        return 0
    cdef double margin = ratio_margin(n) + 2 * error / height
    cdef double variance = n * p * (1 - p), distance = fabs(<double>(count - m))
    cdef double ratio = (
        (log_factorial(m) - log_factorial(count))
        + (log_factorial(n - m) - log_factorial(n - count))
        + (count - m) * log(p / (1 - p))
    )
    if FOR_RANDOM_STATE and 20 < distance < variance / 2 - 1.001:
        # Its near ties take the GIL, so they must be rare.
        ratio, margin = as_random_state_has_it(ratio, n, m, count, variance), margin + 1e-8
    elif distance > 20 and not (FOR_RANDOM_STATE and distance > variance / 2 - 0.999):
        margin += stirling_margin(variance)
    cdef double gap = ratio - log(height)
    return (gap > margin) - (gap < -margin)


cdef inline int tested_trial(
    Hat hat, int64_t n, double p, double u, double v, int64_t *count
) noexcept nogil:
    """For a trial outside the triangle: 1 to accept, -1 to reject, 0 for a near tie."""
    cdef double m = field(hat, M), p1 = field(hat, P1), margin = position_margin(m)
    cdef double x, height, border, slope
    cdef bint clear, on_left
    if u <= field(hat, P2):
        x, border = (u - p1) * field(hat, OVER_C) - p1, min(u - p1, field(hat, P2) - u)
        height = (v * field(hat, C) + 1) - fabs(x) * field(hat, OVER_P1)
    else:
        on_left = u <= field(hat, P3)
        slope = hat.fields[(<size_t>LAMBDA_RIGHT - on_left) * hat.stride]
        border = min(u - field(hat, P2), fabs(field(hat, P3) - u))
        x = (p1 - log(v) / slope) * (1 - 2 * on_left)
        height = v * (u - hat.fields[(<size_t>P3 - on_left) * hat.stride]) * slope
    cdef double whole = floor_within(x + (m + 0.5), margin, &clear)
    if unlikely(not (clear and border > margin)):
        return 0
    count[0] = <int64_t>whole
    # NumPy's quick tests are bounds on its last. To the series' error are added those of the
    # rough logarithm and the height, and `ratio_margin` and `stirling_margin`.
    cdef double d = whole - field(hat, MEAN), scaled = fabs(d) * field(hat, OVER_VARIANCE)
    cdef double error = field(hat, OVER_VARIANCE) * (0.07 + min(0.4, 0.4 / 19 * fabs(d)))
    error += 1e-3 + 1e-13 * n
    error += scaled * scaled * (0.125 * fabs(d) * scaled + 0.6)
    cdef double gap = near_log_probability(hat, d) - (
        near_log_probability(hat, m - field(hat, MEAN)) + rough_log(height)
    )
    if unlikely(fabs(gap) < error or scaled > 0.5 or height < 1e4 * margin):
        return close_verdict(n, p, <int64_t>m, count[0], height, margin)
    return 1 | <int>(<int64_t>bits_of(gap) >> 63)


cdef inline int64_t next_btpe(
    Stream *stream, const BinomialHat *set_up, int64_t n, double p
) noexcept nogil:
    cdef Hat hat = Hat(&set_up.doubt[0], LANES)
    cdef double m = field(hat, M), p1 = field(hat, P1), margin = position_margin(m), u, v
    cdef int64_t count = 0
    cdef size_t mark
    cdef bint clear
    cdef int verdict = -1
    while verdict < 0:
        mark = here(stream)
        u = next_unit(stream) * field(hat, P4)
        v = next_unit(stream)
        if u < p1 - margin:
            count = <int64_t>floor_within(u - p1 * v + (m + 0.5), margin, &clear)
            verdict = clear
        else:
            verdict = tested_trial(hat, n, p, u, v, &count)
    return count if verdict else numpys_binomial(stream, mark, n, p)


cdef inline void tabulate_btpe(
    Job *job, const BinomialHat *set_up, int64_t n, double p, bint flipped
) noexcept nogil:
    cdef BinomialFilter *plan = <BinomialFilter *>job.scratch.tables
    cdef double variance = n * p * (1 - p)
    cdef Curve curve
    cdef Hat hat = Hat(&set_up.doubt[0], LANES)
    plan.hat = set_up
    # The kernel's logarithm errs by 1e-9.
    plan.envelope.margin = position_margin(field(hat, M)) + 1e-9 / min(
        field(hat, LAMBDA_LEFT), field(hat, LAMBDA_RIGHT)
    )
    plan.envelope.sign, plan.envelope.offset = 1 - 2 * flipped, n * flipped
    curve.top, curve.bottom = [<double>n, -1, p, 0], [1 - p, 0]
    curve.last, curve.mode, curve.peak, curve.deviation = n, field(hat, M), 1, sqrt(variance)
    curve.error, curve.far_error = ratio_margin(n), stirling_margin(variance)
    curve.slack = plan.envelope.margin
    build_envelope(job, &plan.envelope, &curve)
