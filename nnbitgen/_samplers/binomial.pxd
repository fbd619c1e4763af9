# A binomial count by the definition. With p above 1/2, failures are counted instead. Up to a mean
# of 30 one uniform value is inverted, by taking off each count's probability in turn; beyond,
# btpe.pxd takes over.

from libc.math cimport exp, log1p
from libc.stdint cimport int64_t, uint64_t

from nnbitgen._samplers.btpe cimport BinomialHat, next_btpe, set_up_hat
from nnbitgen._samplers.numpys cimport here, numpys_binomial
from nnbitgen._samplers.steps cimport Steps, build_steps
from nnbitgen._stream.backend cimport MOST_INVERSION_STEPS, tables
from nnbitgen._stream.bits cimport unlikely
from nnbitgen._stream.buffer cimport Stream, next_word, unit_double


cdef extern from "backend.h":
    const double INVERSION_MARGIN
    const double INVERSION_MARGIN_A_TRIAL
    const double INVERSION_TAIL

# The first three are also how many words a trial takes.
cdef enum Method:
    NOTHING  # n or p is 0
    INVERSION
    BTPE
    NUMPYS  # past what the margins cover

cdef struct BinomialPlan:
    Method method
    int64_t n
    double p
    double lesser  # of p and 1 - p
    double first  # the probability of 0, for inversion
    BinomialHat hat


cdef inline double lesser_of(double p) noexcept nogil:
    return min(1 - p, p)


cdef inline Method method_for(int64_t n, double p) noexcept nogil:
    cdef double lesser = lesser_of(p)
    if unlikely(not lesser >= 0 or <uint64_t>n > 1ULL << 42):
        return NUMPYS
    return <Method>(((n != 0) & (p != 0)) + (lesser * n > 30))


cdef inline int64_t as_drawn(int64_t n, double p, int64_t count) noexcept nogil:
    cdef int64_t flipped = -<int64_t>(p > 0.5)  # a branch would often be mispredicted
    return count + (flipped & (n - count - count))


cdef inline double inversion_margin(int64_t n) noexcept nogil:
    return INVERSION_MARGIN + INVERSION_MARGIN_A_TRIAL * n


cdef inline bint ends_in_reach(int64_t n, uint64_t word) noexcept nogil:
    return unit_double(word) < 1 - INVERSION_TAIL - 2 * INVERSION_MARGIN_A_TRIAL * n


cdef inline int64_t next_inversion(
    Stream *stream, int64_t n, double p, double first
) noexcept nogil:
    cdef size_t count = 0, mark = here(stream)
    cdef uint64_t word = next_word(stream)
    cdef double odds = p / (1 - p), top = odds * (n + 1), margin = inversion_margin(n)
    cdef double term = first, gap = unit_double(word) - term
    cdef const double *reciprocals = tables.reciprocals
    while gap > margin and count < MOST_INVERSION_STEPS:
        count += 1
        term *= top * reciprocals[count] - odds
        gap -= term
    if gap < -margin and ends_in_reach(n, word):
        return count
    return numpys_binomial(stream, mark, n, p)


cdef inline void plan_binomial(BinomialPlan *plan, int64_t n, double p) noexcept nogil:
    plan.method, plan.n, plan.p, plan.lesser = method_for(n, p), n, p, lesser_of(p)
    if plan.method == INVERSION:
        plan.first = exp(n * log1p(-plan.lesser))
    elif plan.method == BTPE and not set_up_hat(&plan.hat, n, plan.lesser):
        plan.method = NUMPYS


cdef inline int64_t next_binomial(Stream *stream, const BinomialPlan *plan) noexcept nogil:
    if plan.method == INVERSION:
        return as_drawn(plan.n, plan.p, next_inversion(stream, plan.n, plan.lesser, plan.first))
    if plan.method == BTPE:
        return as_drawn(plan.n, plan.p, next_btpe(stream, &plan.hat, plan.n, plan.lesser))
    return numpys_binomial(stream, here(stream), plan.n, plan.p) if plan.method else 0


cdef inline int64_t draw_binomial(Stream *stream, int64_t n, double p) noexcept nogil:
    cdef BinomialPlan plan
    plan_binomial(&plan, n, p)
    return next_binomial(stream, &plan)


cdef inline void build_binomial_steps(
    Steps *steps, int64_t n, double p, double first
) noexcept nogil:
    cdef double odds = p / (1 - p)
    build_steps(steps, first, odds * (n + 1), -odds, tables.reciprocals)
