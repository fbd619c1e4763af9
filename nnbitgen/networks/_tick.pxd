cimport cython
from libc.stdint cimport uint32_t, uint64_t

from nnbitgen.networks._kernels cimport Tick, TickProgram


# Visible neurons that are neighbours in one word.
cdef struct Span:
    uint64_t mask
    uint32_t word
    uint32_t shift
    uint32_t count


# Read-only once built, so threads may share it. A state is `words` words: neuron i is bit
# i % 64 of word i // 64, and the bits past the last neuron are zero.
@cython.final
cdef class Kernel:
    cdef readonly Py_ssize_t neurons, words, visible
    cdef readonly Py_ssize_t batch  # a number of ticks that takes some milliseconds
    cdef readonly bint fits_word  # every sum fits 64 bits
    cdef TickProgram program
    cdef Tick run_program
    cdef const Span *spans
    cdef Py_ssize_t span_count
    cdef list arrays

    # `state` and `after` must not overlap.
    cdef inline void tick(self, const uint64_t *state, uint64_t *after) noexcept nogil:
        self.run_program(&self.program, state, after)

    # Moves `state` on by `ticks`, and ORs the visible neurons after each tick into `out`, from
    # bit number `position` up. `out` may be NULL. `scratch` has room for one state.
    cdef void emit(
        self, uint64_t *state, uint64_t *scratch, uint64_t ticks, uint64_t *out, uint64_t position
    ) noexcept nogil

    cdef const void *keep(self, array) except? NULL
