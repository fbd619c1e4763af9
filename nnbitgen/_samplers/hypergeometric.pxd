# The hypergeometric distribution. A sample within 10 of nothing or of everything is drawn item by
# item; any other by the ratio of uniforms (HRUA; Stadlober, 1989), under his names. That counts the
# rarer kind, in the smaller of the sample and the rest.

from libc.math cimport fabs, log, sqrt
from libc.stdint cimport int64_t, uint64_t

from nnbitgen._samplers.elementary cimport log_factorial, rough_log
from nnbitgen._samplers.envelope cimport Curve, Envelope, build_envelope, worth_an_envelope
from nnbitgen._samplers.job cimport (
    Cell,
    Job,
    Sampler,
    cell_at,
    counts_within,
    new_sampler,
    one_by_one,
)
from nnbitgen._samplers.numpys cimport here, numpys_hypergeometric
from nnbitgen._samplers.patterns cimport filter_some
from nnbitgen._stream.bits cimport highest_bit, unlikely
from nnbitgen._stream.buffer cimport Stream, next_half, next_unit


cdef extern from "backend.h":
    enum:
        HYPERGEOMETRIC_TRIALS

    ctypedef struct HypergeometricFilter:
        Envelope envelope
        double a
        double h

cdef enum:
    MOST_OF_A_KIND = 999999999  # NumPy's limit

cdef struct Urn:
    int64_t good
    int64_t bad
    int64_t sample
    bint by_ratio
    # The rest is for the ratio of uniforms.
    int64_t rare
    int64_t drawn
    int64_t spare  # of the commoner kind, less those drawn
    int64_t sign  # the result is offset + sign * count
    int64_t offset
    int64_t m
    double a
    double c
    double h
    double g
    double margin


cdef inline int64_t item_by_item(Stream *stream, const Urn *urn) noexcept nogil:
    cdef int64_t total = urn.good + urn.bad, good = urn.good, place, kept
    cdef bint inverted = urn.sample > total // 2
    cdef int64_t wanted = total - urn.sample if inverted else urn.sample
    cdef int64_t mask = (2LL << highest_bit(total | 1)) - 1
    while (wanted > 0) & (good > 0) & (total > good):
        if unlikely(total - 1 <= mask >> 1):
            mask >>= 1
        place = next_half(stream) & mask  # masked rejection, with no branch on the draw
        kept = place < total
        good, total, wanted = good - (place < good), total - kept, wanted - kept
    if total == good:
        good -= wanted
    return good if inverted else urn.good - good


cdef inline double log_ways(const Urn *urn, int64_t count) noexcept nogil:
    return (
        (log_factorial(count) + log_factorial(urn.rare - count))
        + (log_factorial(urn.drawn - count) + log_factorial(urn.spare + count))
    )


cdef inline void plan_urn(Urn *urn, int64_t good, int64_t bad, int64_t sample) noexcept nogil:
    cdef int64_t total = good + bad
    urn.good, urn.bad, urn.sample, urn.by_ratio = good, bad, sample, 10 <= sample <= total - 10
    if not urn.by_ratio:
        return
    urn.rare, urn.drawn = min(good, bad), min(sample, total - sample)
    urn.spare = total - urn.rare - urn.drawn
    urn.sign, urn.offset = 1 - 2 * (good > bad), urn.drawn * (good > bad)
    if urn.drawn < sample:
        urn.sign, urn.offset = -urn.sign, good - urn.offset
    cdef double p = <double>urn.rare / total
    urn.a = urn.drawn * p + 0.5
    urn.c = sqrt(<double>(total - urn.drawn) * urn.drawn / (total - 1) * (p * (1 - p)) + 0.5)
    urn.h = 1.7155277699214135 * urn.c + 0.8989161620588988
    urn.m = <int64_t>(<double>(urn.drawn + 1) * (urn.rare + 1) / (total + 2))
    urn.g = log_ways(urn, urn.m)
    # Two sums of about g, whose terms and additions err by 5 ULP in all, for NumPy and for us.
    urn.margin = 2.0**-47 * urn.g + 1e-12


cdef inline double candidate_margin(const Urn *urn) noexcept nogil:
    """Within 16 deviations a candidate's terms err by under 10 ULP."""
    return 2.0**-48 * (urn.a + 20 * urn.c)


cdef inline int64_t by_ratio(Stream *stream, const Urn *urn) noexcept nogil:
    """NumPy's two quick tests are bounds on its last, which is 2 log u <= log(f(count) / f(m))."""
    cdef double margin = candidate_margin(urn), cut = urn.a + 16 * urn.c, u, x, gap, ratio
    cdef int64_t count, last = min(urn.rare, urn.drawn)
    cdef size_t mark
    while True:
        mark = here(stream)
        u = next_unit(stream)
        x = urn.a + urn.h * (next_unit(stream) - 0.5) / u
        if (x < -margin) | (x > min(cut, last + 1.0) + margin):
            continue
        if unlikely(not u > 0):
            break
        count = <int64_t>x
        if unlikely(not fabs(x - count - 0.5) < 0.5 - margin or count > last):
            break
        ratio = urn.g - log_ways(urn, count)
        gap = ratio - 2 * rough_log(u)
        if unlikely(fabs(gap) < 2e-3 + urn.margin):
            gap = ratio - 2 * log(u)
        if gap < -urn.margin:
            continue
        if unlikely(gap <= urn.margin or x > cut - 2):
            break
        return urn.offset + urn.sign * count
    return numpys_hypergeometric(stream, mark, urn.good, urn.bad, urn.sample)


cdef inline int64_t next_hypergeometric(Stream *stream, const Urn *urn) noexcept nogil:
    return by_ratio(stream, urn) if urn.by_ratio else item_by_item(stream, urn)


cdef inline void tabulate_urn(Job *job, const Urn *urn) noexcept nogil:
    cdef HypergeometricFilter *hat = <HypergeometricFilter *>job.scratch.tables
    cdef Curve curve
    hat.a, hat.h, hat.envelope.margin = urn.a, urn.h, candidate_margin(urn)
    hat.envelope.sign, hat.envelope.offset = urn.sign, urn.offset
    curve.top = [<double>urn.rare, -1, <double>urn.drawn, -1]
    curve.bottom = [urn.spare + 1.0, 1]
    curve.last, curve.mode, curve.peak, curve.deviation = min(urn.rare, urn.drawn), urn.m, 1, urn.c
    curve.error, curve.far_error, curve.slack = 2 * urn.margin, 0, 0
    build_envelope(job, &hat.envelope, &curve)


cdef inline bint hypergeometric_accepts(const Job *job, size_t count) noexcept nogil:
    cdef size_t i
    cdef bint valid = True
    for i in range(2):
        if not counts_within(job.parameters[i], count, 0, MOST_OF_A_KIND):
            return False
    for i in range(count):
        valid &= <uint64_t>cell_at(job, 2, i).count <= <uint64_t>(
            cell_at(job, 0, i).count + cell_at(job, 1, i).count
        )
    return valid


cdef inline void hypergeometric_prepare(void *plan, const Cell *parameters) noexcept nogil:
    plan_urn(<Urn *>plan, parameters[0].count, parameters[1].count, parameters[2].count)


cdef inline void hypergeometric_one(Stream *stream, const void *plan, void *out) noexcept nogil:
    (<int64_t *>out)[0] = next_hypergeometric(stream, <const Urn *>plan)


cdef inline size_t hypergeometric_block(
    Stream *stream, Job *job, void *out, size_t wanted
) noexcept nogil:
    cdef const Urn *urn = <const Urn *>job.settings
    if urn == NULL or not (urn.by_ratio and worth_an_envelope(job, urn.c)):
        return one_by_one(stream, job, out, wanted)
    if not job.tabulated:
        tabulate_urn(job, urn)
    return filter_some(stream, job, HYPERGEOMETRIC_TRIALS, job.scratch.tables, out, wanted)


cdef inline Sampler hypergeometric_sampler() noexcept nogil:
    return new_sampler(
        "iii", c"i", hypergeometric_accepts, hypergeometric_prepare, hypergeometric_one,
        hypergeometric_block,
    )
