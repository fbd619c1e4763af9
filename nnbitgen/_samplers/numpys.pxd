from libc.math cimport fma
from libc.stdint cimport int64_t, uint64_t

from nnbitgen._stream.backend cimport tables
from nnbitgen._stream.buffer cimport Stream


# legacy_table.pyx compiles the shared samplers again with this set, so that RandomState's own code
# settles their near ties: Generator's has moved thresholds that RandomState's keeps.
cdef extern from *:
    """
    #ifndef FOR_RANDOM_STATE
    #define FOR_RANDOM_STATE 0
    #endif
    """
    const bint FOR_RANDOM_STATE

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
cdef size_t failures  # of RandomState's methods, that `raise_failure` has yet to raise

# Each of these lets NumPy draw a value from the words since `mark`, and from those that follow.
cdef double numpys_real(
    Stream *stream, size_t mark, Routine routine, double a, double b
) noexcept nogil
cdef int64_t generators_count(Stream *stream, size_t mark, Routine routine, double a) noexcept nogil
cdef int64_t generators_binomial(Stream *stream, size_t mark, int64_t n, double p) noexcept nogil
cdef int64_t legacy_poisson(Stream *stream, size_t mark, double mean) noexcept nogil
cdef int64_t legacy_binomial(Stream *stream, size_t mark, int64_t n, double p) noexcept nogil
cdef int64_t numpys_hypergeometric(
    Stream *stream, size_t mark, int64_t good, int64_t bad, int64_t sample
) noexcept nogil

# These give NumPy the words, and then some that end its draw.
cdef int64_t generators_binomial_of(uint64_t word, int64_t n, double p) noexcept nogil
cdef int64_t legacy_binomial_of(uint64_t word, int64_t n, double p) noexcept nogil
cdef bint legacy_accepts_gamma(double shape, double normal, uint64_t word) noexcept nogil
cdef bint numpy_accepts_wedge(int kind, uint64_t draw, uint64_t height_draw) noexcept nogil

# Python code runs in RandomState's methods, so a signal's handler may raise there. The sampler then
# goes on with a wrong value, and its caller must raise in place of returning it.
cdef bint has_failed() noexcept nogil
cdef int raise_failure() except -1


cdef inline int64_t numpys_count(
    Stream *stream, size_t mark, Routine routine, double a
) noexcept nogil:
    if FOR_RANDOM_STATE and routine == NUMPY_POISSON:
        return legacy_poisson(stream, mark, a)
    return generators_count(stream, mark, routine, a)


cdef inline int64_t numpys_binomial(
    Stream *stream, size_t mark, int64_t n, double p
) noexcept nogil:
    if FOR_RANDOM_STATE:
        return legacy_binomial(stream, mark, n, p)
    return generators_binomial(stream, mark, n, p)


cdef inline int64_t numpys_binomial_of(uint64_t word, int64_t n, double p) noexcept nogil:
    # BTPE asks only for its mode, and too often to take the GIL. Both classes round that alike.
    if FOR_RANDOM_STATE and n * p <= 30:
        return legacy_binomial_of(word, n, p)
    return generators_binomial_of(word, n, p)


cdef inline size_t here(Stream *stream) noexcept nogil:
    """A mark, for the start of a trial."""
    return stream.refilled + stream.index


cdef inline double multiply_add(double x, double y, double z) noexcept nogil:
    """x * y + z, rounded as the installed NumPy rounds it. For values, never for comparisons."""
    return fma(x, y, z) if tables.numpy_fuses else x * y + z
