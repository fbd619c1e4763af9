from libc.stdint cimport uint64_t


cdef enum:
    CORE_NEURONS = 31  # a state has a word for each
    MOST_TICKS = 256  # in one call of run_slices


cdef void run_slices(uint64_t *state, uint64_t *shown, size_t ticks) noexcept nogil
cdef void skip_slices(uint64_t *state, uint64_t ticks) noexcept nogil
cdef void slice_cores(uint64_t *state, const uint64_t *cores, size_t count) noexcept nogil
cdef uint64_t core_of(const uint64_t *state, size_t copy) noexcept nogil
cdef void find_cores(
    uint64_t *positions, size_t count, const uint64_t *waypoints, uint64_t ticks
) noexcept nogil
