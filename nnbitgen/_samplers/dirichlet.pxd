# The Dirichlet distribution: gammas over their sum. Where every alpha is below 0.1 those could all
# underflow, so betas break a stick instead.

from libc.float cimport DBL_MAX
from libc.string cimport memcpy

from nnbitgen._samplers.beta cimport BetaPlan, next_beta
from nnbitgen._samplers.exponential cimport exponentials
from nnbitgen._samplers.gamma cimport (
    GAMMA_TRIALS,
    Shape,
    derive_shape,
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
from nnbitgen._samplers.patterns cimport attempt
from nnbitgen._stream.backend cimport BLOCK, Parameter
from nnbitgen._stream.buffer cimport Stream


cdef enum:
    ALPHA_COLUMN = 6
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
        plan = BetaPlan(shape_of(alphas[j]), shape_of(rest))
        share = next_beta(stream, &plan)
        row[j], left = left * share, left * (1 - share)
        if rest == 0:
            break
    row[length - 1] = left


cdef inline void redo_gamma(Stream *stream, Job *job, size_t i, void *out) noexcept nogil:
    cdef Shape shape = Shape(
        job.scratch.columns[<int>ALPHA_COLUMN][i], job.scratch.columns[0][i],
        job.scratch.columns[1][i],
    )
    (<double *>out)[i] = next_gamma(stream, &shape)


cdef inline void draw_gammas(
    Stream *stream, Job *job, const double *alphas, bint equal, double *out, size_t count
) noexcept nogil:
    cdef double *shapes = job.scratch.columns[<int>ALPHA_COLUMN]
    cdef double *values = job.scratch.columns[<int>GAMMA_COLUMN]
    cdef Parameter inputs[3]
    cdef double scale = 1
    cdef size_t i, now, done = 0, j = 0, length = job.length
    cdef Shape shape
    while count - done >= FEW:
        now = min(count - done, <size_t>BLOCK)
        if equal and alphas[0] == 1:
            now = exponentials(stream, job, values, now)
        elif equal and alphas[0] < 1:
            now = small_gammas(stream, job, alphas[0], values, now)
        else:
            for i in range(now):
                shapes[i] = alphas[j]
                j = j + 1 if j + 1 < length else 0
            derive_shape(job, now, each(shapes), 0, 1, inputs, 0)
            inputs[2] = scalar(&scale)
            attempt(stream, job, GAMMA_TRIALS, 2, inputs, redo_gamma, values, now)
        memcpy(out + done, values, now * sizeof(double))
        done += now
    for i in range(done, count):
        shape = shape_of(alphas[j])
        out[i] = next_gamma(stream, &shape)
        j = j + 1 if j + 1 < length else 0


cdef inline bint dirichlet_accepts(const Job *job, size_t count) noexcept nogil:
    return all_within(each(cell_at(job, 0, 0).reals), job.length, 0, DBL_MAX)


cdef inline size_t dirichlet_block(
    Stream *stream, Job *job, void *out, size_t wanted
) noexcept nogil:
    cdef const double *alphas = cell_at(job, 0, 0).reals
    cdef size_t i, j, length = job.length, rows = min(wanted, max(<size_t>1, 4 * BLOCK // length))
    cdef double least = alphas[0], greatest = alphas[0], total
    cdef double *row = <double *>out
    for j in range(length):
        least, greatest = min(least, alphas[j]), max(greatest, alphas[j])
    if greatest < 0.1:
        for i in range(rows):
            break_stick(stream, alphas, length, row + i * length)
        return rows
    draw_gammas(stream, job, alphas, least == greatest, row, rows * length)
    for i in range(rows):
        total = 0
        for j in range(length):
            total += row[j]
        total = 1 / total
        for j in range(length):
            row[j] *= total
        row += length
    return rows


cdef inline Sampler dirichlet_sampler() noexcept nogil:
    return unpadded(new_sampler("D", c"D", dirichlet_accepts, NULL, NULL, dirichlet_block))
