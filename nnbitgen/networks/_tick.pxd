cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t


# Neurons that only copy another neuron move a word at a time.
cdef struct Move:
    uint64_t mask
    uint32_t word
    uint32_t rotation

# One digit of the sums of a block of neighbouring neurons.
cdef struct Digit:
    uint32_t terms  # synapses, or the look-ups of the stripe that starts here
    int shift  # where the block sits in its word, or -1 if a higher digit follows

# Where the moves and digits that make one word of the next state end.
cdef struct Word:
    uint32_t moves_end
    uint32_t digits_end

# Visible neurons that are neighbours in one word.
cdef struct Span:
    uint64_t mask
    uint32_t word
    uint32_t shift
    uint32_t count

cdef struct Program:
    Py_ssize_t words
    const Word *word
    const Move *moves
    const Digit *digits
    const int32_t *sources
    const int32_t *lanes  # only without tables
    const int64_t *values  # likewise
    const void *tables
    int lane_bits
    int group_bits  # 0 without tables
    int stripe  # the number of digits that share their look-ups
    int digit_bits


# Read-only once built, so threads may share it. A state is `words` words: neuron i is bit
# i % 64 of word i // 64, and the bits past the last neuron are zero.
@cython.final
cdef class Kernel:
    cdef readonly Py_ssize_t neurons, words, visible
    cdef readonly Py_ssize_t batch  # a number of ticks that takes some milliseconds
    cdef readonly bint fits_word  # every sum fits 64 bits
    cdef Program program
    cdef const Span *spans
    cdef Py_ssize_t span_count
    cdef list arrays

    # `state` and `after` must not overlap.
    cdef void tick(self, const uint64_t *state, uint64_t *after) noexcept nogil

    # Moves `state` on by `ticks`, and ORs the visible neurons after each tick into `out`, from
    # bit number `position` up. `out` may be NULL. `scratch` has room for one state.
    cdef void emit(
        self, uint64_t *state, uint64_t *scratch, uint64_t ticks, uint64_t *out, uint64_t position
    ) noexcept nogil

    cdef const void *keep(self, array) except? NULL
