from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t


cdef extern from "backend.h" nogil:
    enum:
        LANES
        BLOCK
        COLUMN
        TABLE_CELLS
        MOST_INVERSION_STEPS
        ZIGGURAT_NORMAL
        ZIGGURAT_SINGLE
        ZIGGURAT_KINDS

    const uint64_t LOG_TABLE_START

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

    ctypedef struct Progress:
        size_t tried
        size_t made

    ctypedef void (*Formula)(const Parameter *inputs, size_t count, double *out) noexcept nogil
    ctypedef Progress (*Trials)(
        const uint64_t *words, size_t count, const void *settings, size_t first, double *out
    ) noexcept nogil
    ctypedef void (*Certified)(
        double *values, size_t count, Parameter exponents, uint8_t *left
    ) noexcept nogil

    cdef struct Power:
        uint64_t bits
        double error

    cdef struct Logarithm:
        double high
        uint64_t low

    ctypedef struct Tables:
        Layer layers[ZIGGURAT_KINDS][256]
        Power powers[TABLE_CELLS]
        Logarithm logarithms[TABLE_CELLS]
        double reciprocals[MOST_INVERSION_STEPS + 1]
        int numpy_fuses
        int wald_cancels

    ctypedef struct Backend:
        const char *name
        const char *variant
        void neural_words(Lanes *lanes, uint64_t *out, size_t rounds) nogil
        void neural_doubles(Lanes *lanes, double *out, size_t rounds) nogil
        const void *networks  # declared beside the networks
        void unit_doubles(const uint64_t *words, size_t count, double *out) nogil
        void unit_floats(const uint32_t *halves, size_t count, float *out) nogil
        const Formula *formulas
        const Trials *trials
        Certified exp
        Certified log
        Certified pow
        void ziggurat_candidates(
            int kind, const void *draws, size_t count, double *values, uint8_t *misses,
            const void *out,
        ) nogil
        size_t ziggurat_keep(
            int kind, const double *values, const uint8_t *dropped, size_t count, void *out
        ) nogil
        size_t bounded(const Range *range, const void *draws, size_t count, void *out) nogil
        void booleans(const uint8_t *draws, size_t count, uint64_t *out) nogil
        size_t keep_up_to(
            const double *values, const double *limits, size_t count, double *out
        ) nogil
        void poisson_products(
            const double *units, size_t count, double limit, int longest, uint64_t *out
        ) nogil
        void logseries_survey(
            const double *units, size_t count, double p, double r, uint64_t *out
        ) nogil
        void vonmises_survey(
            const uint64_t *words, const double *units, size_t count, double s, double top,
            uint64_t *out,
        ) nogil
        size_t find_range(
            const double *values, size_t count, double low, double high, uint64_t *positions
        ) nogil
        void binomial_hats(const Parameter *inputs, size_t count, double *out, size_t stride) nogil
        size_t binomial_triangles(
            const uint64_t *words, const uint32_t *offsets, const double *hats, int64_t *out
        ) nogil
        void binomial_inversions(
            const uint64_t *words, const double *ns, const double *ps, size_t count, int64_t *out
        ) nogil


cdef const Backend *kernels
cdef Tables *tables
