from libc.stdint cimport uint32_t

from nnbitgen._samplers.job cimport Job


# Chen and Asau's guide table (1974): a word's top bits say where to start the search.
cdef struct Guide:
    const double *cumulative
    uint32_t *starts
    int bits


cdef class Weights:
    cdef object weights
    cdef object cumulative
    cdef object starts
    cdef Guide guide

    cdef double accumulate(self) noexcept
    cdef Job job(self, size_t samples) except *


cdef Weights checked_weights(p, size_t population, bint private)
