from libc.stdint cimport int32_t, uint32_t, uint64_t

from nnbitgen._stream.backend cimport kernels


cdef extern from "network_kernels.h" nogil:
    enum:
        LINE_WORDS
        LONGEST_STRIPE
        ORTHOGONAL_STATES

    ctypedef struct TickMove:
        pass

    ctypedef struct TickDigit:
        uint32_t terms

    ctypedef struct TickEnds:
        pass

    ctypedef struct TickProgram:
        size_t words
        const TickEnds *ends
        const TickMove *moves
        const TickDigit *digits
        const int32_t *sources
        const int32_t *places
        const uint64_t *values
        const uint64_t *tables
        int field_bits
        int group_bits
        int stripe
        int digit_bits

    ctypedef void (*Tick)(
        const TickProgram *program, const uint64_t *state, uint64_t *after
    ) noexcept nogil

    ctypedef struct NetworkKernels:
        Tick tick_for(const TickProgram *program) nogil
        void orthogonal_words(
            const uint64_t *tables, uint64_t *states, uint64_t *out, size_t count
        ) nogil


cdef inline const NetworkKernels *network_kernels() noexcept nogil:
    return <const NetworkKernels *>kernels.networks
