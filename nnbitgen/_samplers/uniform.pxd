from nnbitgen._engine cimport Job
from nnbitgen._stream cimport Stream


cdef Job UNIT_DOUBLES
cdef Job UNIT_FLOATS
cdef Job BYTES

cdef size_t unit_doubles(Stream *stream, const void *_, void *out, size_t wanted) noexcept nogil
