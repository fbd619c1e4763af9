# The von Mises distribution, by rejection from a wrapped Cauchy (Best and Fisher, 1979). Below a
# concentration of 1e-8 it is uniform, and above 1e6 a wrapped normal.

from libc.float cimport DBL_MAX
from libc.math cimport M_PI, acos, cos, fabs, fmod, log, sqrt

from nnbitgen._samplers.elementary cimport call_by_range, rough_log
from nnbitgen._samplers.job cimport (
    Cell,
    Job,
    Sampler,
    all_within,
    at,
    new_sampler,
    one_by_one,
)
from nnbitgen._samplers.numpys cimport NUMPY_VONMISES, here, multiply_add, numpys_real
from nnbitgen._samplers.ziggurat cimport next_normal
from nnbitgen._stream.bits cimport bits_of, double_of
from nnbitgen._stream.buffer cimport Stream, next_unit, next_word


cdef struct VonMisesPlan:
    double mu
    double kappa
    double s


cdef inline void vonmises_prepare(void *plan, const Cell *parameters) noexcept nogil:
    cdef double kappa = parameters[1].real, s = 0, r, rho
    if 1e-8 <= kappa < 1e-5:
        s = 1 / kappa + kappa
    elif 1e-5 <= kappa <= 1e6:
        r = 1 + sqrt(multiply_add(4 * kappa, kappa, 1))
        rho = (r - sqrt(2 * r)) / (2 * kappa)
        s = multiply_add(rho, rho, 1) / (2 * rho)
    (<VonMisesPlan *>plan)[0] = VonMisesPlan(parameters[0].real, kappa, s)


cdef inline int vonmises_verdict(double y, double v) noexcept nogil:
    """1 to accept, -1 to reject, 0 for a near tie. NumPy's first test implies its second, which is
    log(y / v) + 1 - y >= 0, and errs by a few ULP of its terms."""
    if not (y > 1e-300 and v > 0):
        return 0
    cdef double gap = rough_log(y) - rough_log(v) + 1 - y
    if fabs(gap) < 2e-3:
        gap = log(y / v) + 1 - y
    return (gap > 1e-13) - (gap < -1e-13)


cdef inline double wrapped(double angle) noexcept nogil:
    cdef double turned = fabs(angle) + M_PI
    if turned < 4 * M_PI:
        turned -= 2 * M_PI * (turned >= 2 * M_PI)  # exact, as fmod is
    else:
        turned = fmod(turned, 2 * M_PI)
    return (turned - M_PI) * (1 - 2 * (angle < 0))


cdef inline double signed_by(double value, unsigned long long word) noexcept nogil:
    """Negative for a word whose uniform value is below 1/2."""
    return double_of(bits_of(value) ^ (~word & 1ULL << 63))


cdef inline double next_vonmises(Stream *stream, const VonMisesPlan *plan) noexcept nogil:
    cdef double z, w
    cdef size_t mark
    cdef int verdict = -1
    if plan.kappa < 1e-8:
        return M_PI * (2 * next_unit(stream) - 1)
    if plan.kappa > 1e6:
        z = multiply_add(sqrt(1 / plan.kappa), next_normal(stream), plan.mu)
        if z < -M_PI:
            z += 2 * M_PI
        return z - 2 * M_PI if z > M_PI else z
    while verdict < 0:
        mark = here(stream)
        z = cos(M_PI * next_unit(stream))
        w = multiply_add(plan.s, z, 1) / (plan.s + z)
        verdict = vonmises_verdict(plan.kappa * (plan.s - w), next_unit(stream))
    if verdict == 0:
        return numpys_real(stream, mark, NUMPY_VONMISES, plan.mu, plan.kappa)
    return wrapped(signed_by(acos(w), next_word(stream)) + plan.mu)


cdef inline bint vonmises_accepts(const Job *job, size_t count) noexcept nogil:
    cdef size_t i
    cdef bint finite = True
    for i in range(count):
        finite &= fabs(at(job.parameters[0], i)) <= DBL_MAX
    return finite and all_within(job.parameters[1], count, 0, DBL_MAX)


cdef inline void vonmises_one(Stream *stream, const void *plan, void *out) noexcept nogil:
    (<double *>out)[0] = next_vonmises(stream, <const VonMisesPlan *>plan)


cdef inline Sampler vonmises_sampler() noexcept nogil:
    return new_sampler("dd", c"d", vonmises_accepts, vonmises_prepare, vonmises_one, one_by_one)
