/* The gamma distribution, and the others that take a known number of words when nothing misses.
   gamma.pxd and its neighbours define them. */

/* Marsaglia and Tsang's d, for a shape of (x + offset) * factor. It is NaN, which ends a run, for
   a shape of 1 or less. */
FORMULA(GAMMA_D, 3) {
    Words shape = times(plus(in[0], in[1]), in[2]);
    return pick(below(real(1), shape), minus(shape, real(1. / 3.)), real(NAN));
}

FORMULA(GAMMA_C, 1) { return over(real(1), square_root(times(real(9), in[0]))); }

/* As in gamma.pxd. */
ALWAYS_INLINE unsigned surely_accepted(Words d, Words root, Words unit) {
    Words t = minus(root, real(1)), square = times(t, t);
    Words room = minus(multiply_add(d, real(-1e-14), real(1 - 1e-12)), unit);
    Words bound = times(times(times(real(0.75), d), square), square);
    return lanes_of(both(below(bound, room), below(bound, times(room, root))));
}

/* Takes d and c from `in`. */
ALWAYS_INLINE Words gamma_lanes(const uint64_t *words, int stride, const Words *in,
                                unsigned *unsure, FUSES) {
    Words d = in[0], c = in[1], unit, normal = normal_and_unit(words, stride, &unit, unsure);
    Words root = as_numpy_adds(c, normal, real(1));
    *unsure |= ~surely_accepted(d, root, unit);
    return times(d, times(times(root, root), root));
}

ALWAYS_INLINE Words chisquare_lanes(const uint64_t *words, int stride, const Words *in,
                                    unsigned *unsure, FUSES) {
    Words half = gamma_lanes(words, stride, in, unsure, fuses);
    return plus(half, half);
}

/* Takes three words, and d, c and the root of the noncentrality. A root of 0 takes fewer. */
ALWAYS_INLINE Words noncentral_lanes(const uint64_t *words, int stride, const Words *in,
                                     unsigned *unsure, FUSES) {
    Words unused, central = chisquare_lanes(words, stride, in, unsure, fuses);
    Words moved = plus(normal_and_unit(words + 2, stride, &unused, unsure), in[2]);
    *unsure |= ~lanes_of(below(real(0), in[2]));
    return as_numpy_adds(moved, moved, central);
}

RUN(GAMMA, 2, 3) {
    unsigned unsure = 0;
    Words scale = in[2];
    store(out, times(scale, gamma_lanes(words, 2, in, &unsure, fuses)));
    return ~unsure;
}

/* One operation on floats, done in doubles and then rounded, gives the float result. A word is two
   32-bit draws. The values are stored as doubles. Fused floats would be rounded twice here. */
RUN(GAMMA_32, 1, 3) {
    unsigned missed = 0;
    Words d = in[0], c = in[1], margin = in[2], word = load(words);
    const int kind = ZIGGURAT_NORMAL | ZIGGURAT_SINGLE;
    Words normal = round_to_float(candidate(kind, words, 8, low_bits(word, 32), &missed));
    Words root = round_to_float(plus(round_to_float(times(c, normal)), real(1)));
    Words unit = times(to_double(shift_right(word, 40), 24), POWER_OF_TWO(-24));
    store(out, times(d, round_to_float(times(round_to_float(times(root, root)), root))));
    unit = multiply_add(margin, multiply_add(normal, normal, real(1)), unit);
    return fuses ? 0 : ~missed & surely_accepted(d, root, unit);
}

RUN(BETA, 4, 4) {
    unsigned unsure = 0;
    Words first = gamma_lanes(words, 4, in, &unsure, fuses);
    store(out, over(first, plus(first, gamma_lanes(words + 2, 4, in + 2, &unsure, fuses))));
    return ~unsure;
}

RUN(F_RATIO, 4, 6) {
    unsigned unsure = 0;
    Words dfnum = in[4], dfden = in[5];
    Words top = times(chisquare_lanes(words, 4, in, &unsure, fuses), dfden);
    store(out, over(top, times(chisquare_lanes(words + 2, 4, in + 2, &unsure, fuses), dfnum)));
    return ~unsure;
}

RUN(STUDENT_T, 3, 3) {
    unsigned unsure = 0;
    Words unused, top = times(in[2], normal_and_unit(words, 3, &unused, &unsure));
    store(out, over(top, square_root(gamma_lanes(words + 1, 3, in, &unsure, fuses))));
    return ~unsure;
}

RUN(NONCENTRAL_CHISQUARE, 3, 3) {
    unsigned unsure = 0;
    store(out, noncentral_lanes(words, 3, in, &unsure, fuses));
    return ~unsure;
}

RUN(NONCENTRAL_F, 5, 7) {
    unsigned unsure = 0;
    Words dfnum = in[5], dfden = in[6];
    Words top = times(noncentral_lanes(words, 5, in, &unsure, fuses), dfden);
    store(out, over(top, times(chisquare_lanes(words + 3, 5, in + 3, &unsure, fuses), dfnum)));
    return ~unsure;
}

RUN(WALD, 2, 2) {
    unsigned unsure = 0;
    Words mean = in[0], scale = in[1], unit, normal = normal_and_unit(words, 2, &unit, &unsure);
    Words y = times(times(mean, normal), normal), four_scales = times(real(4), scale), x;
    if (kernel_tables.wald_cancels) {
        Words root = square_root(as_numpy_adds(four_scales, y, times(y, y)));
        x = as_numpy_adds(over(mean, plus(scale, scale)), minus(y, root), mean);
    } else {
        Words d = plus(real(1), square_root(plus(real(1), over(four_scales, y))));
        x = times(mean, minus(real(1), over(real(2), d)));
    }
    Words total = plus(mean, x), gap = minus(times(unit, total), mean);
    store(out, pick(below(gap, real(0)), x, over(times(mean, mean), x)));
    Mask clear = below(multiply_add(total, real(1e-14), real(1e-300)), absolute(gap));
    return ~unsure & lanes_of(both(clear, below(real(0), total)));
}

/* For a shape below 1. A trial's uniform value, and in the next column its exponential one. */
RUN(SMALL_GAMMA_DRAWS, 2, 0) {
    (void)in;
    unsigned missed = 0;
    Words first, second;
    load_spaced(words, 2, &first, &second);
    store(out, unit_double(first));
    store(out + COLUMN, candidate(0, words + 1, 16, second, &missed));
    return ~missed;
}

/* What goes into the tail's logarithm; 1 for a trial that is not in the tail. */
FORMULA(SMALL_GAMMA_TAIL, 2) {
    Words unit = in[0], shape = in[1];
    return pick(below(minus(real(1), shape), unit), over(minus(real(1), unit), shape), real(1));
}

FORMULA(SMALL_GAMMA_BASE, 3) {
    Words unit = in[0], shape = in[1], logarithm = in[2], body = minus(real(1), shape);
    return pick(below(body, unit), as_numpy_adds(shape, negated(logarithm), body), unit);
}
