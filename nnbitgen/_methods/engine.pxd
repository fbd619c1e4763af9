cimport numpy as cnp
from libc.math cimport fma
from libc.stdint cimport uint32_t, uint64_t

from nnbitgen._stream.base cimport BufferedBitGenerator
from nnbitgen._stream.buffer cimport Stream, read_words


cdef enum:
    BLOCK = 1024  # the most draws that a sampler takes at once: they stay in the L1 cache
    SCRATCH_WORDS = BLOCK + 32  # with room for alignment, a spare half and a vector's overrun
    WORTH_RELEASING_GIL = 256  # items; fewer take less time than handing the GIL over

# Writes up to `wanted` items, and returns how many. Never draws for an item beyond `wanted`.
ctypedef size_t (*Produce)(
    Stream *stream, const void *settings, void *out, size_t wanted
) noexcept nogil

cdef struct Job:
    Produce produce
    const void *settings
    size_t item_size
    size_t item_bits  # how much of the stream each item consumes; 0 if that varies

cdef enum Status:
    UNCHECKED
    AGREES
    HANDED_OVER


cdef class Path:
    cdef readonly str name
    cdef readonly tuple probes
    cdef Status status

    cpdef bint check(self) except -1


cdef class Engine:
    cdef BufferedBitGenerator source
    cdef Stream *stream  # NULL for anyone else's bit generator
    cdef object acquire
    cdef object release
    cdef readonly size_t threads
    cdef public bint on_probation

    cdef inline bint takes(self, Path path) except -1:
        if self.stream == NULL:
            return False
        return path.status == AGREES or self.on_probation or path.check()

    cdef int run(self, const Job *job, void *out, size_t count) except -1


cdef bint numpy_fuses

cdef object new_array(size, int type_number)
cdef object output_array(size, int type_number, out)


cdef inline double multiply_add(double x, double y, double z) noexcept nogil:
    """x * y + z, rounded as the installed NumPy rounds it."""
    return fma(x, y, z) if numpy_fuses else x * y + z


cdef inline uint64_t *aligned(uint64_t *scratch) noexcept nogil:
    """A cache line's start within `scratch`, with at least one word before it."""
    return <uint64_t *>((<size_t>scratch + 64) & ~<size_t>63)


cdef inline uint32_t *read_halves(Stream *stream, uint64_t *words, size_t count) noexcept nogil:
    """Make `count` > 0 32-bit draws, in aligned scratch `words`, and return the first's address."""
    cdef uint32_t *halves = <uint32_t *>words
    cdef size_t spare = stream.has_half != 0
    cdef size_t fresh = count - spare
    (halves - 1)[0] = stream.half
    read_words(stream, words, (fresh + 1) // 2)
    stream.has_half = fresh % 2
    if fresh % 2:
        stream.half = halves[fresh]
    return halves - spare


cdef inline object filled(Engine engine, const Job *job, array):
    if array is not None:
        engine.run(job, cnp.PyArray_DATA(<cnp.ndarray>array), cnp.PyArray_SIZE(<cnp.ndarray>array))
    return array
