from libc.stdint cimport uint64_t

from nnbitgen._stream.backend cimport kernels


cdef extern from "network_kernels.h" nogil:
    enum:
        ORTHOGONAL_STATES

    ctypedef struct NetworkKernels:
        void orthogonal_words(
            const uint64_t *tables, uint64_t *states, uint64_t *out, size_t count
        ) nogil


cdef inline const NetworkKernels *network_kernels() noexcept nogil:
    return <const NetworkKernels *>kernels.networks
