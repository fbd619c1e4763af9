# Binomial counts with a mean above 30, for p <= 1/2: rejection from a triangle, a band above it and
# two exponential tails (BTPE; Kachitvichyanukul and Schmeiser, 1988), under the authors' names.
# The set-up is a kernel's. Lane i of its hats is lane 0 of `hat_at(hats, i)`.

from libc.math cimport fabs, floor, fma, log, sqrt
from libc.stdint cimport int64_t

from nnbitgen._samplers.elementary cimport log_factorial, rough_log
from nnbitgen._samplers.envelope cimport Curve, Envelope, build_envelope
from nnbitgen._samplers.job cimport Job, scalar
from nnbitgen._samplers.numpys cimport here, numpys_binomial, numpys_binomial_of
from nnbitgen._stream.backend cimport LANES, BinomialHats, Parameter, kernels
from nnbitgen._stream.bits cimport highest_bit, unlikely
from nnbitgen._stream.buffer cimport Stream, next_unit


cdef extern from "backend.h":
    ctypedef struct BinomialFilter:
        Envelope envelope
        const BinomialHats *hat


cdef inline BinomialHats *hat_at(BinomialHats *hats, size_t i) noexcept nogil:
    return <BinomialHats *>(<double *>(hats + i // LANES) + i % LANES)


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


cdef inline void set_up_hat(BinomialHats *hat, double n, double p, double shift) noexcept nogil:
    cdef Parameter inputs[3]
    inputs[0], inputs[1], inputs[2] = scalar(&n), scalar(&p), scalar(&shift)
    kernels.binomial_hats(inputs, 1, hat)


cdef inline double mode_shift(const BinomialHats *hat, int64_t n, double p) noexcept nogil:
    """By how much NumPy's m exceeds the hat's; or 2, if p1 is in doubt.

    Round parameters often make n p + p an integer, so this near tie is no rarity.
    """
    if not unlikely(hat.clearance[0] < position_margin(hat.m[0])):
        return 0
    cdef double reach = 2.195 * sqrt(n * p * (1 - p)) - 4.6 * (1 - p)
    if not fabs(reach - floor(reach) - 0.5) < 0.5 - 2.0**-48 * (reach + 10):
        return 2
    if floor(fma(<double>n, p, p)) == hat.m[0]:
        return 0
    return numpys_binomial_of(0, n, p) - hat.m[0]  # two zeros give the triangle's middle


cdef inline int height_verdict(
    int64_t n, double p, int64_t m, int64_t count, double height, double error
) noexcept nogil:
    """1 if the height is surely under the probability of `count` over that of m, -1 if surely
    above, and 0 for a near tie."""
    cdef double variance = n * p * (1 - p), k = fabs(<double>(count - m)), scaled = k / variance
    cdef double margin = ratio_margin(n) + (stirling_margin(variance) if k > 20 else 0)
    if unlikely(not height > 4 * error):
        return 0
    margin += 2 * error / height
    # The authors' bounds: the ratio's logarithm is within rho of -k^2 / (2 variance).
    cdef double rho = scaled * ((k * (k * (1.0 / 3) + 0.625) + 1.0 / 6) / variance + 0.5)
    cdef double gap = -0.5 * k * scaled - rough_log(height)
    if (fabs(gap) > rho + 7e-4 + margin) & (k < variance / 2 - 1):
        return 2 * (gap > 0) - 1
    gap = (
        (log_factorial(m) - log_factorial(count))
        + (log_factorial(n - m) - log_factorial(n - count))
        + (count - m) * log(p / (1 - p)) - log(height)
    )
    return (gap > margin) - (gap < -margin)


cdef inline int64_t next_btpe(
    Stream *stream, const BinomialHats *hat, int64_t n, double p
) noexcept nogil:
    cdef double m = hat.m[0], p1 = hat.p1[0], margin = position_margin(m)
    cdef double u, v, x, height, border, slope
    cdef int64_t count
    cdef size_t mark
    cdef int verdict = -1
    while verdict < 0:
        mark = here(stream)
        u = next_unit(stream) * hat.p4[0]
        v = next_unit(stream)
        if u <= p1:
            x, border = u - p1 * v, p1 - u
        elif u <= hat.p2[0]:
            x, border = (u - p1) / hat.c[0] - p1, min(u - p1, hat.p2[0] - u)
            height = v * hat.c[0] + 1 - fabs(x) / p1
        elif u <= hat.p3[0]:
            slope, border = hat.lambda_left[0], min(u - hat.p2[0], hat.p3[0] - u)
            x, height = log(v) / slope - p1, v * (u - hat.p2[0]) * slope
        else:
            slope, border = hat.lambda_right[0], u - hat.p3[0]
            x, height = p1 - log(v) / slope, v * border * slope
        x += m + 0.5
        if unlikely(not border > margin):
            break
        if unlikely(not -1 < x < n + 2):
            continue
        count = <int64_t>(x + 1) - 1
        if unlikely(not fabs(x - count - 0.5) < 0.5 - margin):
            break
        if u <= p1:
            return count
        if 0 <= count <= n:
            verdict = height_verdict(n, p, <int64_t>m, count, height, margin)
    return count if verdict > 0 else numpys_binomial(stream, mark, n, p)


cdef inline void tabulate_btpe(
    Job *job, const BinomialHats *hat, int64_t n, double p, bint flipped
) noexcept nogil:
    cdef BinomialFilter *plan = <BinomialFilter *>job.scratch.tables
    cdef double variance = n * p * (1 - p)
    cdef Curve curve
    plan.hat = hat
    # The kernel's logarithm errs by 1e-9.
    plan.envelope.margin = position_margin(hat.m[0]) + 1e-9 / min(
        hat.lambda_left[0], hat.lambda_right[0]
    )
    plan.envelope.sign, plan.envelope.offset = 1 - 2 * flipped, n * flipped
    curve.top, curve.bottom = [<double>n, -1, p, 0], [1 - p, 0]
    curve.last, curve.mode, curve.peak, curve.deviation = n, hat.m[0], 1, sqrt(variance)
    curve.error, curve.far_error = ratio_margin(n), stirling_margin(variance)
    build_envelope(job, &plan.envelope, &curve)
