/* What the samplers and their kernels share. */
#ifndef NNBITGEN_SAMPLER_KERNELS_H
#define NNBITGEN_SAMPLER_KERNELS_H

#include <stddef.h>
#include <stdint.h>

#define LANES 8   /* of the widest vector */
#define BLOCK 512 /* the most values in a pass: a few columns of them stay in the L1 cache */
/* Room for a block and its padding. No two columns start at the same place in a page. */
#define COLUMN (BLOCK + 5 * LANES)

/* One double for all values (step 0), or one each (step 1). */
typedef struct {
    const double *values;
    size_t step;
} Parameter;

/* The two shapes of a sampler's vector formula: see kernels/patterns.h. */
typedef void (*Formula)(const Parameter *inputs, size_t count, double *out);
typedef struct {
    size_t tried, made;
} Progress;
typedef Progress (*Trials)(const uint64_t *words, size_t count, const void *settings, size_t first,
                           double *out);

#define EACH_FORMULA(DO)                                                                      \
    DO(PRODUCT) DO(QUOTIENT) DO(ROOT) DO(SCALED_AND_SHIFTED) DO(NEAR_LOG) DO(UNIFORM)         \
    DO(TRIANGULAR) DO(RAYLEIGH) DO(LAPLACE_INSIDE) DO(LAPLACE_OUTSIDE) DO(ODDS) DO(GAMMA_D)   \
    DO(GAMMA_C) DO(SMALL_GAMMA_TAIL) DO(SMALL_GAMMA_BASE) DO(GEOMETRIC_RATE)                  \
    DO(GEOMETRIC_INVERSE) DO(COUNT_AS_REAL) DO(LESSER_SHARE) DO(BINOMIAL_METHOD) DO(AS_DRAWN) \
    DO(POISSON_EXPONENT) DO(POLAR_SQUARE) DO(POLAR_FACTOR) DO(POLAR_PAIRS) DO(COMPLEMENT)     \
    DO(NEGATED_PRODUCT)
#define EACH_TRIALS(DO)                                                                        \
    DO(OPEN_UNIT) DO(GAMMA) DO(GAMMA_32) DO(SMALL_GAMMA_DRAWS) DO(BETA) DO(F_RATIO)            \
    DO(STUDENT_T) DO(NONCENTRAL_CHISQUARE) DO(NONCENTRAL_F) DO(WALD) DO(GEOMETRIC) DO(POISSON) \
    DO(BINOMIAL) DO(HYPERGEOMETRIC) DO(ZIPF) DO(POISSON_WALK) DO(POLAR) DO(POLAR_AND_UNITS)    \
    DO(POLAR_GAMMA)
#define FORMULA_NAME(name) name##_FORMULA,
#define TRIALS_NAME(name) name##_TRIALS,
enum { EACH_FORMULA(FORMULA_NAME) FORMULA_COUNT };
enum { EACH_TRIALS(TRIALS_NAME) TRIALS_COUNT };

/* Replaces values by the C library's results. It leaves those that it cannot vouch for, and sets
   their bits in `left`. Only pow reads the exponents. */
typedef void (*Certified)(double *values, size_t count, Parameter exponents, uint8_t *left);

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

/* The integers from `offset` to `offset + span`, by Lemire's method; or by masked rejection, if the
   threshold is above the span. */
typedef struct {
    uint64_t offset, span;
    uint64_t threshold; /* a draw is rejected when its product's low half is below this */
    int draw_size, item_size;
} Range;

/* Bounds on the probabilities of counts, in cells of equal width. The first and the last cell
   stand for all counts beyond the others. */
#define ENVELOPE_BITS 10
#define ENVELOPE_CELLS (1 << ENVELOPE_BITS)
typedef struct {
    double low, high;
} Bounds;
typedef struct {
    double cells_a_count, cell_of_zero, last_cell;
    Bounds *cells;
    double margin;       /* for rounding a candidate down */
    double sign, offset; /* the result is offset + sign * count */
} Envelope;

/* The constants of each method, under its authors' names. */
typedef struct {
    Envelope envelope;
    double mean, a, b, inverse_alpha, v_r;
} PoissonFilter;

typedef struct {
    Envelope envelope;
    double a, h;
} HypergeometricFilter;

typedef struct {
    Envelope envelope;
    double a_less_one, b, least_u;
} ZipfFilter;

/* BTPE's set-up, each field in every lane. `doubt` is 1 where fusing changes m, and 2 where p1 is
   a near tie. For a block of parameters the fields are columns, HAT_COLUMN apart. */
typedef struct {
    double doubt[LANES], m[LANES], p1[LANES], p2[LANES], p3[LANES], p4[LANES];
    double c[LANES], lambda_left[LANES], lambda_right[LANES];
    double over_c[LANES], over_p1[LANES], over_variance[LANES], mean[LANES], skew[LANES];
    double sure_below[LANES]; /* a trial whose u is below this needs no test */
} BinomialHat;
#define HAT_BLOCK 128
#define HAT_COLUMN (HAT_BLOCK + 3 * LANES)

/* For array parameters. Its kernel counts words as trials. */
typedef struct {
    size_t count;
    const double *means, *limits, *roots; /* limits is NULL if no mean is below 10 */
    double *products;                     /* room for a buffer's worth, padded eightfold */
} PoissonWalk;

typedef struct {
    Envelope envelope;
    const BinomialHat *hat;
} BinomialFilter;

/* Inversion's sums may differ from NumPy's by INVERSION_MARGIN + n * INVERSION_MARGIN_A_TRIAL.
   Each of under 100 steps errs by 4 ULP and the first probability by 150, for them and for us;
   before 2.4 NumPy rounded 1 - p, and then raised it to the n. */
#define INVERSION_MARGIN 3e-13
#define INVERSION_MARGIN_A_TRIAL 0x1p-52
/* NumPy starts again ten deviations out, where under 1e-12 of the probability is left. */
#define INVERSION_TAIL (1e-12 + 2 * INVERSION_MARGIN)
#define MOST_INVERSION_STEPS 96

/* The polar method's kernels write a column of each of the first three, for the points in the
   circle. */
enum { POLAR_X, POLAR_Y, POLAR_TRIAL, POLAR_LOG };

#define NO_VALUE 128 /* added by a survey to the words of a rejected trial */

#define TABLE_CELLS 256
#define LOG_TABLE_START UINT64_C(0x3fe6a80000000000) /* 0.708: so 1 is a cell's middle */

/* The samplers fill these in before their first use. */
typedef struct {
    _Alignas(64) Layer layers[ZIGGURAT_KINDS][256];
    struct Power {
        uint64_t bits; /* of 2^(i/256), less i << 44 */
        double error;  /* relative */
    } powers[TABLE_CELLS];
    struct Logarithm { /* for an inverse of each cell's middle, to 9 bits */
        double high;  /* of -log(inverse), a multiple of 2^-42 */
        uint64_t low; /* the rest of it; but its low 21 bits are the top ones of `inverse` */
    } logarithms[TABLE_CELLS];
    double reciprocals[MOST_INVERSION_STEPS + 1];
    int numpy_fuses, wald_cancels;
} Tables;

extern Tables kernel_tables;

#endif
