# RandomState's distributions that are ratios of gamma values: beta, F, Student's t and Dirichlet.

from libc.float cimport DBL_MAX, DBL_MIN
from libc.math cimport exp, log, pow, sqrt
from libc.string cimport memcpy

from nnbitgen._samplers.elementary cimport pow_all
from nnbitgen._samplers.exponential cimport positive
from nnbitgen._samplers.job cimport (
    Cell,
    Job,
    Sampler,
    all_within,
    at,
    cell_at,
    each,
    new_sampler,
    one_by_one,
    scalar,
    unpadded,
)
from nnbitgen._samplers.legacy_gamma cimport (
    GammaBatch,
    any_gammas,
    draw_unit_pairs,
    next_legacy_gamma,
)
from nnbitgen._samplers.polar cimport cache_in, next_polar
from nnbitgen._stream.backend cimport BLOCK
from nnbitgen._stream.buffer cimport Stream, next_unit


cdef inline bint both_positive(const Job *job, size_t count) noexcept nogil:
    return positive(job, count) and all_within(job.parameters[1], count, DBL_MIN, DBL_MAX)


cdef inline const double *gamma_pairs(
    Stream *stream, Job *job, double factor, size_t count
) noexcept nogil:
    """For up to half a block: a value for each of the job's two parameters, times `factor`."""
    cdef GammaBatch *batch = <GammaBatch *>job.scratch.tables
    cdef size_t i
    for i in range(count):
        batch.shapes[2 * i] = factor * at(job.parameters[0], i)
        batch.shapes[2 * i + 1] = factor * at(job.parameters[1], i)
    any_gammas(stream, job, each(batch.shapes), batch.values, 2 * count)
    return batch.values


cdef inline Sampler in_pairs(Sampler sampler) noexcept nogil:
    sampler.most = BLOCK // 2
    return sampler


cdef inline double johnk_share(
    double u, double v, double x, double y, double a, double b
) noexcept nogil:
    """x / (x + y), for x = u^(1/a) and y = v^(1/b); by logarithms where both have underflowed."""
    if x + y > 0:
        return x / (x + y)
    x, y = log(u) / a, log(v) / b
    cdef double top = x if x > y else y
    return exp((x - top) - log(exp(x - top) + exp(y - top)))


cdef inline void beta_one(Stream *stream, const void *cells, void *out) noexcept nogil:
    cdef double u, v, x, y, a = (<Cell *>cells)[0].real, b = (<Cell *>cells)[1].real
    if a > 1 or b > 1:
        x = next_legacy_gamma(stream, cache_in(cells), a)
        (<double *>out)[0] = x / (x + next_legacy_gamma(stream, cache_in(cells), b))
        return
    while True:  # Jöhnk's method (1964), which has nothing to fuse
        u = next_unit(stream)
        v = next_unit(stream)
        x, y = pow(u, 1 / a), pow(v, 1 / b)
        if x + y <= 1:
            (<double *>out)[0] = johnk_share(u, v, x, y, a, b)
            return


cdef inline size_t johnk_trials(
    Stream *stream, Job *job, double a, double b, double *out, size_t trials
) noexcept nogil:
    cdef const double *units = <double *>job.scratch.words
    cdef double *xs = job.scratch.columns[0]
    cdef double *ys = job.scratch.columns[1]
    cdef double over_a = 1 / a, over_b = 1 / b
    cdef size_t i, made = 0
    draw_unit_pairs(stream, job, trials)
    pow_all(job, xs, scalar(&over_a), trials)
    pow_all(job, ys, scalar(&over_b), trials)
    for i in range(trials):
        out[made] = johnk_share(units[2 * i], units[2 * i + 1], xs[i], ys[i], a, b)
        made += xs[i] + ys[i] <= 1
    return made


cdef inline size_t beta_block(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    cdef double a = at(job.parameters[0], 0), b = at(job.parameters[1], 0)
    cdef size_t i
    cdef bint any_johnk = False
    for i in range(wanted if job.settings == NULL else 1):
        any_johnk |= max(at(job.parameters[0], i), at(job.parameters[1], i)) <= 1
    if any_johnk and job.settings == NULL:
        return one_by_one(stream, job, out, wanted)
    if any_johnk:
        return johnk_trials(stream, job, a, b, <double *>out, wanted)
    cdef const double *pairs = gamma_pairs(stream, job, 1, wanted)
    for i in range(wanted):
        (<double *>out)[i] = pairs[2 * i] / (pairs[2 * i] + pairs[2 * i + 1])
    return wanted


cdef inline Sampler legacy_beta_sampler() noexcept nogil:
    return in_pairs(new_sampler("dd", c"d", both_positive, NULL, beta_one, beta_block))


cdef inline double f_ratio(double top, double bottom, double dfnum, double dfden) noexcept nogil:
    return (2 * top * dfden) / (2 * bottom * dfnum)


cdef inline void f_one(Stream *stream, const void *cells, void *out) noexcept nogil:
    cdef double dfnum = (<Cell *>cells)[0].real, dfden = (<Cell *>cells)[1].real
    cdef double top = next_legacy_gamma(stream, cache_in(cells), dfnum / 2)
    cdef double bottom = next_legacy_gamma(stream, cache_in(cells), dfden / 2)
    (<double *>out)[0] = f_ratio(top, bottom, dfnum, dfden)


cdef inline size_t f_block(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    cdef const double *pairs = gamma_pairs(stream, job, 0.5, wanted)
    cdef size_t i
    for i in range(wanted):
        (<double *>out)[i] = f_ratio(
            pairs[2 * i], pairs[2 * i + 1], at(job.parameters[0], i), at(job.parameters[1], i)
        )
    return wanted


cdef inline Sampler legacy_f_sampler() noexcept nogil:
    return in_pairs(new_sampler("dd", c"d", both_positive, NULL, f_one, f_block))


cdef inline void t_one(Stream *stream, const void *cells, void *out) noexcept nogil:
    cdef double shape = (<Cell *>cells).real / 2
    cdef double top = sqrt(shape) * next_polar(stream, cache_in(cells))
    (<double *>out)[0] = top / sqrt(next_legacy_gamma(stream, cache_in(cells), shape))


cdef inline Sampler legacy_t_sampler() noexcept nogil:
    return new_sampler("d", c"d", positive, NULL, t_one, one_by_one)


cdef inline bint dirichlet_accepts(const Job *job, size_t _) noexcept nogil:
    return all_within(each(cell_at(job, 0, 0).reals), job.length, DBL_MIN, DBL_MAX)


cdef inline size_t dirichlet_block(
    Stream *stream, Job *job, void *out, size_t wanted
) noexcept nogil:
    cdef GammaBatch *batch = <GammaBatch *>job.scratch.tables
    cdef const double *alphas = cell_at(job, 0, 0).reals
    cdef size_t i, _row, now, done = 0, column = 0, length = job.length
    cdef size_t rows = min(wanted, max(BLOCK // length, <size_t>1))
    cdef double *values = <double *>out
    cdef double total
    while done < rows * length:
        now = min(rows * length - done, <size_t>BLOCK)
        for i in range(now):
            batch.shapes[i] = alphas[column]
            column = column + 1 if column + 1 < length else 0
        any_gammas(stream, job, each(batch.shapes), batch.values, now)
        memcpy(values + done, batch.values, now * sizeof(double))
        done += now
    for _row in range(rows):
        total = 0
        for i in range(length):
            total += values[i]
        total = 1 / total
        for i in range(length):
            values[i] *= total
        values += length
    return rows


cdef inline Sampler legacy_dirichlet_sampler() noexcept nogil:
    return unpadded(new_sampler("D", c"D", dirichlet_accepts, NULL, NULL, dirichlet_block))
