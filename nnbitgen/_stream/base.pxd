from libc.stdint cimport uint64_t
from numpy.random.bit_generator cimport BitGenerator

from nnbitgen._stream.buffer cimport FillWords, Stream
from nnbitgen._stream.lock cimport Lock


cdef class BufferedBitGenerator(BitGenerator):
    cdef Stream *stream  # NULL in an abstract class
    cdef Lock guard  # becomes `lock`, and owns `stream`
    cdef uint64_t lap_words  # 0 if laps are not counted
    cdef size_t kept_room  # how much of the stream's room is set along with the state

    # For a subclass's __cinit__ to call. The second is for a state that starts with `Laps`, and
    # takes the period or None.
    cdef int _attach(
        self, FillWords fill, size_t state_size, size_t refill_words, size_t room=*
    ) except -1
    cdef int _count_laps(self, period) except -1

    # For a subclass to implement. `state` is a private copy, zeroed for _seed and _import.
    cdef int _seed(self, void *state, seed_seq) except -1
    cdef dict _export(self, const void *state)
    cdef int _import(self, void *state, dict fields) except -1
    # The count of laps, for pickles. A subclass that finds its lap as it goes adds to it.
    cdef dict _export_count(self, const void *state)
    cdef int _import_count(self, void *state, dict count) except -1

    cdef int _require_seeded(self) except -1
    cdef bytearray _blank_state(self)
    cdef bytearray _parse(self, value)
    cdef int _adopt(self, bytearray state, seed_seq, half) except -1
    cdef tuple _snapshot(self)


cdef class SkippingBitGenerator(BufferedBitGenerator):
    # For a subclass to implement: moves `state` by any Python integer of words.
    cdef int _skip(self, void *state, words) except -1
    cdef object _jump_words(self, jumps)


cdef int publish(type cls) except -1
