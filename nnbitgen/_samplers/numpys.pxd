from libc.math cimport fma
from libc.stdint cimport int64_t, uint64_t

from nnbitgen._stream.backend cimport tables
from nnbitgen._stream.buffer cimport Stream


# NumPy's C samplers, in the order of ROUTINE_NAMES.
cdef enum Routine:
    NUMPY_EXPONENTIAL  # these four are in the order of the ziggurats' kinds
    NUMPY_NORMAL
    NUMPY_EXPONENTIAL_32
    NUMPY_NORMAL_32
    NUMPY_GAMMA
    NUMPY_GAMMA_32
    NUMPY_VONMISES
    NUMPY_WALD
    NUMPY_POISSON
    NUMPY_GEOMETRIC
    NUMPY_LOGSERIES
    NUMPY_ZIPF
    NUMPY_BINOMIAL
    NUMPY_HYPERGEOMETRIC
    ROUTINE_COUNT

cdef bint before_numpy_2_1

# Each of these lets NumPy draw a value from the words since `mark`, and from those that follow.
cdef double numpys_real(
    Stream *stream, size_t mark, Routine routine, double a, double b
) noexcept nogil
cdef int64_t numpys_count(Stream *stream, size_t mark, Routine routine, double a) noexcept nogil
cdef int64_t numpys_binomial(Stream *stream, size_t mark, int64_t n, double p) noexcept nogil
cdef int64_t numpys_hypergeometric(
    Stream *stream, size_t mark, int64_t good, int64_t bad, int64_t sample
) noexcept nogil

# These two give NumPy the words, and then zeros.
cdef int64_t numpys_binomial_of(uint64_t word, int64_t n, double p) noexcept nogil
cdef bint numpy_accepts_wedge(int kind, uint64_t draw, uint64_t height_draw) noexcept nogil


cdef inline size_t here(Stream *stream) noexcept nogil:
    """A mark, for the start of a trial."""
    return stream.refilled + stream.index


cdef inline double multiply_add(double x, double y, double z) noexcept nogil:
    """x * y + z, rounded as the installed NumPy rounds it. For values, never for comparisons."""
    return fma(x, y, z) if tables.numpy_fuses else x * y + z
