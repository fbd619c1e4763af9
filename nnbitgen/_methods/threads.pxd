from nnbitgen._samplers.job cimport Job
from nnbitgen._stream.buffer cimport Stream


cdef enum:
    EVERY_CORE = -1
    MOST_THREADS = 1024
    # How long a fill goes without hearing signals. Taking the GIL back can cost milliseconds.
    SPELL_NS = 200_000_000
    STRETCH_BYTES = 1 << 21

cdef struct Sharing:
    int threads
    size_t stretch_bytes  # the most in each thread's buffer; the other sizes follow from it
    size_t shared  # items so far that threads have shared out
    size_t redone  # those of them that were drawn again after a bad guess


cdef size_t share_out(
    Sharing *sharing, Stream *stream, Job *job, char *out, size_t count, size_t *grain
) except? 0
