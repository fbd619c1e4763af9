/* exp, log and pow, with the C library's own bits.

   Each result is worked out to a few thousandths of a ULP. Where it
   lies farther from a rounding boundary than the library's error exceeds half a ULP, the library
   must return that double. The few other lanes are left to the library.

   glibc takes these three from Arm's optimized-routines, whose source gives their worst errors:
   0.511 ULP for exp, 0.52 for log, and 0.511 + 1.5 * 2^-15 |y log x| for pow. */

#define LN2_HIGH 0x1.62e42fefa38p-1 /* a multiple of 2^-42 */
#define LN2_LOW 0x1.ef35793c7673p-45

/* Every double below 2^-9.5 is rounded by under 2^-63. Three such roundings, the table's error
   times such a number, and a product that may not be fused make under 3 * 2^-62. */
#define EXP_MARGIN (0.011 * 0x1p-52 + 3 * 0x1p-62)

/* exp(x + x_low) is 2^(k/256) (1 + growth). Returns the growth, and k in the low bits of `key`.
   For |x| < 690, and |x_low| under 1% of that. */
ALWAYS_INLINE Words reduce_exp(Words x, Words x_low, Words *key) {
    *key = multiply_add(plus(x, x_low), real(TABLE_CELLS / (LN2_HIGH + LN2_LOW)), ROUNDER);
    Words steps = minus(*key, ROUNDER);
    /* The first product is exact: this part of log 2 has 32 bits. */
    Words r = multiply_add(steps, real(-0x1.62e42feep-1 / TABLE_CELLS), x);
    r = plus(r, multiply_add(steps, real(-0x1.a39ef35793c76p-33 / TABLE_CELLS), x_low));
    Words square = times(r, r);
    Words series = multiply_add(square, multiply_add(r, real(1. / 120), real(1. / 24)),
                                multiply_add(r, real(1. / 6), real(0.5)));
    return multiply_add(square, series, r);
}

/* 2^(k/256), and its relative error. */
ALWAYS_INLINE Words power_of(const double *keys, Words *error) {
    Words power;
    look_up(kernel_tables.powers, keys, 0, 0, 8, &power, error);
    return add(power, shift_left(load(keys), 44));
}

#define TO_LOG_TABLE ((UINT64_C(1023) << 52) - LOG_TABLE_START)

/* Splits a positive, normal x into 2^exponent times a number in [0.708, 1.416). For any other x
   the exponent is over 1000 in size. */
ALWAYS_INLINE Words split_exponent(Words x, Words *exponent) {
    Words moved = add(x, splat(TO_LOG_TABLE));
    *exponent = minus(bit_or(shift_right(moved, 52), POWER_OF_TWO(52)), real(0x1p52 + 1023));
    return add(low_bits(moved, 52), splat(LOG_TABLE_START));
}

/* The top `bits` of x's mantissa. */
#define leading_part(x, bits) bit_and(x, splat(~UINT64_C(0) << (53 - (bits))))

/* log x is high + low + log(1 + r). Both `high` and r are exact, and |r| < 2^-8.2. Returns r, or
   NaN unless x is positive and far from the ends of the doubles. */
ALWAYS_INLINE Words reduce_log(const double *x, Words *high, Words *low) {
    Words exponent, z = split_exponent(load(x), &exponent);
    look_up(kernel_tables.logarithms, x, TO_LOG_TABLE, 44, 8, high, low);
    Words inverse = shift_left(*low, 43);
    *high = multiply_add(exponent, real(LN2_HIGH), *high);
    *low = multiply_add(exponent, real(LN2_LOW), leading_part(*low, 32));
#ifdef HAS_FMA
    Words r = fused(z, inverse, real(-1));
#else
    Words top = leading_part(z, 32);
    Words r = plus(minus(times(top, inverse), real(1)), times(minus(z, top), inverse));
#endif
    return pick(below(absolute(exponent), real(1000)), r, UNSURE);
}

/* The logarithm as a large part, returned, and a small one of about r^2 / 2. That is rounded
   four times: an error under 2^-68, and under 0.007 ULP. */
ALWAYS_INLINE Words finish_log(Words r, Words high, Words low, Words *small) {
    Words large = plus(high, r), square = times(r, r);
    Words series = multiply_add(square, multiply_add(r, real(-1. / 8), real(1. / 7)),
                                multiply_add(r, real(-1. / 6), real(1. / 5)));
    series = multiply_add(square, series, multiply_add(r, real(-1. / 4), real(1. / 3)));
    low = plus(plus(minus(high, large), r), low);
    *small = multiply_add(square, multiply_add(r, series, real(-0.5)), low);
    return large;
}

/* For formulas that only decide a comparison or a count: within 0.51 ULP. */
ALWAYS_INLINE Words near_log(Words x) {
    double xs[WIDTH];
    store(xs, x);
    Words high, low, small, r = reduce_log(xs, &high, &low);
    Words large = finish_log(r, high, low, &small);
    return plus(large, small);
}

/* Added to the logarithm of 1 - p as it is rounded, this gives log(1 - p) within 2 ULP. */
ALWAYS_INLINE Words rounding_of_complement(Words p) {
    Words q = minus(real(1), p);
    return over(minus(minus(real(1), q), p), q);
}

/* Within 1e-9, without a table: the series of 2 artanh(s), for |s| < 0.173. */
#define ROUGH_LOG_ERROR 1e-9
ALWAYS_INLINE Words rough_log(Words x) {
    Words exponent, z = split_exponent(x, &exponent);
    Words s = over(minus(z, real(1)), plus(z, real(1))), square = times(s, s);
    Words series = multiply_add(square, real(2. / 9), real(2. / 7));
    series = multiply_add(square, multiply_add(square, series, real(2. / 5)), real(2. / 3));
    series = multiply_add(square, series, real(2));
    return multiply_add(s, series, times(exponent, real(LN2_HIGH)));
}

/* Where both ends of the margin round alike, keeps that result. Returns the other lanes. */
ALWAYS_INLINE unsigned keep_certain(double *values, Words up, Words down) {
    Mask sure = equal(up, down);
    store(values, pick(sure, up, load(values)));
    return lanes_of(sure) ^ ALL_LANES;
}

/* A last pass. `lanes` is an expression in i, for the lanes that are left to the library. */
#define CERTIFY(lanes)                                                                        \
    for (size_t group = 0; group < count; group += LANES) {                                   \
        unsigned bits = 0;                                                                    \
        UNROLL(8)                                                                             \
        for (size_t i = group; i < group + LANES; i += WIDTH) bits |= (lanes) << (i - group); \
        left[group / LANES] = (uint8_t)bits;                                                  \
    }

ALWAYS_INLINE unsigned certify_exp(double *values, const double *keys, Words growth, Words margin) {
    Words error, power = power_of(keys, &error);
    Words up = plus(plus(error, margin), growth), down = plus(minus(error, margin), growth);
    return keep_certain(values, multiply_add(power, up, power), multiply_add(power, down, power));
}

ALWAYS_INLINE unsigned certify_log(double *values, Words large, Words small) {
    /* The result is within 0.2% of its large part. */
    Words binade = bit_and(times(large, real(1.002)), splat(UINT64_C(0x7ff) << 52));
    Words margin = real((0.02 + 0.007) * 0x1p-52);
    return keep_certain(values, plus(large, multiply_add(binade, margin, small)),
                        plus(large, multiply_add(binade, negated(margin), small)));
}

/* The body works on a chunk, whose count is a multiple of LANES. */
#define CERTIFIED(name)                                                                        \
    ALWAYS_INLINE void name##_chunk(double *values, size_t count, Parameter y, uint8_t *left); \
    static void certified_##name(double *values, size_t count, Parameter y, uint8_t *left) {   \
        count = (count + LANES - 1) / LANES * LANES;                                           \
        for (size_t done = 0; done < count; done += CHUNK) {                                   \
            Parameter now = {y.values + done * y.step, y.step};                                \
            size_t length = count - done < CHUNK ? count - done : CHUNK;                       \
            name##_chunk(values + done, length, now, left + done / LANES);                     \
        }                                                                                      \
    }                                                                                          \
    ALWAYS_INLINE void name##_chunk(double *values, size_t count, Parameter y, uint8_t *left)

#define in_exps_range(x, growth) pick(below(absolute(x), real(690)), growth, UNSURE)

CERTIFIED(exp) {
    (void)y;
    Column keys, growths;
    PASS {
        Words key, x = load(values + i), growth = reduce_exp(x, real(-0.0), &key);
        PUT(keys, key), PUT(growths, in_exps_range(x, growth));
    }
    CERTIFY(certify_exp(values + i, keys.at + i, GET(growths), real(EXP_MARGIN)))
}

ALWAYS_INLINE void log_passes(const double *values, size_t count, Column *large, Column *small) {
    Column reduced;
    PASS {
        Words high, low;
        PUT(reduced, reduce_log(values + i, &high, &low));
        PUT(*large, high), PUT(*small, low);
    }
    PASS {
        Words rest;
        PUT(*large, finish_log(GET(reduced), GET(*large), GET(*small), &rest));
        PUT(*small, rest);
    }
}

CERTIFIED(log) {
    (void)y;
    Column large, small;
    log_passes(values, count, &large, &small);
    CERTIFY(certify_log(values + i, GET(large), GET(small)))
}

/* Our logarithm errs by 2^-68, and its small part's product with y is rounded twice more. */
CERTIFIED(pow) {
    Column large, small, margins;
    log_passes(values, count, &large, &small);
    PASS {
        Words power = load_parameter(y, i), logarithm = GET(large);
        Words product = times(power, logarithm);
#ifdef HAS_FMA
        Words error = fused(power, logarithm, negated(product));
#else
        /* Dekker's product (1971). Only the last and smallest term is rounded. */
        Words half = leading_part(power, 26), top = leading_part(logarithm, 26);
        Words error = plus(minus(times(half, top), product), times(half, minus(logarithm, top)));
        error = plus(error, times(minus(power, half), logarithm));
#endif
        Words excess = multiply_add(absolute(product), real(0.75), absolute(power));
        PUT(margins, multiply_add(excess, real(0x1p-67), real(EXP_MARGIN)));
        PUT(large, in_exps_range(product, product));
        PUT(small, multiply_add(power, GET(small), error));
    }
    PASS {
        Words key;
        PUT(small, reduce_exp(GET(large), GET(small), &key));
        PUT(large, key);
    }
    CERTIFY(certify_exp(values + i, large.at + i, GET(small), GET(margins)))
}

/* As near_log, for a column in place; and likewise exp of a multiple of it. */
static void near_logs(Column *values, size_t count) {
    Column small;
    log_passes(values->at, count, values, &small);
    PASS PUT(*values, plus(GET(*values), GET(small)));
}

static void near_exps(Column *values, double factor, size_t count) {
    Column keys;
    PASS {
        Words key, x = lesser(times(GET(*values), real(factor)), real(690));
        PUT(*values, reduce_exp(x, real(-0.0), &key));
        PUT(keys, key);
    }
    PASS {
        Words error, power = power_of(keys.at + i, &error);
        PUT(*values, multiply_add(power, plus(GET(*values), error), power));
    }
}

FORMULA(NEAR_LOG, 1) { return near_log(in[0]); }
