from numpy.random.bit_generator cimport BitGenerator

from nnbitgen._stream.buffer cimport FillWords, Stream


cdef class BufferedBitGenerator(BitGenerator):
    cdef Stream *stream  # NULL in an abstract class

    # For a subclass's __cinit__ to call.
    cdef int _attach(self, FillWords fill, size_t state_size, size_t refill_words) except -1

    # For a subclass to implement. `state` is a private copy, zeroed for _seed and _import.
    cdef int _seed(self, void *state, seed_seq) except -1
    cdef dict _export(self, const void *state)
    cdef int _import(self, void *state, dict fields) except -1

    cdef int _require_seeded(self) except -1
    cdef bytearray _blank_state(self)
    cdef int _adopt(self, bytearray state, seed_seq, half) except -1
    cdef tuple _snapshot(self)


cdef class SkippingBitGenerator(BufferedBitGenerator):
    # For a subclass to implement: moves `state` by any Python integer of words.
    cdef int _skip(self, void *state, words) except -1
    cdef object _jump_words(self, jumps)
