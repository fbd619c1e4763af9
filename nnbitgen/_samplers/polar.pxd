# RandomState's normal values, by Marsaglia's polar method: a point (x, y) in the unit circle gives
# two, and the second is cached. Samplers find the cache in the cell of a third parameter.
#
# The test of a point needs no margin. It compares a square that every value is made from, so the
# check on first use has seen that NumPy rounds it as we do.

from libc.math cimport exp, log, sqrt
from numpy.random.bit_generator cimport bitgen_t

from nnbitgen._samplers.elementary cimport exp_all, log_all
from nnbitgen._samplers.job cimport Cell, Job, Sampler, always, cell_at, each, new_sampler, unpadded
from nnbitgen._samplers.normal cimport scale_is_second
from nnbitgen._samplers.numpys cimport multiply_add
from nnbitgen._samplers.patterns cimport SCALED_AND_SHIFTED_FORMULA, apply2, apply3, attempt_until
from nnbitgen._stream.backend cimport BLOCK, COLUMN, Parameter
from nnbitgen._stream.buffer cimport BUFFER_WORDS, Stream, next_unit


cdef extern from "backend.h":
    enum:
        POLAR_FACTOR_FORMULA
        POLAR_PAIRS_FORMULA
        POLAR_SQUARE_FORMULA
        POLAR_TRIALS
        POLAR_X
        POLAR_Y
        POLAR_LOG

# NumPy's aug_bitgen_t, in a RandomState.
cdef struct NormalCache:
    bitgen_t *bitgen
    int held
    double value  # 0 once it is taken


cdef inline NormalCache *cache_in(const void *cells) noexcept nogil:
    return <NormalCache *>(<const Cell *>cells)[2].reals


cdef inline NormalCache *cache_of(const Job *job) noexcept nogil:
    return <NormalCache *>cell_at(job, 2, 0).reals


cdef inline double next_point(Stream *stream, double *x, double *y) noexcept nogil:
    """Return the square of its radius."""
    cdef double square = 0
    while not 0 < square < 1:
        x[0] = 2 * next_unit(stream) - 1
        y[0] = 2 * next_unit(stream) - 1
        square = multiply_add(x[0], x[0], y[0] * y[0])
    return square


cdef inline double next_polar(Stream *stream, NormalCache *cache) noexcept nogil:
    cdef double x, y, square, factor, value = cache.value
    if cache.held:
        cache.held, cache.value = False, 0
        return value
    square = next_point(stream, &x, &y)
    factor = sqrt(-2 * log(square) / square)
    cache.held, cache.value = True, factor * x
    return factor * y


cdef inline void redo_point(Stream *stream, Job *_, size_t i, void *out) noexcept nogil:
    cdef double *point = <double *>out + i
    next_point(stream, point + <size_t>POLAR_X * COLUMN, point + <size_t>POLAR_Y * COLUMN)


cdef inline void normals_of_points(Job *job, size_t points, double *out) noexcept nogil:
    """The points are in the scratch's first columns."""
    cdef Parameter xs = each(job.scratch.columns[<int>POLAR_X])
    cdef Parameter ys = each(job.scratch.columns[<int>POLAR_Y])
    cdef double *column = job.scratch.columns[<int>POLAR_LOG]
    apply2(POLAR_SQUARE_FORMULA, column, points, xs, ys)
    log_all(job, column, points)
    apply3(POLAR_FACTOR_FORMULA, column, points, each(column), xs, ys)
    apply3(POLAR_PAIRS_FORMULA, out, points, each(column), xs, ys)


cdef inline size_t polar_normals(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    cdef NormalCache *cache = cache_of(job)
    cdef double *values = <double *>out
    cdef size_t done = 0
    if cache.held:
        values[0], done = next_polar(stream, cache), 1
    cdef size_t points = min((wanted - done) // 2, <size_t>BLOCK), enough = points
    if points > BUFFER_WORDS // 2:  # the last passes would be short
        enough -= BUFFER_WORDS // 2
    points = attempt_until(
        stream, job, POLAR_TRIALS, 2, NULL, redo_point, job.scratch.columns, points, enough
    )
    if points:
        normals_of_points(job, points, values + done)
        done, cache.value = done + 2 * points, 0  # `set_state` can leave one that is not held
    if done + 1 == wanted:
        values[done], done = next_polar(stream, cache), wanted
    return done


cdef inline void polar_one(Stream *stream, const void *cells, void *out) noexcept nogil:
    (<double *>out)[0] = next_polar(stream, cache_in(cells))


cdef inline Sampler polar_sampler() noexcept nogil:
    return unpadded(new_sampler("", c"d", always, NULL, polar_one, polar_normals))


cdef inline void placed_one(Stream *stream, const void *cells, void *out) noexcept nogil:
    cdef double loc = (<Cell *>cells)[0].real, scale = (<Cell *>cells)[1].real
    (<double *>out)[0] = multiply_add(scale, next_polar(stream, cache_in(cells)), loc)


cdef inline size_t placed_block(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    cdef size_t count = polar_normals(stream, job, out, wanted)
    apply3(SCALED_AND_SHIFTED_FORMULA, out, count, each(out), job.parameters[0], job.parameters[1])
    return count


cdef inline Sampler polar_normal_sampler() noexcept nogil:
    return new_sampler("dd", c"d", scale_is_second, NULL, placed_one, placed_block)


cdef inline void raised_one(Stream *stream, const void *cells, void *out) noexcept nogil:
    placed_one(stream, cells, out)
    (<double *>out)[0] = exp((<double *>out)[0])


cdef inline size_t raised_block(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    cdef size_t count = placed_block(stream, job, out, wanted)
    exp_all(job, <double *>out, count)
    return count


cdef inline Sampler polar_lognormal_sampler() noexcept nogil:
    return new_sampler("dd", c"d", scale_is_second, NULL, raised_one, raised_block)


cdef inline void ratio_one(Stream *stream, const void *cells, void *out) noexcept nogil:
    cdef double numerator = next_polar(stream, cache_in(cells))
    (<double *>out)[0] = numerator / next_polar(stream, cache_in(cells))


cdef inline size_t ratio_block(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    cdef double *pairs = <double *>job.scratch.tables
    cdef size_t i, count = polar_normals(stream, job, pairs, 2 * wanted)
    if count % 2:
        pairs[count] = next_polar(stream, cache_of(job))
    for i in range((count + 1) // 2):
        (<double *>out)[i] = pairs[2 * i] / pairs[2 * i + 1]
    return (count + 1) // 2


cdef inline Sampler polar_cauchy_sampler() noexcept nogil:
    return new_sampler("", c"d", always, NULL, ratio_one, ratio_block)
