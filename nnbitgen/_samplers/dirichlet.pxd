# The Dirichlet distribution: gammas over their sum. Where every alpha is below 0.1 those could all
# underflow, so betas break a stick instead.

from libc.float cimport DBL_MAX
from libc.string cimport memcpy

from nnbitgen._samplers.beta cimport BetaPlan, next_beta
from nnbitgen._samplers.exponential cimport exponentials
from nnbitgen._samplers.gamma cimport (
    Shape,
    derive_shape,
    mixed_gammas,
    next_gamma,
    shape_of,
    small_gammas,
)
from nnbitgen._samplers.job cimport (
    FEW,
    Job,
    Sampler,
    all_within,
    cell_at,
    each,
    new_sampler,
    scalar,
    unpadded,
)
from nnbitgen._stream.backend cimport BLOCK, Parameter
from nnbitgen._stream.buffer cimport Stream


cdef enum:
    GAMMA_COLUMN = 7


cdef inline void break_stick(
    Stream *stream, const double *alphas, size_t length, double *row
) noexcept nogil:
    cdef double rest = 0, left = 1, share
    cdef BetaPlan plan
    cdef size_t j
    for j in reversed(range(length)):
        row[j] = rest  # of the alphas after this one
        rest += alphas[j]
    if not rest > 0:
        return
    for j in range(length - 1):
        rest = row[j]
        plan.a, plan.b = shape_of(alphas[j]), shape_of(rest)
        share = next_beta(stream, &plan)
        row[j], left = left * share, left * (1 - share)
        if rest == 0:
            break
    row[length - 1] = left


cdef inline void tile_shapes(
    Job *job, const double *alphas, size_t length, size_t count
) noexcept nogil:
    """Put d, c and the shape in the first three columns, for `count` gammas that go round."""
    cdef double *shapes = job.scratch.columns[2]
    cdef Parameter unused[2]
    cdef size_t i
    for i in range(count):
        shapes[i] = alphas[i] if i < length else shapes[i - length]
    derive_shape(job, count, each(shapes), 0, 1, unused, 0)


cdef inline void draw_tiled(Stream *stream, Job *job, double *out, size_t count) noexcept nogil:
    cdef double *values = job.scratch.columns[<int>GAMMA_COLUMN]
    cdef Parameter inputs[3]
    cdef double scale = 1
    inputs[0], inputs[1] = each(job.scratch.columns[0]), each(job.scratch.columns[1])
    inputs[2] = scalar(&scale)
    mixed_gammas(stream, job, each(job.scratch.columns[2]), 1, inputs, values, count)
    memcpy(out, values, count * sizeof(double))


cdef inline void draw_alike(
    Stream *stream, Job *job, double shape, double *out, size_t count
) noexcept nogil:
    """For a shape of at most 1."""
    cdef double *values = job.scratch.columns[<int>GAMMA_COLUMN]
    cdef Shape prepared = shape_of(shape)
    cdef size_t made, done = 0
    while done < count:
        made = min(count - done, <size_t>BLOCK)
        if made < 2 * FEW:
            values[0], made = next_gamma(stream, &prepared), 1
        elif shape == 1:
            made = exponentials(stream, job, values, made)
        else:
            made = small_gammas(stream, job, shape, values, made)
        memcpy(out + done, values, made * sizeof(double))
        done += made


cdef inline bint dirichlet_accepts(const Job *job, size_t count) noexcept nogil:
    return all_within(each(cell_at(job, 0, 0).reals), job.length, 0, DBL_MAX)


cdef inline size_t dirichlet_block(
    Stream *stream, Job *job, void *out, size_t wanted
) noexcept nogil:
    cdef const double *alphas = cell_at(job, 0, 0).reals
    cdef size_t i, j, length = job.length, rows = min(wanted, max(<size_t>1, BLOCK // length))
    cdef double least = alphas[0], greatest = alphas[0], total
    cdef double *row = <double *>out
    for j in range(length):
        least, greatest = min(least, alphas[j]), max(greatest, alphas[j])
    if greatest < 0.1:
        for i in range(rows):
            break_stick(stream, alphas, length, row + i * length)
        return rows
    if least == greatest <= 1:
        draw_alike(stream, job, least, row, rows * length)
    elif length > BLOCK:
        i = 0
        while i < length:
            j = min(length - i, <size_t>BLOCK)
            tile_shapes(job, alphas + i, j, j)
            draw_tiled(stream, job, row + i, j)
            i += j
    else:
        if not job.tabulated:
            tile_shapes(job, alphas, length, min(job.total, BLOCK // length) * length)
            job.tabulated = True
        draw_tiled(stream, job, row, rows * length)
    for i in range(rows):
        row, total = <double *>out + i * length, 0
        for j in range(length):
            total += row[j]
        total = 1 / total
        for j in range(length):
            row[j] *= total
    return rows


cdef inline Sampler dirichlet_sampler() noexcept nogil:
    return unpadded(new_sampler("D", c"D", dirichlet_accepts, NULL, NULL, dirichlet_block))
