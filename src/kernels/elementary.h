/* exp, log and pow, with the C library's own bits.

   Each result is worked out as a double and a remainder, to a few thousandths of a ULP. Where it
   lies farther from a rounding boundary than the library's error exceeds half a ULP, the library
   must return that double. The few other lanes are left to the library.

   glibc takes these three from Arm's optimized-routines, whose source gives their worst errors:
   0.511 ULP for exp, 0.52 for log, and 0.511 + 1.5 * 2^-15 |y log x| for pow. */

#define LN2_HIGH 0x1.62e42fefa38p-1 /* a multiple of 2^-42 */
#define LN2_LOW 0x1.ef35793c7673p-45

/* exp(x + x_low), for |x| < 690. It errs by under 0.006 ULP: five roundings of a number below
   2^-9.5, of 2^-63 each, and the table's error times that number. */
ALWAYS_INLINE Words exp_parts(Words x, Words x_low, Words *rest) {
    Words rounded = multiply_add(x, real(TABLE_CELLS / (LN2_HIGH + LN2_LOW)), ROUNDER);
    Words steps = minus(rounded, ROUNDER), power, error;
    look_up(kernel_tables.powers, shift_left(low_bits(rounded, 8), 4), &power, &error);
    power = add(power, shift_left(rounded, 44));
    /* The first product is exact: this part of log 2 has 32 bits. */
    Words r = multiply_add(steps, real(-0x1.62e42feep-1 / TABLE_CELLS), x);
    r = plus(r, multiply_add(steps, real(-0x1.a39ef35793c76p-33 / TABLE_CELLS), x_low));
    Words square = times(r, r);
    Words series = multiply_add(square, multiply_add(r, real(1. / 120), real(1. / 24)),
                                multiply_add(r, real(1. / 6), real(0.5)));
    Words growth = plus(r, multiply_add(square, series, error));
    Words result = multiply_add(power, growth, power);
    *rest = multiply_add(power, growth, minus(power, result));
    return result;
}

/* Splits a positive, normal x into 2^exponent times a number in [0.708, 1.416), and its cell. */
ALWAYS_INLINE Words split_exponent(Words x, Words *exponent, Words *cell_bits) {
    *cell_bits = add(x, splat((UINT64_C(1023) << 52) - LOG_TABLE_START));
    Words biased = bit_or(shift_right(*cell_bits, 52), POWER_OF_TWO(52));
    *exponent = minus(biased, real(0x1p52 + 1023));
    return add(low_bits(*cell_bits, 52), splat(LOG_TABLE_START));
}

/* The top `bits` of x's mantissa. */
#define leading_part(x, bits) bit_and(x, splat(~UINT64_C(0) << (53 - (bits))))

/* log(x), for a positive, normal x. The reduced argument r is exact and below 2^-8.2, and so is
   the sum of the large terms. What remains is about r^2 / 2, rounded four times: an error under
   2^-68, and under 0.007 ULP. */
ALWAYS_INLINE Words log_parts(Words x, Words *rest) {
    Words exponent, cell_bits, z = split_exponent(x, &exponent, &cell_bits);
    Words offsets = bit_and(shift_right(cell_bits, 44 - 5), splat((TABLE_CELLS - 1) << 5));
    Words high, low, inverse, unused;
    look_up(&kernel_tables.logarithms[0].high, offsets, &high, &low);
    look_up(&kernel_tables.logarithms[0].inverse, offsets, &inverse, &unused);
#ifdef HAS_FMA
    Words r = fused(z, inverse, real(-1));
#else
    Words top = leading_part(z, 32);
    Words r = plus(minus(times(top, inverse), real(1)), times(minus(z, top), inverse));
#endif
    Words base = multiply_add(exponent, real(LN2_HIGH), high), large = plus(base, r);
    Words small = plus(plus(minus(base, large), r), multiply_add(exponent, real(LN2_LOW), low));
    Words square = times(r, r);
    Words series = multiply_add(square, multiply_add(r, real(-1. / 8), real(1. / 7)),
                                multiply_add(r, real(-1. / 6), real(1. / 5)));
    series = multiply_add(square, series, multiply_add(r, real(-1. / 4), real(1. / 3)));
    small = multiply_add(square, multiply_add(r, series, real(-0.5)), small);
    Words result = plus(large, small);
    *rest = plus(minus(large, result), small);
    return result;
}

/* For formulas that only decide a comparison or a count. These two are within 0.51 ULP. */
ALWAYS_INLINE Words near_exp(Words x) {
    Words rest;
    return exp_parts(x, real(-0.0), &rest);
}

ALWAYS_INLINE Words near_log(Words x) {
    Words rest;
    return log_parts(x, &rest);
}

/* log(1 - p) within 2 ULP, for p in [0, 1): the second term undoes the rounding of 1 - p. */
ALWAYS_INLINE Words near_log_complement(Words p) {
    Words q = minus(real(1), p);
    return plus(near_log(q), over(minus(minus(real(1), q), p), q));
}

/* Within 1e-9, without a table: the series of 2 artanh(s), for |s| < 0.173. */
#define ROUGH_LOG_ERROR 1e-9
ALWAYS_INLINE Words rough_log(Words x) {
    Words exponent, cell_bits, z = split_exponent(x, &exponent, &cell_bits);
    Words s = over(minus(z, real(1)), plus(z, real(1))), square = times(s, s);
    Words series = multiply_add(square, real(2. / 9), real(2. / 7));
    series = multiply_add(square, multiply_add(square, series, real(2. / 5)), real(2. / 3));
    series = multiply_add(square, series, real(2));
    return multiply_add(s, series, times(exponent, real(LN2_HIGH)));
}

/* Whether result + rest is within `room` ULP of result. Below a power of two the ULP is halved. */
ALWAYS_INLINE Mask rounds_surely(Words result, Words rest, Words room) {
    Words binade = bit_and(subtract(result, splat(1)), splat(UINT64_C(0x7ff) << 52));
    return below(absolute(rest), times(binade, room));
}

#define ROOM(margin) real((0.5 - (margin)) * 0x1p-52)

ALWAYS_INLINE Mask positive_and_normal(Words x) {
    return both(below(real(0x1p-1022), x), below(x, real(0x1p1023)));
}

/* The body returns its results, and finds the lanes where they are surely the library's. */
#define CERTIFIED(name)                                                                          \
    ALWAYS_INLINE Words name##_lanes(Words x, Words y, Mask *sure);                              \
    static size_t certified_##name(double *values, size_t count, Parameter exponents,            \
                                   uint64_t *left) {                                             \
        static const uint64_t FIRST_POSITIONS[LANES] = {0, 1, 2, 3, 4, 5, 6, 7};                 \
        Words positions = load(FIRST_POSITIONS);                                                 \
        size_t listed = 0;                                                                       \
        for (size_t i = 0; i < count; i += WIDTH) {                                              \
            Mask sure;                                                                           \
            Words x = load(values + i);                                                          \
            Words result = name##_lanes(x, load_parameter(exponents, i), &sure);                 \
            store(values + i, pick(sure, result, x));                                            \
            unsigned lanes = lanes_of(sure) ^ ALL_LANES;                                         \
            store(left + listed, pack(positions, lanes));                                        \
            listed += count_lanes(lanes);                                                        \
            positions = add(positions, splat(WIDTH));                                            \
        }                                                                                        \
        while (listed && left[listed - 1] >= count) listed--;                                    \
        return listed;                                                                           \
    }                                                                                            \
    ALWAYS_INLINE Words name##_lanes(Words x, Words y, Mask *sure)

CERTIFIED(exp) {
    (void)y;
    Words rest, result = exp_parts(x, real(-0.0), &rest);
    *sure = both(below(absolute(x), real(690)), rounds_surely(result, rest, ROOM(0.011 + 0.006)));
    return result;
}

CERTIFIED(log) {
    (void)y;
    Words rest, result = log_parts(x, &rest);
    *sure = both(positive_and_normal(x), rounds_surely(result, rest, ROOM(0.02 + 0.007)));
    return result;
}

/* Our logarithm's error of 2^-68 becomes one of 2^-15 |y| ULP. */
CERTIFIED(pow) {
    Words rest, logarithm = log_parts(x, &rest), product = times(y, logarithm);
#ifdef HAS_FMA
    Words error = fused(y, logarithm, negated(product));
#else
    /* Dekker's product (1971). Only the last and smallest term is rounded. */
    Words y_top = leading_part(y, 26), top = leading_part(logarithm, 26);
    Words error = plus(minus(times(y_top, top), product), times(y_top, minus(logarithm, top)));
    error = plus(error, times(minus(y, y_top), logarithm));
#endif
    Words result = exp_parts(product, multiply_add(y, rest, error), &rest);
    Words size = absolute(product), excess = multiply_add(size, real(1.5), absolute(y));
    Words room = multiply_add(excess, real(-0x1p-15 * 0x1p-52), ROOM(0.011 + 0.006));
    Mask in_range = both(positive_and_normal(x), below(size, real(690)));
    *sure = both(in_range, rounds_surely(result, rest, room));
    return result;
}

FORMULA(NEAR_LOG, 1) { return near_log(in[0]); }
