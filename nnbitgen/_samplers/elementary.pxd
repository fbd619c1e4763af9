from libc.math cimport fabs, log
from libc.stdint cimport int64_t, uint64_t

from nnbitgen._samplers.job cimport Job
from nnbitgen._stream.backend cimport Parameter
from nnbitgen._stream.bits cimport bits_of


cdef enum:
    FACTORIALS = 4096

ctypedef double (*Function)(double) noexcept nogil

cdef double log_factorials[FACTORIALS]
cdef double log_corrections[256]

# In place, on up to BLOCK padded values, with the C library's own results.
cdef void exp_all(Job *job, double *values, size_t count) noexcept nogil
cdef void log_all(Job *job, double *values, size_t count) noexcept nogil
cdef void pow_all(Job *job, double *values, Parameter exponents, size_t count) noexcept nogil
cdef void call_by_range(
    Job *job, Function function, double *values, size_t count, const double *edges
) noexcept nogil


cdef inline double rough_log(double x) noexcept nogil:
    """Within 6.2e-4, for a positive, normal x. Of 0 it is below -709."""
    # Unsigned, since callers pass a negative x where they go on to discard the result.
    cdef uint64_t bits = bits_of(x)
    cdef int64_t above_one = bits - (1023ULL << 52)
    return above_one * (0.6931471805599453 * 2.0**-52) + log_corrections[bits >> 44 & 255]


cdef inline double floor_within(double x, double margin, bint *clear) noexcept nogil:
    """Round down an x below 2^51 in size, and say whether it is over `margin` from an integer."""
    cdef double middle = x - 0.5, whole = (middle + 6755399441055744.0) - 6755399441055744.0
    clear[0] = fabs(middle - whole) < 0.5 - margin
    return whole


cdef inline double log_factorial(int64_t count) noexcept nogil:
    """Within 3 ULP. Past the table, Stirling's next term is below 1e-13."""
    if <size_t>count < FACTORIALS:
        return log_factorials[count]
    cdef double x = count
    return (x + 0.5) * log(x) - x + (0.9189385332046728 + 1 / (12 * x))
