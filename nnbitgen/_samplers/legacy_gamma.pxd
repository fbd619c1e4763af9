# RandomState's gamma distribution: the methods of gamma.pxd, over its own normal and exponential
# values. The test of a root's sign needs no margin, for the reason that polar.pxd gives.

from libc.float cimport DBL_MAX
from libc.math cimport log, pow
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from nnbitgen._samplers.exponential cimport negate, not_negative, positive
from nnbitgen._samplers.gamma cimport (
    GAMMA_C_FORMULA,
    GAMMA_D_FORMULA,
    Shape,
    close_verdict,
    gamma_accepts,
    keep_small_gammas,
    shape_of,
    surely_accepted,
)
from nnbitgen._samplers.job cimport (
    FEW,
    Cell,
    Job,
    Sampler,
    all_within,
    at,
    each,
    new_sampler,
    scalar,
)
from nnbitgen._samplers.legacy_exponential cimport by_log_block, log_complements, next_by_log
from nnbitgen._samplers.numpys cimport legacy_accepts_gamma, multiply_add
from nnbitgen._samplers.patterns cimport (
    PRODUCT_FORMULA,
    apply2,
    derive1,
    derive2,
    derive3,
    draw_units,
)
from nnbitgen._samplers.polar cimport NormalCache, cache_in, cache_of, next_polar, normals_of_points
from nnbitgen._stream.backend cimport COLUMN, Parameter, kernels
from nnbitgen._stream.buffer cimport (
    BUFFER_WORDS,
    Stream,
    next_unit,
    next_word,
    ready_index,
    unit_double,
)


cdef extern from "backend.h":
    enum:
        POLAR_AND_UNITS_TRIALS
        POLAR_GAMMA_TRIALS
        POLAR_TRIAL

# In the job's tables, since the polar method has its columns.
cdef struct GammaBatch:
    double shapes[COLUMN]  # these two are for the callers of `any_gammas`
    double values[COLUMN]
    double ds[COLUMN]
    double cs[COLUMN]
    double normals[COLUMN]
    uint64_t words[COLUMN]


cdef inline bint trial_accepts(
    double shape, double d, double normal, double root, uint64_t word
) noexcept nogil:
    cdef double unit = unit_double(word)
    if surely_accepted(d, root, unit):
        return True
    cdef int verdict = close_verdict(d, normal, root * root * root, unit, 2.0**-49)
    return verdict > 0 if verdict else legacy_accepts_gamma(shape, normal, word)


cdef inline double next_small(Stream *stream, double shape) noexcept nogil:
    cdef double base, limit, excess, value
    while True:
        base = next_unit(stream)
        limit = next_by_log(stream)
        if base > 1 - shape:
            excess = -log((1 - base) / shape)
            base, limit = multiply_add(shape, excess, 1 - shape), limit + excess
        value = pow(base, 1 / shape)
        if value <= limit:
            return value


cdef inline double next_legacy_gamma(
    Stream *stream, NormalCache *cache, double shape
) noexcept nogil:
    if shape == 1:
        return next_by_log(stream)
    if shape < 1:
        return next_small(stream, shape) if shape else 0
    cdef Shape large = shape_of(shape)
    cdef double normal, root
    while True:
        normal = next_polar(stream, cache)
        root = multiply_add(large.c, normal, 1)
        if root > 0 and trial_accepts(shape, large.d, normal, root, next_word(stream)):
            return large.d * (root * root * root)


cdef inline size_t gammas_in_buffer(
    Stream *stream, Job *job, Parameter shapes, const Parameter *inputs, double *out, size_t done,
    size_t count,
) noexcept nogil:
    """Go on from `done`, with an empty cache, and return how far this gets.

    Two trials take a point and the next two words, whatever their shapes and verdicts, until a
    root is negative. So the buffer's trials are worked out first, and the stream is then moved
    past those that were used.
    """
    cdef GammaBatch *batch = <GammaBatch *>job.scratch.tables
    cdef const uint64_t *places = <uint64_t *>job.scratch.columns[<int>POLAR_TRIAL]
    cdef size_t i, made, used = 0, index = ready_index(stream)
    cdef const uint64_t *words = stream.buffer + index
    cdef size_t pairs = min((BUFFER_WORDS - index) // 2, (count - done) * 4 // 3 + 4)
    cdef double root, d
    if pairs < FEW:
        return done
    cdef size_t points = kernels.trials[<int>POLAR_AND_UNITS_TRIALS](
        words, pairs - 1, NULL, 0, <double *>job.scratch.columns
    ).made
    normals_of_points(job, points, batch.normals)
    for i in range(points):
        memcpy(batch.words + 2 * i, words + 2 * places[i] + 2, 2 * sizeof(uint64_t))
    while used < 2 * points and done < count:
        made = kernels.trials[<int>POLAR_GAMMA_TRIALS](
            <uint64_t *>batch.normals + used, min(2 * points - used, count - done), inputs, done,
            out,
        ).made
        used, done = used + made, done + made
        if used == 2 * points or done == count:
            break
        d, root = at(inputs[0], done), multiply_add(at(inputs[1], done), batch.normals[used], 1)
        if root <= 0:
            break
        out[done] = d * (root * root * root)
        done += trial_accepts(at(shapes, done), d, batch.normals[used], root, batch.words[used])
        used += 1
    if used:
        stream.index = index + 2 * places[(used - 1) // 2] + 4 - used % 2
        cache_of(job).held, cache_of(job).value = used % 2, batch.normals[used] if used % 2 else 0
    return done


cdef inline void any_gammas(
    Stream *stream, Job *job, Parameter shapes, double *out, size_t count
) noexcept nogil:
    """Draw all `count` values, of up to a padded block."""
    cdef GammaBatch *batch = <GammaBatch *>job.scratch.tables
    cdef NormalCache *cache = cache_of(job)
    cdef Parameter inputs[2]
    cdef double zero = 0, one = 1
    cdef size_t done = 0
    cdef bint large = count > 2 * FEW and all_within(shapes, count, 1 + 2.0**-52, DBL_MAX)
    if large:
        inputs[0] = derive3(GAMMA_D_FORMULA, batch.ds, count, shapes, scalar(&zero), scalar(&one))
        inputs[1] = derive1(GAMMA_C_FORMULA, batch.cs, count, inputs[0])
    while done < count:
        if large and not cache.held:
            done = gammas_in_buffer(stream, job, shapes, inputs, out, done, count)
        if done < count:
            out[done] = next_legacy_gamma(stream, cache, at(shapes, done))
            done += 1


cdef inline void draw_unit_pairs(Stream *stream, Job *job, size_t count) noexcept nogil:
    """Put the first of each pair in the scratch's column 0, and the second in column 1."""
    cdef double *units = <double *>job.scratch.words
    cdef size_t i
    draw_units(stream, units, 2 * count)
    for i in range(count):
        job.scratch.columns[0][i], job.scratch.columns[1][i] = units[2 * i], units[2 * i + 1]


cdef inline size_t small_trials(
    Stream *stream, Job *job, double shape, double *out, size_t trials
) noexcept nogil:
    """As `next_small`, a stage at a time. Return how many trials were accepted."""
    draw_unit_pairs(stream, job, trials)
    log_complements(job, job.scratch.columns[1], trials)
    negate(job.scratch.columns[1], trials)
    return keep_small_gammas(job, shape, out, trials)


cdef inline size_t scaled_gammas(
    Stream *stream, Job *job, double factor, Parameter scale, void *out, size_t wanted
) noexcept nogil:
    """A block, whose shapes are the job's first parameter times `factor`."""
    cdef GammaBatch *batch = <GammaBatch *>job.scratch.tables
    cdef Parameter shapes = derive2(
        PRODUCT_FORMULA, batch.shapes, wanted, job.parameters[0], scalar(&factor)
    )
    if shapes.step or not 0 < batch.shapes[0] <= 1:
        any_gammas(stream, job, shapes, <double *>out, wanted)
    elif batch.shapes[0] == 1:
        by_log_block(stream, job, out, wanted)
    else:
        wanted = small_trials(stream, job, batch.shapes[0], <double *>out, wanted)
    apply2(PRODUCT_FORMULA, out, wanted, each(out), scale)
    return wanted


cdef inline void standard_one(Stream *stream, const void *cells, void *out) noexcept nogil:
    (<double *>out)[0] = next_legacy_gamma(stream, cache_in(cells), (<Cell *>cells).real)


cdef inline size_t standard_block(
    Stream *stream, Job *job, void *out, size_t wanted
) noexcept nogil:
    cdef double scale = 1
    return scaled_gammas(stream, job, 1, scalar(&scale), out, wanted)


cdef inline Sampler legacy_standard_gamma_sampler() noexcept nogil:
    return new_sampler("d", c"d", not_negative, NULL, standard_one, standard_block)


cdef inline void gamma_one(Stream *stream, const void *cells, void *out) noexcept nogil:
    standard_one(stream, cells, out)
    (<double *>out)[0] *= (<Cell *>cells)[1].real


cdef inline size_t gamma_block(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    return scaled_gammas(stream, job, 1, job.parameters[1], out, wanted)


cdef inline Sampler legacy_gamma_sampler() noexcept nogil:
    return new_sampler("dd", c"d", gamma_accepts, NULL, gamma_one, gamma_block)


cdef inline void chisquare_one(Stream *stream, const void *cells, void *out) noexcept nogil:
    (<double *>out)[0] = 2 * next_legacy_gamma(stream, cache_in(cells), (<Cell *>cells).real / 2)


cdef inline size_t chisquare_block(
    Stream *stream, Job *job, void *out, size_t wanted
) noexcept nogil:
    cdef double scale = 2
    return scaled_gammas(stream, job, 0.5, scalar(&scale), out, wanted)


cdef inline Sampler legacy_chisquare_sampler() noexcept nogil:
    return new_sampler("d", c"d", positive, NULL, chisquare_one, chisquare_block)
