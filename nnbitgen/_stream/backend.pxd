from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t


cdef extern from "backend.h" nogil:
    enum:
        LANES
        MOST_BACKENDS
        ZIGGURAT_NORMAL
        ZIGGURAT_SINGLE
        ZIGGURAT_KINDS

    int LAYER_SHIFT(int kind)
    int MAGNITUDE_SHIFT(int kind)
    int MAGNITUDE_BITS(int kind)

    ctypedef struct Lanes:
        uint64_t a[2][LANES]
        uint64_t b[3][LANES]
        uint64_t c[4][LANES]

    ctypedef struct Parameter:
        const double *values
        size_t step

    ctypedef struct Layer:
        double width
        int64_t last_inside

    ctypedef struct Range:
        uint64_t offset
        uint64_t span
        uint64_t threshold
        int draw_size
        int item_size

    ctypedef struct Backend:
        const char *name
        const char *variant
        void neural_words(Lanes *lanes, uint64_t *out, size_t rounds) nogil
        void neural_doubles(Lanes *lanes, double *out, size_t rounds) nogil
        const void *networks  # declared beside the networks
        void unit_doubles(const uint64_t *words, size_t count, double *out) nogil
        void unit_floats(const uint32_t *halves, size_t count, float *out) nogil
        void scale(double *values, size_t count, Parameter factor) nogil
        void scale_and_shift(double *values, size_t count, Parameter factor, Parameter shift) nogil
        void ziggurat_candidates(
            int kind, const Layer *layers, const void *draws, size_t count, double *values,
            uint8_t *misses, const void *out,
        ) nogil
        size_t ziggurat_keep(
            int kind, const double *values, const uint8_t *dropped, size_t count, void *out
        ) nogil
        size_t bounded(const Range *range, const void *draws, size_t count, void *out) nogil
        void booleans(const uint8_t *draws, size_t count, uint64_t *out) nogil


cdef const Backend *kernels
