/* What each back end provides: the kernels of kernels/, compiled for one instruction set. */
#ifndef NNBITGEN_BACKEND_H
#define NNBITGEN_BACKEND_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "bits.h"
#include "network_kernels.h"

#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define HAVE_X86 1
/* MSVC has miscompiled AVX-512; NumPy and Highway leave it off there too. */
#if !defined(_MSC_VER)
#define HAVE_AVX512 1
#endif
#elif defined(__aarch64__) || defined(_M_ARM64)
#define HAVE_NEON 1
#endif

/* Only the code between these may use an instruction set that the whole build does not assume.
   MSVC allows any intrinsic anywhere. */
#define PRAGMA(words) _Pragma(#words)
#if defined(__clang__)
#define BEGIN_TARGET(features) \
    PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define END_TARGET PRAGMA(clang attribute pop)
#elif defined(__GNUC__)
#define BEGIN_TARGET(features) PRAGMA(GCC push_options) PRAGMA(GCC target(features))
#define END_TARGET PRAGMA(GCC pop_options)
#else
#define BEGIN_TARGET(features)
#define END_TARGET
#endif

#define LANES 8

/* Each register's latest words, oldest first, for the lanes in the order of their next words. */
typedef struct {
    uint64_t a[2][LANES], b[3][LANES], c[4][LANES];
} Lanes;

/* A distribution's parameter: one value for all (step 0), or one each (step 1). */
typedef struct {
    const double *values;
    size_t step;
} Parameter;

/* NumPy's four ziggurats. The float32 ones take 32-bit draws. */
enum { ZIGGURAT_NORMAL = 1, ZIGGURAT_SINGLE = 2, ZIGGURAT_KINDS = 4 };

typedef struct {
    double width;
    int64_t last_inside; /* the greatest magnitude that is surely under the curve */
} Layer;

/* Where a draw holds its 8 bits of layer, and its magnitude. A normal's sign is bit 8. */
#define LAYER_SHIFT(kind) ((kind) & ZIGGURAT_NORMAL ? 0 : (kind) & ZIGGURAT_SINGLE ? 1 : 3)
#define MAGNITUDE_SHIFT(kind) ((kind) ? 9 : 11)
#define MAGNITUDE_BITS(kind) ((kind) & ZIGGURAT_SINGLE ? 23 : (kind) ? 52 : 53)

/* The integers from `offset` to `offset + span`, by Lemire's method. */
typedef struct {
    uint64_t offset, span;
    uint64_t threshold; /* a draw is rejected when its product's low half is below this */
    int draw_size, item_size;
} Range;

/* Kernels marked "padded" may read and write up to LANES items past `count`. */
typedef struct {
    const char *name, *variant; /* they differ where one back end is compiled in two ways */
    void (*neural_words)(Lanes *lanes, uint64_t *out, size_t rounds);
    void (*neural_doubles)(Lanes *lanes, double *out, size_t rounds);
    const NetworkKernels *networks;
    void (*unit_doubles)(const uint64_t *words, size_t count, double *out);
    void (*unit_floats)(const uint32_t *halves, size_t count, float *out);
    void (*scale)(double *values, size_t count, Parameter factor);
    void (*scale_and_shift)(double *values, size_t count, Parameter factor, Parameter shift);
    void (*ziggurat_candidates)(int kind, const Layer *layers, const void *draws, size_t count,
                                double *values, uint8_t *misses, const void *out); /* padded */
    size_t (*ziggurat_keep)(int kind, const double *values, const uint8_t *dropped, size_t count,
                            void *out); /* padded */
    size_t (*bounded)(const Range *range, const void *draws, size_t count, void *out); /* padded */
    void (*booleans)(const uint8_t *draws, size_t count, uint64_t *out);               /* padded */
} Backend;

#define MOST_BACKENDS 4

/* Lists the back ends that this CPU and operating system can run, fastest first. */
size_t supported_backends(const Backend *found[MOST_BACKENDS], int allow_vbmi2);

#endif
