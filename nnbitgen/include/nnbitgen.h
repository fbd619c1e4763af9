/* nnbitgen's generators from C and C++, with the values that Python gives. Link nothing.

       nnbitgen_rng rng;
       if (nnbitgen_acquire(&rng, generator) < 0) return NULL;
       Py_BEGIN_ALLOW_THREADS
       x = nnbitgen_normal(&rng, 0.0, 2.0);
       nnbitgen_gamma_fill(&rng, 3.0, 1.0, out, count);
       Py_END_ALLOW_THREADS
       if (nnbitgen_release(&rng) < 0) return NULL;

   nnbitgen_acquire takes the bit generator's lock, and the calling thread holds it until that same
   thread calls nnbitgen_release. Those two and nnbitgen_import need the GIL; nothing else uses it.
   In between, any one thread at a time may draw.

   A draw with bad parameters takes no words. It returns NaN or 0, or leaves `out` as it was, and
   nnbitgen_release then raises the first such error.

   Names that end in an underscore, and the fields of structures, are private. */
#ifndef NNBITGEN_H
#define NNBITGEN_H

#include <Python.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* This rises whenever built callers would no longer fit. */
#ifndef NNBITGEN_INTERFACE
#define NNBITGEN_INTERFACE 1
#endif

/* Each line makes two functions, whose parameters are those of Generator's method:

       double nnbitgen_beta(nnbitgen_rng *rng, double a, double b);
       void nnbitgen_beta_fill(nnbitgen_rng *rng, double a, double b, double *out, size_t count);

   A `real` is a double, and a `whole` an int64_t. A `row` has only a function that fills. */
#define NNBITGEN_SAMPLERS_(OF0, OF1, OF2, OF3, ROW)                                   \
    OF0(INLINE, double, random)                                                       \
    OF0(INLINE, double, standard_normal)                                              \
    OF0(INLINE, double, standard_exponential)                                         \
    OF1(INLINE, double, exponential, real, scale)                                     \
    OF2(INLINE, double, normal, real, loc, real, scale)                               \
    OF2(INLINE, double, uniform, real, low, real, high)                               \
    OF0(CALLED, float, random_float32)                                                \
    OF0(CALLED, float, standard_normal_float32)                                       \
    OF0(CALLED, float, standard_exponential_float32)                                  \
    OF0(CALLED, float, standard_exponential_inv_float32)                              \
    OF1(CALLED, float, standard_gamma_float32, real, shape)                           \
    OF0(CALLED, double, standard_exponential_inv)                                     \
    OF0(CALLED, double, standard_cauchy)                                              \
    OF1(CALLED, double, chisquare, real, df)                                          \
    OF1(CALLED, double, pareto, real, a)                                              \
    OF1(CALLED, double, power, real, a)                                               \
    OF1(CALLED, double, rayleigh, real, scale)                                        \
    OF1(CALLED, double, standard_gamma, real, shape)                                  \
    OF1(CALLED, double, standard_t, real, df)                                         \
    OF1(CALLED, double, weibull, real, a)                                             \
    OF2(CALLED, double, beta, real, a, real, b)                                       \
    OF2(CALLED, double, f, real, dfnum, real, dfden)                                  \
    OF2(CALLED, double, gamma, real, shape, real, scale)                              \
    OF2(CALLED, double, gumbel, real, loc, real, scale)                               \
    OF2(CALLED, double, laplace, real, loc, real, scale)                              \
    OF2(CALLED, double, logistic, real, loc, real, scale)                             \
    OF2(CALLED, double, lognormal, real, mean, real, sigma)                           \
    OF2(CALLED, double, noncentral_chisquare, real, df, real, nonc)                   \
    OF2(CALLED, double, vonmises, real, mu, real, kappa)                              \
    OF2(CALLED, double, wald, real, mean, real, scale)                                \
    OF3(CALLED, double, noncentral_f, real, dfnum, dfden, nonc)                       \
    OF3(CALLED, double, triangular, real, left, mode, right)                          \
    OF1(CALLED, int64_t, geometric, real, p)                                          \
    OF1(CALLED, int64_t, logseries, real, p)                                          \
    OF1(CALLED, int64_t, poisson, real, lam)                                          \
    OF1(CALLED, int64_t, zipf, real, a)                                               \
    OF2(CALLED, int64_t, binomial, whole, n, real, p)                                 \
    OF2(CALLED, int64_t, negative_binomial, real, n, real, p)                         \
    OF3(CALLED, int64_t, hypergeometric, whole, ngood, nbad, nsample)                 \
    ROW(dirichlet)                                                                    \
    ROW(multinomial)                                                                  \
    ROW(multivariate_hypergeometric)                                                  \
    ROW(multivariate_hypergeometric_count)

#define NNBITGEN_ID_(name) nnbitgen_##name##_id_,
#define NNBITGEN_ID0_(how, type, name) nnbitgen_##name##_id_,
#define NNBITGEN_IDN_(how, type, name, ...) nnbitgen_##name##_id_,
enum {
    NNBITGEN_SAMPLERS_(NNBITGEN_ID0_, NNBITGEN_IDN_, NNBITGEN_IDN_, NNBITGEN_IDN_, NNBITGEN_ID_)
    nnbitgen_integers_id_,
    nnbitgen_shuffle_id_
};

/* What the table's functions return. */
enum {
    NNBITGEN_DRAWN_,
    NNBITGEN_BAD_PARAMETERS_,
    NNBITGEN_RANGE_OVERFLOWS_,
    NNBITGEN_NO_MEMORY_,
    NNBITGEN_PAST_LAP_
};

enum { NNBITGEN_BUFFER_WORDS_ = 256 };

typedef double nnbitgen_real_;
typedef int64_t nnbitgen_whole_;
typedef union {
    double real;
    int64_t whole;
    const void *vector;
} nnbitgen_cell_;

/* A place in the buffer of words. One that is always spent sends every draw to the table. */
typedef struct {
    size_t index;
    uint32_t has_half, half;
} nnbitgen_cursor_;

typedef struct {
    double width;
    int64_t last_inside;
} nnbitgen_layer_;

typedef struct {
    nnbitgen_cursor_ *cursor;
    const uint64_t *words;
    const nnbitgen_layer_ *layers; /* 256 exponential, 256 normal; then the same for float32 */
    const struct nnbitgen_table_ *table;
    void *bitgen;     /* NumPy's bitgen_t */
    PyObject *source; /* the bit generator */
} nnbitgen_handle_;

typedef struct {
    char *data;
    Py_ssize_t item_size, axes;
    const Py_ssize_t *shape, *strides;
} nnbitgen_array_;

typedef struct nnbitgen_table_ {
    PyObject *(*open)(nnbitgen_handle_ *handle, PyObject *generator);
    int (*acquire)(nnbitgen_handle_ *handle, PyObject *generator);
    int (*release)(PyObject *source, int failure, int id);
    int (*draw)(PyObject *source, int id, const nnbitgen_cell_ *parameters, void *out);
    int (*fill)(PyObject *source, int id, const nnbitgen_cell_ *parameters, size_t length,
                void *out, size_t count);
    int (*integers)(PyObject *source, uint64_t offset, uint64_t span, int bits, void *out,
                    size_t count);
    int (*shuffle)(PyObject *source, const nnbitgen_array_ *array, Py_ssize_t axis);
    int fuses; /* whether NumPy rounds loc + scale * z once */
} nnbitgen_table_;

/* Draws are fastest when this is a local variable: the compiler then keeps it in registers. */
typedef struct {
    nnbitgen_handle_ handle;
    int fuses, failure, failed_id;
} nnbitgen_rng;

#if defined(__GNUC__) || defined(__clang__)
#define NNBITGEN_FUNCTION_ static inline __attribute__((always_inline, unused))
#define NNBITGEN_LIKELY_(condition) __builtin_expect(!!(condition), 1)
#else
#define NNBITGEN_FUNCTION_ static __forceinline
#define NNBITGEN_LIKELY_(condition) (condition)
#endif

NNBITGEN_FUNCTION_ const nnbitgen_table_ *nnbitgen_find_table_(void) {
    static const nnbitgen_table_ *table;
    if (!table) {
        PyObject *module = PyImport_ImportModule("nnbitgen._compiled.api");
        if (!module) return NULL;
        PyObject *capsule = PyObject_CallMethod(module, "table", "i", NNBITGEN_INTERFACE);
        Py_DECREF(module);
        if (!capsule) return NULL;
        table = (const nnbitgen_table_ *)PyCapsule_GetPointer(capsule, "nnbitgen.table");
        Py_DECREF(capsule);
    }
    return table;
}

/* Returns 0, or -1 with an ImportError if the caller must be rebuilt for the installed nnbitgen.
   Call it as your module starts; otherwise the first nnbitgen_acquire does. */
NNBITGEN_FUNCTION_ int nnbitgen_import(void) { return nnbitgen_find_table_() ? 0 : -1; }

/* Takes one of nnbitgen's bit generators, or a Generator over one, and waits for its lock.
   Returns 0, or -1 with an exception: a TypeError for any other object. */
NNBITGEN_FUNCTION_ int nnbitgen_acquire(nnbitgen_rng *rng, PyObject *generator) {
    nnbitgen_handle_ handle;
    const nnbitgen_table_ *table = nnbitgen_find_table_();
    memset(rng, 0, sizeof *rng);
    if (!table || table->acquire(&handle, generator) < 0) return -1;
    rng->handle = handle;
    rng->fuses = table->fuses;
    return 0;
}

/* Gives the lock back. Returns 0, or -1 with an exception: the one that was already set, or else
   that of the first draw that failed. After a failed acquire, or a release, it does nothing. */
NNBITGEN_FUNCTION_ int nnbitgen_release(nnbitgen_rng *rng) {
    PyObject *source = rng->handle.source;
    PyObject *type, *error, *traceback;
    if (!source) return 0;
    rng->handle.source = NULL;
    PyErr_Fetch(&type, &error, &traceback);
    int result = rng->handle.table->release(source, rng->failure, rng->failed_id);
    if (!type) return result;
    PyErr_Restore(type, error, traceback);
    return -1;
}

/* Whether a draw has failed, so that a long loop can stop early. */
NNBITGEN_FUNCTION_ int nnbitgen_failed(const nnbitgen_rng *rng) { return rng->failure != 0; }

NNBITGEN_FUNCTION_ int nnbitgen_note_(nnbitgen_rng *rng, int id, int status) {
    if (NNBITGEN_LIKELY_(!status)) return 1;
    if (!rng->failure) rng->failure = status, rng->failed_id = id;
    return 0;
}

NNBITGEN_FUNCTION_ void nnbitgen_fill_(nnbitgen_rng *rng, int id, const nnbitgen_cell_ *cells,
                                       size_t length, void *out, size_t count) {
    nnbitgen_handle_ handle = rng->handle;
    nnbitgen_note_(rng, id, handle.table->fill(handle.source, id, cells, length, out, count));
}

NNBITGEN_FUNCTION_ uint64_t nnbitgen_bits_(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

NNBITGEN_FUNCTION_ double nnbitgen_double_(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof bits);
    return value;
}

#define NNBITGEN_NONE_double nnbitgen_double_(UINT64_C(0x7ff8000000000000))
#define NNBITGEN_NONE_float ((float)NNBITGEN_NONE_double)
#define NNBITGEN_NONE_int64_t 0
#define NNBITGEN_CALLED_(name) nnbitgen_##name
#define NNBITGEN_INLINE_(name) nnbitgen_##name##_called_
#define NNBITGEN_DEFINE_(single, filler, id, type, none, setting, ...)                         \
    NNBITGEN_FUNCTION_ type single(__VA_ARGS__) {                                              \
        nnbitgen_cell_ cells[3] = {{0}, {0}, {0}};                                             \
        type value;                                                                            \
        setting;                                                                               \
        int status = rng->handle.table->draw(rng->handle.source, id, cells, &value);           \
        return nnbitgen_note_(rng, id, status) ? value : none;                                 \
    }                                                                                          \
    NNBITGEN_FUNCTION_ void filler(__VA_ARGS__, type *out, size_t count) {                     \
        nnbitgen_cell_ cells[3] = {{0}, {0}, {0}};                                             \
        setting;                                                                               \
        nnbitgen_fill_(rng, id, cells, 1, out, count);                                         \
    }
#define NNBITGEN_OF0_(how, type, name)                                                         \
    NNBITGEN_DEFINE_(NNBITGEN_##how##_(name), nnbitgen_##name##_fill, nnbitgen_##name##_id_,   \
                     type, NNBITGEN_NONE_##type, (void)0, nnbitgen_rng *rng)
#define NNBITGEN_OF1_(how, type, name, A, a)                                                   \
    NNBITGEN_DEFINE_(NNBITGEN_##how##_(name), nnbitgen_##name##_fill, nnbitgen_##name##_id_,   \
                     type, NNBITGEN_NONE_##type, cells[0].A = a, nnbitgen_rng *rng,            \
                     nnbitgen_##A##_ a)
#define NNBITGEN_OF2_(how, type, name, A, a, B, b)                                             \
    NNBITGEN_DEFINE_(NNBITGEN_##how##_(name), nnbitgen_##name##_fill, nnbitgen_##name##_id_,   \
                     type, NNBITGEN_NONE_##type, (cells[0].A = a, cells[1].B = b),             \
                     nnbitgen_rng *rng, nnbitgen_##A##_ a, nnbitgen_##B##_ b)
#define NNBITGEN_OF3_(how, type, name, A, a, b, c)                                             \
    NNBITGEN_DEFINE_(NNBITGEN_##how##_(name), nnbitgen_##name##_fill, nnbitgen_##name##_id_,   \
                     type, NNBITGEN_NONE_##type,                                               \
                     (cells[0].A = a, cells[1].A = b, cells[2].A = c), nnbitgen_rng *rng,      \
                     nnbitgen_##A##_ a, nnbitgen_##A##_ b, nnbitgen_##A##_ c)
#define NNBITGEN_ROW_(name)
NNBITGEN_SAMPLERS_(NNBITGEN_OF0_, NNBITGEN_OF1_, NNBITGEN_OF2_, NNBITGEN_OF3_, NNBITGEN_ROW_)

/* ---- Rows: the vector has `length` items, and `out` has `count` rows of that length. ---- */

NNBITGEN_FUNCTION_ void nnbitgen_dirichlet_fill(nnbitgen_rng *rng, const double *alpha,
                                                size_t length, double *out, size_t count) {
    nnbitgen_cell_ cells[3] = {{0}, {0}, {0}};
    cells[0].vector = alpha;
    nnbitgen_fill_(rng, nnbitgen_dirichlet_id_, cells, length, out, count);
}

NNBITGEN_FUNCTION_ void nnbitgen_multinomial_fill(nnbitgen_rng *rng, int64_t n, const double *pvals,
                                                  size_t length, int64_t *out, size_t count) {
    nnbitgen_cell_ cells[3] = {{0}, {0}, {0}};
    cells[0].whole = n, cells[1].vector = pvals;
    nnbitgen_fill_(rng, nnbitgen_multinomial_id_, cells, length, out, count);
}

#define NNBITGEN_URN_(name)                                                                    \
    NNBITGEN_FUNCTION_ void nnbitgen_##name##_fill(nnbitgen_rng *rng, const int64_t *colors,   \
                                                   size_t length, int64_t nsample,             \
                                                   int64_t *out, size_t count) {               \
        nnbitgen_cell_ cells[3] = {{0}, {0}, {0}};                                             \
        cells[0].vector = colors, cells[1].whole = nsample;                                    \
        nnbitgen_fill_(rng, nnbitgen_##name##_id_, cells, length, out, count);                 \
    }
NNBITGEN_URN_(multivariate_hypergeometric)
NNBITGEN_URN_(multivariate_hypergeometric_count)

/* ---- The common cases, read from the buffer. Each takes a word only once it is sure. ---- */

/* Neither NaN, nor infinite, nor negative, nor -0.0. This holds under -ffast-math. */
NNBITGEN_FUNCTION_ int nnbitgen_is_scale_(double value) {
    return nnbitgen_bits_(value) < UINT64_C(0x7ff0000000000000);
}

/* Keeps the compiler from fusing or reordering across this value, whatever the caller's flags. */
NNBITGEN_FUNCTION_ double nnbitgen_rounded_(double value) {
#if defined(__GNUC__) && defined(__x86_64__)
    __asm__("" : "+x"(value));
#elif defined(__GNUC__) && defined(__aarch64__)
    __asm__("" : "+w"(value));
#else
    volatile double stored = value;
    value = stored;
#endif
    return value;
}

NNBITGEN_FUNCTION_ double nnbitgen_placed_(nnbitgen_rng *rng, double loc, double scale, double z) {
    if (NNBITGEN_LIKELY_(!rng->fuses)) return nnbitgen_rounded_(loc + nnbitgen_rounded_(scale * z));
    return fma(scale, z, loc);
}

/* Reading the index once keeps even a race inside the buffer. */
NNBITGEN_FUNCTION_ size_t nnbitgen_index_(const nnbitgen_rng *rng) {
#ifdef __GNUC__
    size_t index = rng->handle.cursor->index; /* unlike a volatile, it can stay in a register */
    __asm__("" : "+r"(index));
    return index;
#else
    return *(const volatile size_t *)&rng->handle.cursor->index;
#endif
}

NNBITGEN_FUNCTION_ int nnbitgen_try_word_(nnbitgen_rng *rng, uint64_t *word) {
    size_t index = nnbitgen_index_(rng);
    if (!NNBITGEN_LIKELY_(index < NNBITGEN_BUFFER_WORDS_)) return 0;
    *word = rng->handle.words[index];
    rng->handle.cursor->index = index + 1;
    return 1;
}

NNBITGEN_FUNCTION_ int nnbitgen_try_half_(nnbitgen_rng *rng, uint32_t *half) {
    nnbitgen_cursor_ *cursor = rng->handle.cursor;
    uint64_t word;
    if (cursor->has_half) {
        cursor->has_half = 0;
        *half = cursor->half;
        return 1;
    }
    if (!nnbitgen_try_word_(rng, &word)) return 0;
    cursor->has_half = 1;
    cursor->half = (uint32_t)(word >> 32);
    *half = (uint32_t)word;
    return 1;
}

NNBITGEN_FUNCTION_ int nnbitgen_try_unit_(nnbitgen_rng *rng, double *unit) {
    uint64_t word;
    if (!nnbitgen_try_word_(rng, &word)) return 0;
    *unit = nnbitgen_rounded_((double)(int64_t)(word >> 11) * (1.0 / 9007199254740992.0));
    return 1;
}

NNBITGEN_FUNCTION_ int nnbitgen_try_ziggurat_(nnbitgen_rng *rng, int normal, double *value) {
    size_t index = nnbitgen_index_(rng);
    if (!NNBITGEN_LIKELY_(index < NNBITGEN_BUFFER_WORDS_)) return 0;
    uint64_t word = rng->handle.words[index];
    const nnbitgen_layer_ *layer =
        rng->handle.layers + (normal ? 256 + (word & 0xff) : word >> 3 & 0xff);
    int64_t magnitude = (int64_t)(normal ? word << 3 >> 12 : word >> 11);
    if (!NNBITGEN_LIKELY_(magnitude <= layer->last_inside)) return 0;
    rng->handle.cursor->index = index + 1;
    uint64_t bits = nnbitgen_bits_((double)magnitude * layer->width);
    *value = nnbitgen_rounded_(nnbitgen_double_(normal ? bits | word >> 8 << 63 : bits));
    return 1;
}

NNBITGEN_FUNCTION_ double nnbitgen_random(nnbitgen_rng *rng) {
    double unit;
    return nnbitgen_try_unit_(rng, &unit) ? unit : nnbitgen_random_called_(rng);
}

NNBITGEN_FUNCTION_ double nnbitgen_uniform(nnbitgen_rng *rng, double low, double high) {
    double unit, range = nnbitgen_rounded_(high - low);
    if (NNBITGEN_LIKELY_(nnbitgen_is_scale_(range) && nnbitgen_try_unit_(rng, &unit)))
        return nnbitgen_placed_(rng, low, range, unit);
    return nnbitgen_uniform_called_(rng, low, high);
}

NNBITGEN_FUNCTION_ double nnbitgen_standard_normal(nnbitgen_rng *rng) {
    double z;
    return nnbitgen_try_ziggurat_(rng, 1, &z) ? z : nnbitgen_standard_normal_called_(rng);
}

NNBITGEN_FUNCTION_ double nnbitgen_normal(nnbitgen_rng *rng, double loc, double scale) {
    double z;
    if (NNBITGEN_LIKELY_(nnbitgen_is_scale_(scale) && nnbitgen_try_ziggurat_(rng, 1, &z)))
        return nnbitgen_placed_(rng, loc, scale, z);
    return nnbitgen_normal_called_(rng, loc, scale);
}

NNBITGEN_FUNCTION_ double nnbitgen_standard_exponential(nnbitgen_rng *rng) {
    double z;
    return nnbitgen_try_ziggurat_(rng, 0, &z) ? z : nnbitgen_standard_exponential_called_(rng);
}

NNBITGEN_FUNCTION_ double nnbitgen_exponential(nnbitgen_rng *rng, double scale) {
    double z;
    if (NNBITGEN_LIKELY_(nnbitgen_is_scale_(scale) && nnbitgen_try_ziggurat_(rng, 0, &z)))
        return nnbitgen_rounded_(scale * z);
    return nnbitgen_exponential_called_(rng, scale);
}

/* ---- Words, integers and shuffles ---- */

NNBITGEN_FUNCTION_ void nnbitgen_bounded_(nnbitgen_rng *rng, uint64_t offset, uint64_t span,
                                          void *out, size_t count) {
    int status = rng->handle.table->integers(rng->handle.source, offset, span, 64, out, count);
    nnbitgen_note_(rng, nnbitgen_integers_id_, status);
}

NNBITGEN_FUNCTION_ uint64_t nnbitgen_one_bounded_(nnbitgen_rng *rng, uint64_t span) {
    uint64_t value = 0;
    nnbitgen_bounded_(rng, 0, span, &value, 1);
    return value;
}

/* The next word, as from random_raw(). */
NNBITGEN_FUNCTION_ uint64_t nnbitgen_uint64(nnbitgen_rng *rng) {
    uint64_t word;
    return nnbitgen_try_word_(rng, &word) ? word : nnbitgen_one_bounded_(rng, UINT64_MAX);
}

NNBITGEN_FUNCTION_ void nnbitgen_uint64_fill(nnbitgen_rng *rng, uint64_t *out, size_t count) {
    nnbitgen_bounded_(rng, 0, UINT64_MAX, out, count);
}

/* Half a word, as from integers(2**32). */
NNBITGEN_FUNCTION_ uint32_t nnbitgen_uint32(nnbitgen_rng *rng) {
    uint32_t half;
    return nnbitgen_try_half_(rng, &half) ? half : (uint32_t)nnbitgen_one_bounded_(rng, UINT32_MAX);
}

/* From `low` up to `high`, which is left out. Unless low < high, this fails and returns `low`. */
NNBITGEN_FUNCTION_ int64_t nnbitgen_integers(nnbitgen_rng *rng, int64_t low, int64_t high) {
    uint64_t limit = (uint64_t)high - (uint64_t)low;
    uint32_t half;
    if (!nnbitgen_note_(rng, nnbitgen_integers_id_, low < high ? 0 : NNBITGEN_BAD_PARAMETERS_))
        return low;
    if (NNBITGEN_LIKELY_(limit > 1 && limit <= UINT32_MAX && nnbitgen_try_half_(rng, &half))) {
        /* Lemire's method. After a rejection it starts afresh, so the table can take over. */
        uint64_t product = half * limit;
        uint32_t rest = (uint32_t)product, narrow = (uint32_t)limit;
        if (NNBITGEN_LIKELY_(rest >= narrow) || rest >= (UINT32_MAX - narrow + 1) % narrow)
            return low + (int64_t)(product >> 32);
    }
    return (int64_t)((uint64_t)low + nnbitgen_one_bounded_(rng, limit - 1));
}

NNBITGEN_FUNCTION_ void nnbitgen_integers_fill(nnbitgen_rng *rng, int64_t low, int64_t high,
                                               int64_t *out, size_t count) {
    if (count == 0) return;
    if (nnbitgen_note_(rng, nnbitgen_integers_id_, low < high ? 0 : NNBITGEN_BAD_PARAMETERS_))
        nnbitgen_bounded_(rng, (uint64_t)low, (uint64_t)high - (uint64_t)low - 1, out, count);
}

/* Shuffles `count` items of `size` bytes each. */
NNBITGEN_FUNCTION_ void nnbitgen_shuffle(nnbitgen_rng *rng, void *items, size_t count,
                                         size_t size) {
    Py_ssize_t length = (Py_ssize_t)count, stride = (Py_ssize_t)size;
    nnbitgen_array_ array = {(char *)items, stride, 1, &length, &stride};
    int status = rng->handle.table->shuffle(rng->handle.source, &array, 0);
    nnbitgen_note_(rng, nnbitgen_shuffle_id_, status);
}

#endif
