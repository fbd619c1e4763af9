from libc.stdint cimport uint64_t

from nnbitgen._stream.backend cimport Parameter
from nnbitgen._methods.engine cimport Engine, Path
from nnbitgen._stream.buffer cimport Stream
from nnbitgen._stream.bits cimport bits_of


cdef class Distribution(Path):
    cdef size_t item_bits  # as in Job
    cdef bint counts  # whether the values are int64 rather than float64

    cdef bint accepts(self, Parameter a, Parameter b, size_t count) noexcept nogil
    cdef double one(self, Stream *stream, double a, double b) noexcept nogil
    cdef size_t some(
        self, Stream *stream, Parameter a, Parameter b, double *out, size_t wanted
    ) noexcept nogil


cdef object draw(Engine engine, Distribution distribution, a, b, size, out=*)


cdef inline double at(Parameter parameter, size_t i) noexcept nogil:
    return parameter.values[i * parameter.step]


cdef inline bint all_within(
    Parameter parameter, size_t count, double least, double greatest
) noexcept nogil:
    """For 0 <= least <= greatest. NaN and -0.0 are outside: NumPy refuses a scale of -0.0."""
    # Such doubles are ordered as their bits are, and this form of the test vectorises.
    cdef uint64_t low = bits_of(least), high = bits_of(greatest), bits, signs = 0
    cdef size_t i
    for i in range(count if parameter.step else 1):
        bits = bits_of(parameter.values[i])
        signs |= bits | (bits - low) | (high - bits)
    return not signs >> 63
