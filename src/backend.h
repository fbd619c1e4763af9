/* What each back end provides: the kernels of kernels/, compiled for one instruction set. */
#ifndef NNBITGEN_BACKEND_H
#define NNBITGEN_BACKEND_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "bits.h"
#include "network_kernels.h"
#include "sampler_kernels.h"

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

/* Each register's latest words, oldest first, for the lanes in the order of their next words. */
typedef struct {
    uint64_t a[2][LANES], b[3][LANES], c[4][LANES];
} Lanes;

/* Kernels marked "padded" may read and write up to LANES items past `count`. */
typedef struct {
    const char *name, *variant; /* they differ where one back end is compiled in two ways */
    void (*neural_words)(Lanes *lanes, uint64_t *out, size_t rounds);
    void (*neural_doubles)(Lanes *lanes, double *out, size_t rounds);
    const NetworkKernels *networks;
    void (*unit_doubles)(const uint64_t *words, size_t count, double *out);
    void (*unit_floats)(const uint32_t *halves, size_t count, float *out);
    Formula formulas[FORMULA_COUNT]; /* padded */
    Trials trials[TRIALS_COUNT];     /* padded */
    Certified exp, log, pow;         /* padded */
    void (*ziggurat_candidates)(int kind, const void *draws, size_t count, double *values,
                                uint8_t *misses, const void *out); /* padded */
    size_t (*ziggurat_keep)(int kind, const double *values, const uint8_t *dropped, size_t count,
                            void *out); /* padded */
    size_t (*bounded)(const Range *range, const void *draws, size_t count, void *out); /* padded */
    void (*booleans)(const uint8_t *draws, size_t count, uint64_t *out);               /* padded */
    size_t (*keep_up_to)(const double *values, const double *limits, size_t count,
                         double *out); /* padded */
    void (*poisson_products)(const double *units, size_t count, double limit, int longest,
                             uint64_t *out); /* padded fourfold */
    size_t (*find_range)(const double *values, size_t count, double low, double high,
                         uint64_t *positions); /* padded */
    void (*vonmises_survey)(const uint64_t *words, const double *units, size_t count, double s,
                            double top, uint64_t *out); /* padded */
    void (*logseries_survey)(const double *units, size_t count, double p, double r,
                             uint64_t *out); /* padded */
    void (*binomial_hats)(const Parameter *inputs, size_t count, double *out,
                          size_t stride); /* padded */
    size_t (*binomial_triangles)(const uint64_t *words, const uint32_t *offsets, const double *hats,
                                 int64_t *out);
    void (*binomial_inversions)(const uint64_t *words, const double *ns, const double *ps,
                                size_t count, int64_t *out); /* padded */
} Backend;

/* The back ends that this CPU and operating system can run, fastest first, and then NULL. */
const Backend *supported_backend(size_t rank, int allow_vbmi2);

#endif
