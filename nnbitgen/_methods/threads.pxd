from nnbitgen._samplers.job cimport Job
from nnbitgen._stream.buffer cimport Stream


cdef enum:
    MOST_THREADS = 1024


cdef size_t share_out(
    Stream *stream, const Job *job, char *out, size_t count, size_t threads
) except? 0
