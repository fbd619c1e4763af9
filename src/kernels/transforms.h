/* Plain arithmetic, and the distributions that are a function of one draw. */

FORMULA(PRODUCT, 2) { return times(in[0], in[1]); }

FORMULA(QUOTIENT, 2) { return over(in[0], in[1]); }

FORMULA(ROOT, 1) { return square_root(in[0]); }

FORMULA(SCALED_AND_SHIFTED, 3) {
    Words value = in[0], shift = in[1], scale = in[2];
    return as_numpy_adds(scale, value, shift);
}

FORMULA(UNIFORM, 3) {
    Words unit = in[0], low = in[1], high = in[2];
    return as_numpy_adds(minus(high, low), unit, low);
}

FORMULA(TRIANGULAR, 4) {
    Words unit = in[0], left = in[1], mode = in[2], right = in[3];
    Words base = minus(right, left), left_base = minus(mode, left);
    Mask falling = below(over(left_base, base), unit);
    Words from_right = times(minus(real(1), unit), times(minus(right, mode), base));
    Words distance = square_root(pick(falling, from_right, times(unit, times(left_base, base))));
    return pick(falling, minus(right, distance), plus(left, distance));
}

FORMULA(RAYLEIGH, 2) {
    Words exponential = in[0], scale = in[1];
    return times(scale, square_root(plus(exponential, exponential)));
}

/* What goes into Laplace's logarithm, and what is made of it. */
FORMULA(LAPLACE_INSIDE, 1) {
    Words twice = plus(in[0], in[0]);
    return pick(below(twice, real(1)), twice, minus(minus(real(2), in[0]), in[0]));
}

FORMULA(LAPLACE_OUTSIDE, 4) {
    Words logarithm = in[0], unit = in[1], loc = in[2], scale = in[3];
    return as_numpy_adds(scale, pick(below(unit, real(0.5)), logarithm, negated(logarithm)), loc);
}

FORMULA(ODDS, 1) { return over(in[0], minus(real(1), in[0])); }
