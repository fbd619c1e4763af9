from nnbitgen._methods.engine cimport Job
from nnbitgen._stream.buffer cimport Stream


cdef Job UNIT_DOUBLES
cdef Job UNIT_FLOATS
cdef Job BYTES

cdef size_t unit_doubles(Stream *stream, const void *_, void *out, size_t wanted) noexcept nogil
