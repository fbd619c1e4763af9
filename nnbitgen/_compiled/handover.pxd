from libc.stdint cimport uint64_t
from numpy.random.bit_generator cimport bitgen_t

from nnbitgen._compiled.header cimport Array
from nnbitgen._samplers.job cimport Cell, Job


# Returns DRAWN if NumPy would take the parameters, and otherwise the error's status.
ctypedef int (*Judge)(const Cell *parameters, size_t length) noexcept nogil
ctypedef int (*Caller)(bitgen_t *, void *routine, const Job *, void *out, size_t) noexcept nogil

# How NumPy treats one sampler's parameters.
cdef struct Rule:
    const char *domains  # a letter for each parameter: see `within`
    Judge together  # NULL, if the domains are all that there is to check
    Caller call
    void *routine

cdef int find_rule(str name, Rule *rule) except -1
cdef int hand_over(
    bitgen_t *bitgen, const Rule *rule, const Job *job, void *out, size_t count
) noexcept nogil
cdef void numpys_integers(
    bitgen_t *bitgen, uint64_t offset, uint64_t span, int bits, void *out, size_t count
) noexcept nogil
cdef void numpys_shuffle(bitgen_t *bitgen, const Array *array, Py_ssize_t axis) noexcept nogil
