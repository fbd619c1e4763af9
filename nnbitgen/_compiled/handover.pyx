"""NumPy's checks and C samplers, for the calls that ours leave.

Python leaves such a call to NumPy's method, which a caller without the GIL cannot do. So this file
restates which parameters each method takes, and the tests hold it to the installed NumPy.
"""

import ctypes

import numpy as np

from libc.math cimport fabs, isfinite, isnan, signbit, sqrt
from libc.stdint cimport INT64_MAX, int64_t, uint8_t, uint16_t, uint32_t
from libc.string cimport memset

from nnbitgen._compiled.header cimport BAD_PARAMETERS, DRAWN, NO_MEMORY, RANGE_OVERFLOWS
from nnbitgen._samplers.shuffles cimport swap
from nnbitgen._stream.bits cimport load_shared, store_shared


cdef extern from "stdbool.h":
    ctypedef unsigned char Flag "bool"

# As numpy/random/distributions.h declares them.
ctypedef double (*Real)(bitgen_t *) noexcept nogil
ctypedef double (*RealOf1)(bitgen_t *, double) noexcept nogil
ctypedef double (*RealOf2)(bitgen_t *, double, double) noexcept nogil
ctypedef double (*RealOf3)(bitgen_t *, double, double, double) noexcept nogil
ctypedef float (*SingleOf1)(bitgen_t *, float) noexcept nogil
ctypedef int64_t (*CountOf1)(bitgen_t *, double) noexcept nogil
ctypedef int64_t (*CountOf2)(bitgen_t *, double, double) noexcept nogil
ctypedef int64_t (*CountOf3)(bitgen_t *, int64_t, int64_t, int64_t) noexcept nogil
ctypedef int64_t (*Binomial)(bitgen_t *, double, int64_t, void *) noexcept nogil
ctypedef void (*Fill)(bitgen_t *, Py_ssize_t, void *) noexcept nogil
ctypedef void (*Multinomial)(
    bitgen_t *, int64_t, int64_t *, const double *, Py_ssize_t, void *
) noexcept nogil
ctypedef void (*Marginals)(
    bitgen_t *, int64_t, size_t, const int64_t *, int64_t, size_t, void *
) noexcept nogil
ctypedef int (*Counting)(
    bitgen_t *, int64_t, size_t, const int64_t *, int64_t, size_t, void *
) noexcept nogil
ctypedef uint64_t (*Interval)(bitgen_t *, uint64_t) noexcept nogil
ctypedef void (*Bounded8)(bitgen_t *, uint8_t, uint8_t, Py_ssize_t, Flag, void *) noexcept nogil
ctypedef void (*Bounded16)(bitgen_t *, uint16_t, uint16_t, Py_ssize_t, Flag, void *) noexcept nogil
ctypedef void (*Bounded32)(bitgen_t *, uint32_t, uint32_t, Py_ssize_t, Flag, void *) noexcept nogil
ctypedef void (*Bounded64)(bitgen_t *, uint64_t, uint64_t, Py_ssize_t, Flag, void *) noexcept nogil

cdef struct BinomialSetUp:
    uint64_t words[32]  # NumPy's binomial_t, of 17 words: empty when it is zeroed

cdef enum:
    MOST_OF_A_KIND = 999_999_999

cdef size_t handed_over = 0
cdef double GREATEST_MEAN = <double>INT64_MAX - 10 * sqrt(<double>INT64_MAX)
cdef object NUMPY = ctypes.CDLL(np.random._generator.__file__)


cdef void *routine_named(str name) except NULL:
    if not hasattr(NUMPY, f"random_{name}"):
        raise ImportError(f"this build of NumPy does not export its C sampler random_{name}")
    return <void *><size_t>ctypes.cast(getattr(NUMPY, f"random_{name}"), ctypes.c_void_p).value


cdef RealOf1 gamma = <RealOf1>routine_named("standard_gamma")
cdef RealOf2 beta = <RealOf2>routine_named("beta")
cdef Interval interval = <Interval>routine_named("interval")
cdef Bounded8 bounded_1 = <Bounded8>routine_named("bounded_bool_fill")
cdef Bounded8 bounded_8 = <Bounded8>routine_named("bounded_uint8_fill")
cdef Bounded16 bounded_16 = <Bounded16>routine_named("bounded_uint16_fill")
cdef Bounded32 bounded_32 = <Bounded32>routine_named("bounded_uint32_fill")
cdef Bounded64 bounded_64 = <Bounded64>routine_named("bounded_uint64_fill")


cdef bint within(char domain, Cell cell) noexcept nogil:
    if domain == c"0":
        return isnan(cell.real) or not signbit(cell.real)
    if domain == c"+":
        return not cell.real <= 0
    if domain == c"1":
        return cell.real > 1
    if domain == c"p":
        return 0 <= cell.real <= 1
    if domain == c"(":
        return 0 < cell.real <= 1
    if domain == c")":
        return 0 <= cell.real < 1
    if domain == c"m":
        return 0 <= cell.real <= GREATEST_MEAN
    if domain == c"n":
        return cell.count >= 0
    if domain == c"k":
        return 0 <= cell.count <= MOST_OF_A_KIND
    return True


cdef inline int status_of(bint valid) noexcept nogil:
    return DRAWN if valid else BAD_PARAMETERS


cdef int judge_uniform(const Cell *bounds, size_t _) noexcept nogil:
    cdef double width = bounds[1].real - bounds[0].real
    return status_of(not signbit(width)) if isfinite(width) else RANGE_OVERFLOWS


cdef int judge_triangular(const Cell *points, size_t _) noexcept nogil:
    cdef double left = points[0].real, mode = points[1].real, right = points[2].real
    return status_of(not (left > mode or mode > right or left == right))


cdef int judge_negative_binomial(const Cell *cells, size_t _) noexcept nogil:
    cdef double n = cells[0].real, p = cells[1].real
    return status_of(n > 0 and not (1 - p) / p * (n + 10 * sqrt(n)) > GREATEST_MEAN)


cdef int judge_hypergeometric(const Cell *cells, size_t _) noexcept nogil:
    return status_of(cells[2].count <= cells[0].count + cells[1].count)


cdef int judge_dirichlet(const Cell *cells, size_t length) noexcept nogil:
    cdef double alpha
    for alpha in cells[0].reals[:length]:
        if alpha < 0:
            return BAD_PARAMETERS
    return DRAWN


cdef int judge_multinomial(const Cell *cells, size_t length) noexcept nogil:
    cdef double chance, term, total = 0, lost = 0, all_but_last = 0
    for chance in cells[1].reals[:length]:
        if not 0 <= chance <= 1:
            return BAD_PARAMETERS
        all_but_last, term = total, chance - lost  # Kahan's sum
        total, lost = total + term, ((total + term) - total) - term
    return status_of(length > 0 and all_but_last <= 1 + 1e-12)


cdef int64_t total_of(const Cell *cells, size_t length) noexcept nogil:
    """Or -1, if a count is negative or the sum overflows."""
    cdef int64_t count, total = 0
    for count in cells[0].counts[:length]:
        if not 0 <= count <= INT64_MAX - total:
            return -1
        total += count
    return total


cdef int judge_marginals(const Cell *cells, size_t length) noexcept nogil:
    return status_of(cells[1].count <= total_of(cells, length) <= MOST_OF_A_KIND)


cdef int judge_counting(const Cell *cells, size_t length) noexcept nogil:
    return status_of(cells[1].count <= total_of(cells, length) <= INT64_MAX // 8)


cdef inline const Cell *cells_of(const Job *job) noexcept nogil:
    return <const Cell *>job.parameters[0].values


cdef int call_fill(bitgen_t *bits, void *fill, const Job *_, void *out, size_t n) noexcept nogil:
    (<Fill>fill)(bits, n, out)
    return DRAWN


cdef int call_each(bitgen_t *bits, void *draw, const Job *job, void *out, size_t n) noexcept nogil:
    cdef const char *kinds = job.sampler.parameters
    cdef const Cell *p = cells_of(job)
    cdef size_t i, arity = 0 if not kinds[0] else 1 if not kinds[1] else 2 if not kinds[2] else 3
    cdef Cell *cells = <Cell *>out
    for i in range(n):
        if job.sampler.result == c"f":
            (<float *>out)[i] = (<SingleOf1>draw)(bits, <float>p[0].real)
        elif job.sampler.result == c"i" and arity == 1:
            cells[i].count = (<CountOf1>draw)(bits, p[0].real)
        elif job.sampler.result == c"i" and arity == 2:
            cells[i].count = (<CountOf2>draw)(bits, p[0].real, p[1].real)
        elif job.sampler.result == c"i":
            cells[i].count = (<CountOf3>draw)(bits, p[0].count, p[1].count, p[2].count)
        elif arity == 0:
            cells[i].real = (<Real>draw)(bits)
        elif arity == 1:
            cells[i].real = (<RealOf1>draw)(bits, p[0].real)
        elif arity == 2:
            cells[i].real = (<RealOf2>draw)(bits, p[0].real, p[1].real)
        else:
            cells[i].real = (<RealOf3>draw)(bits, p[0].real, p[1].real, p[2].real)
    return DRAWN


cdef int call_uniform(
    bitgen_t *bits, void *draw, const Job *job, void *out, size_t n
) noexcept nogil:
    cdef double low = cells_of(job)[0].real, high = cells_of(job)[1].real
    cdef size_t i
    for i in range(n):
        (<double *>out)[i] = (<RealOf2>draw)(bits, low, high - low)
    return DRAWN


cdef int call_binomial(
    bitgen_t *bits, void *draw, const Job *job, void *out, size_t n
) noexcept nogil:
    cdef const Cell *p = cells_of(job)
    cdef BinomialSetUp set_up
    cdef size_t i
    memset(&set_up, 0, sizeof(set_up))
    for i in range(n):
        (<int64_t *>out)[i] = (<Binomial>draw)(bits, p[1].real, p[0].count, &set_up)
    return DRAWN


cdef int call_multinomial(
    bitgen_t *bits, void *draw, const Job *job, void *out, size_t n
) noexcept nogil:
    cdef const Cell *p = cells_of(job)
    cdef BinomialSetUp set_up
    cdef size_t i
    memset(&set_up, 0, sizeof(set_up))
    memset(out, 0, n * job.item_size)
    for i in range(n):
        (<Multinomial>draw)(
            bits, p[0].count, <int64_t *>out + i * job.length, p[1].reals, job.length, &set_up
        )
    return DRAWN


cdef int call_marginals(
    bitgen_t *bits, void *fill, const Job *job, void *out, size_t n
) noexcept nogil:
    cdef const Cell *p = cells_of(job)
    memset(out, 0, n * job.item_size)
    (<Marginals>fill)(bits, total_of(p, job.length), job.length, p[0].counts, p[1].count, n, out)
    return DRAWN


cdef int call_counting(
    bitgen_t *bits, void *fill, const Job *job, void *out, size_t n
) noexcept nogil:
    cdef const Cell *p = cells_of(job)
    cdef int64_t total = total_of(p, job.length)
    memset(out, 0, n * job.item_size)
    if (<Counting>fill)(bits, total, job.length, p[0].counts, p[1].count, n, out) < 0:
        return NO_MEMORY
    return DRAWN


cdef void break_stick(
    bitgen_t *bits, const double *alphas, size_t length, double *row
) noexcept nogil:
    cdef double share, later = 0, stick = 1
    cdef size_t j
    for j in reversed(range(length)):
        row[j] = later
        later += alphas[j]
    if later == 0:
        return
    for j in range(length - 1):
        later = row[j]
        share = beta(bits, fabs(alphas[j]), later)  # it would never return for -0.0
        row[j] = stick * share
        stick *= 1 - share
        if later == 0:
            break
    row[length - 1] = stick


cdef int call_dirichlet(
    bitgen_t *bits, void *_, const Job *job, void *out, size_t n
) noexcept nogil:
    """NumPy exports no sampler for this, but only its parts."""
    cdef const double *alphas = cells_of(job)[0].reals
    cdef double *row
    cdef double total
    cdef size_t i, j
    cdef bint tiny = True
    for j in range(job.length):
        tiny &= alphas[j] < 0.1
    for i in range(n):
        row, total = <double *>out + i * job.length, 0
        if tiny:
            break_stick(bits, alphas, job.length, row)
            continue
        for j in range(job.length):
            row[j] = gamma(bits, alphas[j])
            total += row[j]
        for j in range(job.length):
            row[j] *= 1 / total
    return DRAWN


cdef dict RULES = {}
# What each method needs of its parameters, for errors.
NEEDS = {"integers": "low < high, within the range of the dtype"}


cdef int add(
    str name, const char *domains, str needs, Judge together=NULL, Caller call=call_each,
    str routine=None,
) except -1:
    cdef Rule rule = Rule(domains, together, call, routine_named(routine or name))
    RULES[name] = (<char *>&rule)[:sizeof(Rule)]
    NEEDS[name] = needs
    return 0


cdef int add_fill(str name, str routine) except -1:
    return add(name, "", "nothing", NULL, call_fill, routine)


add_fill("random", "standard_uniform_fill")
add_fill("random_float32", "standard_uniform_fill_f")
add_fill("standard_exponential", "standard_exponential_fill")
add_fill("standard_exponential_float32", "standard_exponential_fill_f")
add_fill("standard_exponential_inv", "standard_exponential_inv_fill")
add_fill("standard_exponential_inv_float32", "standard_exponential_inv_fill_f")
add_fill("standard_normal", "standard_normal_fill")
add_fill("standard_normal_float32", "standard_normal_fill_f")
add("beta", "++", "a > 0 and b > 0")
add("binomial", "np", "n >= 0 and 0 <= p <= 1", NULL, call_binomial)
add("chisquare", "+", "df > 0")
add("dirichlet", "", "alpha >= 0", judge_dirichlet, call_dirichlet, "beta")
add("exponential", "0", "scale >= 0")
add("f", "++", "dfnum > 0 and dfden > 0")
add("gamma", "00", "shape >= 0 and scale >= 0")
add("geometric", "(", "0 < p <= 1")
add("gumbel", ".0", "scale >= 0")
add(
    "hypergeometric", "kkn", "0 <= ngood, nbad < 10**9 and 0 <= nsample <= ngood + nbad",
    judge_hypergeometric,
)
add("laplace", ".0", "scale >= 0")
add("logistic", ".0", "scale >= 0")
add("lognormal", ".0", "sigma >= 0")
add("logseries", ")", "0 <= p < 1")
add(
    "multinomial", "n", "n >= 0, and some pvals in [0, 1] with sum(pvals[:-1]) <= 1",
    judge_multinomial, call_multinomial,
)
add(
    "multivariate_hypergeometric", ".n", "colors >= 0 and 0 <= nsample <= sum(colors) < 10**9",
    judge_marginals, call_marginals, "multivariate_hypergeometric_marginals",
)
add(
    "multivariate_hypergeometric_count", ".n",
    "colors >= 0 and 0 <= nsample <= sum(colors) < 2**60", judge_counting, call_counting,
)
add(
    "negative_binomial", ".(", "n > 0, 0 < p <= 1 and (n + 10 sqrt(n)) (1 - p) / p < 9.2e18",
    judge_negative_binomial,
)
add("noncentral_chisquare", "+0", "df > 0 and nonc >= 0")
add("noncentral_f", "++0", "dfnum > 0, dfden > 0 and nonc >= 0")
add("normal", ".0", "scale >= 0")
add("pareto", "+", "a > 0")
add("poisson", "m", "0 <= lam < 9.2e18")
add("power", "+", "a > 0")
add("rayleigh", "0", "scale >= 0")
add("standard_cauchy", "", "nothing")
add("standard_gamma", "0", "shape >= 0")
add("standard_gamma_float32", "0", "shape >= 0", NULL, call_each, "standard_gamma_f")
add("standard_t", "+", "df > 0")
add("triangular", "", "left <= mode <= right and left < right", judge_triangular)
add("uniform", "", "high - low to be finite and >= 0", judge_uniform, call_uniform)
add("vonmises", ".0", "kappa >= 0")
add("wald", "++", "mean > 0 and scale > 0")
add("weibull", "0", "a >= 0")
add("zipf", "1", "a > 1")


cdef int find_rule(str name, Rule *rule) except -1:
    cdef bytes stored = RULES[name]
    rule[0] = (<const Rule *><const char *>stored)[0]
    return 0


def handovers():
    """Return how many calls have come here. Threads may lose a count."""
    return handed_over


cdef inline void count_call() noexcept nogil:
    store_shared(&handed_over, load_shared(&handed_over) + 1)


cdef int hand_over(
    bitgen_t *bitgen, const Rule *rule, const Job *job, void *out, size_t count
) noexcept nogil:
    """Do as NumPy's method would with a job's scalar parameters, and return a status."""
    cdef const Cell *cells = cells_of(job)
    cdef int status, i = 0
    count_call()
    while rule.domains[i]:
        if not within(rule.domains[i], cells[i]):
            return BAD_PARAMETERS
        i += 1
    status = DRAWN if rule.together == NULL else rule.together(cells, job.length)
    if status != DRAWN or count == 0 or job.length == 0:
        return status
    return rule.call(bitgen, rule.routine, job, out, count)


cdef void numpys_integers(
    bitgen_t *bitgen, uint64_t offset, uint64_t span, int bits, void *out, size_t count
) noexcept nogil:
    count_call()
    if bits == 64:
        bounded_64(bitgen, offset, span, count, False, out)
    elif bits == 32:
        bounded_32(bitgen, <uint32_t>offset, <uint32_t>span, count, False, out)
    elif bits == 16:
        bounded_16(bitgen, <uint16_t>offset, <uint16_t>span, count, False, out)
    elif bits == 8:
        bounded_8(bitgen, <uint8_t>offset, <uint8_t>span, count, False, out)
    else:
        bounded_1(bitgen, <uint8_t>offset, <uint8_t>span, count, False, out)


cdef void swap_slices(
    char *x, char *y, const Array *array, Py_ssize_t fixed, Py_ssize_t axis
) noexcept nogil:
    """Swap all that lies along the axes from `axis` on, but for the `fixed` one."""
    cdef Py_ssize_t i, step
    if axis == array.axes:
        swap(x, y, array.item_size)
        return
    for i in range(1 if axis == fixed else array.shape[axis]):
        step = i * array.strides[axis]
        swap_slices(x + step, y + step, array, fixed, axis + 1)


cdef void numpys_shuffle(bitgen_t *bitgen, const Array *array, Py_ssize_t axis) noexcept nogil:
    cdef Py_ssize_t last, partner, stride = array.strides[axis]
    count_call()
    for last in range(array.shape[axis] - 1, 0, -1):
        partner = interval(bitgen, last)
        swap_slices(array.data + last * stride, array.data + partner * stride, array, axis, 0)
