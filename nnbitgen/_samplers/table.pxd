cimport cython

from nnbitgen._samplers.job cimport Sampler


@cython.final
cdef class Entry:
    cdef Sampler sampler
    cdef readonly tuple regimes
