# The von Mises distribution, by rejection from a wrapped Cauchy (Best and Fisher, 1979). Below a
# concentration of 1e-8 it is uniform, and above 1e6 a wrapped normal.

from libc.float cimport DBL_MAX
from libc.math cimport INFINITY, M_PI, acos, cos, fabs, fmod, log, sqrt
from libc.stdint cimport int64_t, uint64_t

from nnbitgen._samplers.elementary cimport call_by_range, rough_log
from nnbitgen._samplers.job cimport (
    Cell,
    Job,
    Sampler,
    all_within,
    at,
    cell_at,
    new_sampler,
    one_by_one,
)
from nnbitgen._samplers.numpys cimport NUMPY_VONMISES, here, multiply_add, numpys_real
from nnbitgen._samplers.patterns cimport hop
from nnbitgen._samplers.ziggurat cimport next_normal
from nnbitgen._stream.backend cimport kernels
from nnbitgen._stream.bits cimport bits_of, double_of, unlikely
from nnbitgen._stream.buffer cimport Stream, next_unit, next_word


cdef enum:
    RESULT_COLUMN = 3

cdef struct VonMisesPlan:
    double mu
    double kappa
    double s  # 0, outside the range of rejection
    double top  # kappa (s^2 - 1)
    double log_top


cdef inline void vonmises_prepare(void *plan, const Cell *parameters) noexcept nogil:
    cdef double kappa = parameters[1].real, s = 0, r, rho
    if 1e-8 <= kappa < 1e-5:
        s = 1 / kappa + kappa
    elif 1e-5 <= kappa <= 1e6:
        r = 1 + sqrt(multiply_add(4 * kappa, kappa, 1))
        rho = (r - sqrt(2 * r)) / (2 * kappa)
        s = multiply_add(rho, rho, 1) / (2 * rho)
    cdef double top = kappa * (s - 1) * (s + 1)
    (<VonMisesPlan *>plan)[0] = VonMisesPlan(parameters[0].real, kappa, s, top, rough_log(top))


cdef inline double rough_cosine(double unit) noexcept nogil:
    """cos(pi unit) within 6e-8: the series of sin x, to x^11."""
    cdef double x = M_PI * (0.5 - unit), square = x * x, fourth = square * square
    cdef double late = (1.0 / 362880 - square * (1.0 / 39916800)) * (fourth * fourth)
    return x * ((1 - square * (1.0 / 6)) + (1.0 / 120 - square * (1.0 / 5040)) * fourth + late)


cdef inline double cosine_of_result(const VonMisesPlan *plan, double z) noexcept nogil:
    return multiply_add(plan.s, z, 1) / (plan.s + z)


cdef inline int vonmises_verdict(const VonMisesPlan *plan, double unit, double v) noexcept nogil:
    """1 to accept, -1 to reject, 0 for a near tie. NumPy's first test implies its second, which is
    log(y / v) + 1 - y >= 0. With z = cos(pi unit), y is kappa (s^2 - 1) / (s + z)."""
    cdef double below = plan.s + rough_cosine(unit), y = plan.top / below
    cdef double gap = (plan.log_top - rough_log(below * v)) + (1 - y)
    # Where s + z > 1e-3, our y and NumPy's differ by under 1e-4 of it.
    if unlikely(not (fabs(gap) > 2e-3 + 1e-4 * y and below > 1e-3 and v > 0)):
        y = plan.kappa * (plan.s - cosine_of_result(plan, cos(M_PI * unit)))
        gap = log(y / v) + 1 - y if y > 1e-300 and v > 0 else 0
        if not fabs(gap) > 1e-13:
            return 0
    return 1 if gap > 0 else -1


cdef inline double wrapped(double angle) noexcept nogil:
    cdef double turned = fabs(angle) + M_PI
    # With no branch on the angle. The subtraction is exact, as fmod is.
    if turned < 4 * M_PI:
        turned -= double_of(bits_of(2 * M_PI) & -<uint64_t>(turned >= 2 * M_PI))
    else:
        turned = fmod(turned, 2 * M_PI)
    return double_of(bits_of(turned - M_PI) ^ <uint64_t>(angle < 0) << 63)


cdef inline double signed_by(double value, uint64_t word) noexcept nogil:
    """Negative for a word whose uniform value is below 1/2."""
    return double_of(bits_of(value) ^ (~word & 1ULL << 63))


cdef inline bint accept_unit(Stream *stream, const VonMisesPlan *plan, double *out) noexcept nogil:
    """Find the accepted trial's first uniform value; or else return False, with the result."""
    cdef size_t mark
    cdef int verdict = -1
    if plan.kappa < 1e-8:
        out[0] = M_PI * (2 * next_unit(stream) - 1)
        return False
    if plan.kappa > 1e6:
        out[0] = multiply_add(sqrt(1 / plan.kappa), next_normal(stream), plan.mu)
        if out[0] < -M_PI:
            out[0] += 2 * M_PI
        if out[0] > M_PI:
            out[0] -= 2 * M_PI
        return False
    while verdict < 0:
        mark = here(stream)
        out[0] = next_unit(stream)
        verdict = vonmises_verdict(plan, out[0], next_unit(stream))
    if verdict == 0:
        out[0] = numpys_real(stream, mark, NUMPY_VONMISES, plan.mu, plan.kappa)
    return verdict


cdef inline bint vonmises_accepts(const Job *job, size_t count) noexcept nogil:
    cdef size_t i
    cdef bint finite = True
    for i in range(count):
        finite &= fabs(at(job.parameters[0], i)) <= DBL_MAX
    return finite and all_within(job.parameters[1], count, 0, DBL_MAX)


cdef inline void vonmises_one(Stream *stream, const void *address, void *out) noexcept nogil:
    cdef const VonMisesPlan *plan = <const VonMisesPlan *>address
    cdef double *value = <double *>out
    if accept_unit(stream, plan, value):
        value[0] = acos(cosine_of_result(plan, cos(M_PI * value[0])))
        value[0] = wrapped(signed_by(value[0], next_word(stream)) + plan.mu)


cdef inline void plan_at(Job *job, size_t i, VonMisesPlan *plan) noexcept nogil:
    cdef Cell cells[2]
    cells[0], cells[1] = cell_at(job, 0, i), cell_at(job, 1, i)
    vonmises_prepare(plan, cells)


cdef inline void redo_trials(Stream *stream, Job *job, size_t i, void *out) noexcept nogil:
    """Write the survey's kind of value; or -1, with the result in a column of its own."""
    cdef VonMisesPlan *plan = <VonMisesPlan *>job.scratch.tables + i * job.parameters[1].step
    cdef double *result = &job.scratch.columns[<int>RESULT_COLUMN][i]
    plan.mu = at(job.parameters[0], i)
    (<int64_t *>out)[i] = -1
    if accept_unit(stream, plan, result):
        (<int64_t *>out)[i] = <int64_t>(result[0] * 2.0**54) | next_word(stream) >> 63


cdef inline void survey_trials(
    Job *job, const uint64_t *words, const double *units, size_t count, uint64_t *out
) noexcept nogil:
    cdef const VonMisesPlan *plan = <const VonMisesPlan *>job.scratch.tables
    kernels.vonmises_survey(words, units, count, plan.s, plan.top, out)


cdef inline size_t vonmises_block(
    Stream *stream, Job *job, void *out, size_t wanted
) noexcept nogil:
    """All the trials first, and then the library's calls."""
    cdef int64_t *codes = <int64_t *>job.scratch.columns[2]
    cdef double *angles = <double *>out
    cdef VonMisesPlan *plans = <VonMisesPlan *>job.scratch.tables
    cdef size_t i, step = job.parameters[1].step
    cdef bint rejects = False
    for i in range(wanted if step else 1):
        rejects |= 1e-8 <= at(job.parameters[1], i) <= 1e6
    if not rejects:
        return one_by_one(stream, job, out, wanted)
    for i in range(wanted if step else 1):
        plan_at(job, i, plans + i)
    if step:
        for i in range(wanted):
            redo_trials(stream, job, i, codes)
    else:
        hop(stream, job, survey_trials, 4.1, redo_trials, codes, wanted)
    for i in range(wanted):
        angles[i] = M_PI * ((codes[i] >> 1) * 2.0**-53)
    # The edges are where glibc changes its method.
    call_by_range(job, cos, angles, wanted, [0.85547, 1.4448, 1.6968, 2.42626, INFINITY])
    for i in range(wanted):
        angles[i] = cosine_of_result(plans + i * step, angles[i]) if codes[i] >= 0 else 0
    call_by_range(
        job, acos, angles, wanted, [-0.125, 0.125, 0.25, 0.5, 0.75, 0.92188, 0.96875, INFINITY]
    )
    for i in range(wanted):
        angles[i] = signed_by(angles[i], <uint64_t>codes[i] << 63) + at(job.parameters[0], i)
        angles[i] = wrapped(angles[i])
        if codes[i] < 0:
            angles[i] = job.scratch.columns[<int>RESULT_COLUMN][i]
    return wanted


cdef inline Sampler vonmises_sampler() noexcept nogil:
    return new_sampler("dd", c"d", vonmises_accepts, vonmises_prepare, vonmises_one, vonmises_block)
