# The multinomial distribution: each category in turn takes a binomial share of the trials left.

from libc.math cimport exp
from libc.stdint cimport INT64_MAX, int64_t, uint8_t
from libc.string cimport memset

from nnbitgen._samplers.binomial cimport (
    INVERSION,
    as_drawn,
    build_binomial_steps,
    draw_binomial,
    lesser_of,
    method_for,
    next_inversion,
)
from nnbitgen._samplers.geometric cimport GEOMETRIC_RATE_FORMULA
from nnbitgen._samplers.job cimport (
    TABLE_WORDS,
    Job,
    Sampler,
    all_within,
    cell_at,
    counts_within,
    each,
    new_sampler,
    unpadded,
)
from nnbitgen._samplers.patterns cimport apply1
from nnbitgen._samplers.steps cimport Steps, step_of
from nnbitgen._stream.backend cimport BLOCK
from nnbitgen._stream.buffer cimport Stream, ready_index


cdef enum:
    WORTH_A_CACHE = 64  # rows
    CACHED_CATEGORIES = 32
    CACHED_TRIALS = 256
    VISITS_FOR_STEPS = 4
    MOST_STEPS = 136

# Steps for the pairs of a category and a number of trials that keep coming up. An entry counts the
# visits up to VISITS_FOR_STEPS, and from there it numbers the steps.
cdef struct Cache:
    size_t built
    uint8_t entries[CACHED_CATEGORIES][CACHED_TRIALS]
    Steps steps[MOST_STEPS]


cdef inline double set_shares(
    const double *chances, size_t count, double left, double *shares, double *lessers
) noexcept nogil:
    """Each chance as a share of what is `left` for it and the later ones. Return what is left."""
    cdef size_t j
    for j in range(count):
        shares[j] = chances[j] / left
        lessers[j] = lesser_of(shares[j])
        left -= chances[j]
    return left


cdef inline int64_t cached_count(
    Stream *stream, Cache *cache, size_t j, int64_t n, double lesser, double rate
) noexcept nogil:
    """Return -1, having taken no word, if the cache cannot say."""
    cdef size_t index, entry = cache.entries[j][n]
    if entry < VISITS_FOR_STEPS:
        if entry < VISITS_FOR_STEPS - 1:
            cache.entries[j][n] += 1
        elif cache.built < MOST_STEPS:
            build_binomial_steps(&cache.steps[cache.built], n, lesser, exp(-n * rate))
            cache.entries[j][n] = <uint8_t>(VISITS_FOR_STEPS + cache.built)
            cache.built += 1
        return -1
    index = ready_index(stream)
    cdef int64_t count = step_of(&cache.steps[entry - VISITS_FOR_STEPS], stream.buffer[index])
    stream.index = index + (count >= 0)
    return count


cdef inline int64_t share_out(
    Stream *stream, Cache *cache, int64_t n, const double *shares, const double *rates,
    int64_t *row, size_t count,
) noexcept nogil:
    """Draw `count` categories, and return how many trials are left."""
    cdef size_t j
    cdef int64_t drawn
    cdef double lesser
    for j in range(count):
        if n <= 0:
            memset(row + j, 0, (count - j) * sizeof(int64_t))
            break
        if method_for(n, shares[j]) == INVERSION:
            lesser, drawn = lesser_of(shares[j]), -1
            if cache != NULL and j < CACHED_CATEGORIES and n < CACHED_TRIALS:
                drawn = cached_count(stream, cache, j, n, lesser, rates[j])
            if drawn < 0:
                drawn = next_inversion(stream, n, lesser, exp(-n * rates[j]))
            drawn = as_drawn(n, shares[j], drawn)
        else:
            drawn = draw_binomial(stream, n, shares[j])
        row[j] = drawn
        n -= drawn
    return max(n, 0)


cdef inline void long_row(
    Stream *stream, Job *job, int64_t n, const double *chances, int64_t *row
) noexcept nogil:
    cdef double *shares = job.scratch.columns[0]
    cdef double *rates = job.scratch.columns[1]
    cdef size_t now, done = 0, last = job.length - 1
    cdef double left = 1
    while done < last and n:
        now = min(last - done, <size_t>BLOCK)
        left = set_shares(chances + done, now, left, shares, rates)
        apply1(GEOMETRIC_RATE_FORMULA, rates, now, each(rates))
        n = share_out(stream, NULL, n, shares, rates, row + done, now)
        done += now
    memset(row + done, 0, (last - done) * sizeof(int64_t))
    row[last] = n


cdef inline bint multinomial_accepts(const Job *job, size_t count) noexcept nogil:
    cdef size_t i, j
    cdef const double *chances
    cdef double total, lost, term
    for i in range(count if job.parameters[1].step else 1):
        chances, total, lost = cell_at(job, 1, i).reals, 0, 0
        for j in range(job.length - 1):  # Kahan's sum, as in NumPy
            term = chances[j] - lost
            total, lost = total + term, ((total + term) - total) - term
        if not (total <= 1 + 0.99e-12 and all_within(each(chances), job.length, 0, 1)):
            return False
    return counts_within(job.parameters[0], count, 0, INT64_MAX)


cdef inline size_t multinomial_block(
    Stream *stream, Job *job, void *out, size_t wanted
) noexcept nogil:
    cdef size_t i, last = job.length - 1, step = last * job.parameters[1].step
    cdef double *shares = job.scratch.columns[0]
    cdef double *rates = job.scratch.columns[1]
    cdef int64_t *row = <int64_t *>out
    cdef Cache *cache = NULL
    if last > BLOCK:
        long_row(stream, job, cell_at(job, 0, 0).count, cell_at(job, 1, 0).reals, row)
        return 1
    cdef size_t rows = min(wanted, (BLOCK if step else 8 * BLOCK) // max(last, <size_t>1))
    for i in range(rows if step else 1):
        set_shares(cell_at(job, 1, i).reals, last, 1, shares + i * step, rates + i * step)
    apply1(GEOMETRIC_RATE_FORMULA, rates, rows * step if step else last, each(rates))
    if not step and job.total >= WORTH_A_CACHE and sizeof(Cache) <= 8 * TABLE_WORDS:
        cache = <Cache *>job.scratch.tables
        if not job.tabulated:
            memset(cache.entries, 0, min(last, <size_t>CACHED_CATEGORIES) * CACHED_TRIALS)
            cache.built, job.tabulated = 0, True
    for i in range(rows):
        row[last] = share_out(
            stream, cache, cell_at(job, 0, i).count, shares + i * step, rates + i * step, row, last
        )
        row += last + 1
    return rows


cdef inline Sampler multinomial_sampler() noexcept nogil:
    return unpadded(new_sampler("iD", c"I", multinomial_accepts, NULL, NULL, multinomial_block))
