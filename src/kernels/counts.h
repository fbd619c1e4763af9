/* The vector formulas of the counts, but for the binomial. Their samplers define them, and derive
   the margins. */

/* What the walk of patterns.pxd reads: a value, and how many words it takes. */
#define with_words(value, words) bit_or(shift_left(value, 8), words)

/* For every start, how many further uniform values keep the product above the limit. Each product
   is made in NumPy's order, so it is NumPy's. A count of `longest` or more is left open. */
static void poisson_products(const double *units, size_t count, double limit, int longest,
                             uint64_t *out) {
    for (size_t i = 0; i < count; i += 4 * WIDTH) {
        Words products[4], counts[4];
        UNROLL(4)
        for (int k = 0; k < 4; k++) products[k] = real(1), counts[k] = splat(0);
        for (int step = 0; step < longest; step++) {
            UNROLL(4)
            for (int k = 0; k < 4; k++) {
                products[k] = times(products[k], load(units + i + k * WIDTH + step));
                counts[k] = count_if(below(real(limit), products[k]), counts[k]);
            }
        }
        UNROLL(4)
        for (int k = 0; k < 4; k++) {
            Words found = with_words(counts[k], add(counts[k], splat(1)));
            store(out + i + k * WIDTH, pick(below(real(limit), products[k]), splat(0), found));
        }
    }
}

FILTER(POISSON, PoissonFilter) {
    Words centred = minus(u, real(0.5)), edge = minus(real(0.5), absolute(centred)), low, high;
    Words inverse = over(real(1), edge), steepness = times(real(plan->a), inverse);
    Words spread = multiply_add(real(2), steepness, real(plan->b));
    Mask clear;
    Words x = multiply_add(spread, centred, real(plan->mean + 0.43));
    Words count = floor_within(x, real(plan->envelope.margin), &clear);
    bounds_at(&plan->envelope, count, &low, &high);
    Words slope = multiply_add(steepness, inverse, real(plan->b));
    Words height = times(v, real(plan->inverse_alpha));
    Mask outside = below(edge, real(0.07));
    Mask squeezed = but_not(below(v, real(plan->v_r - 1e-14)), outside);
    Mask maybe_squeezed = but_not(below(v, real(plan->v_r + 1e-14)), outside);
    Mask dropped = below(edge, lesser(v, real(0.013)));
    Mask under = but_not(below(height, times(low, slope)), dropped);
    Mask above = but_not(below(times(high, slope), height), maybe_squeezed);
    *accepted = both(clear, either(squeezed, under));
    *rejected = either(dropped, both(clear, above));
    return to_integer(count);
}

FILTER(HYPERGEOMETRIC, HypergeometricFilter) {
    Mask clear;
    Words x = multiply_add(real(plan->h), over(minus(v, real(0.5)), u), real(plan->a)), low, high;
    Words count = floor_within(x, real(plan->envelope.margin), &clear), height = times(u, u);
    bounds_at(&plan->envelope, count, &low, &high);
    *accepted = both(clear, below(height, low));
    *rejected = both(clear, below(high, height));
    return result_of(&plan->envelope, count);
}

/* Below 2^30 the candidate's logarithm errs by under 1e-14, and a last bit of u moves it by
   2^-52 / (a - 1). The second power errs by 2 ULP for each unit of its logarithm, and by 2 more. */
FILTER(ZIPF, ZipfFilter) {
    Words unit = multiply_add(u, real(plan->least_u), minus(real(1), u));
    Words logarithm = times(near_log(unit), real(-1 / plan->a_less_one));
    Words x = near_exp(lesser(logarithm, real(30)));
    Mask clear;
    Words count = floor_within(x, times(x, real(1e-13 + 0x1p-51 / plan->a_less_one)), &clear);
    Words growth = plus(real(1), over(real(1), count));
    Words t = near_exp(times(near_log(growth), real(plan->a_less_one)));
    Words height = times(times(times(v, count), minus(t, real(1))), real(1 / (plan->b - 1)));
    Words gap = multiply_add(t, real(-1 / plan->b), height);
    Words margin = times(times(count, t), real((4e-15 + 1e-15 * plan->a_less_one) / (plan->b - 1)));
    clear = both(clear, below(logarithm, real(25)));
    *accepted = both(clear, below(gap, negated(margin)));
    *rejected = both(clear, below(margin, gap));
    return to_integer(count);
}

FORMULA(GEOMETRIC_RATE, 1) { return negated(near_log_complement(in[0])); }

/* With the library's rate, this is NumPy's own quotient. */
FORMULA(GEOMETRIC_INVERSE, 2) {
    Words x = over(in[0], in[1]), whole = nearest(x);
    return count_if(below(whole, x), to_integer(whole));
}

/* Either method takes one word. A search's sums err by under 1e-14, which is under 1e-7 of a step
   while the uniform value is below 1 - 1e-6. */
RUN(GEOMETRIC, 1, 2) {
    unsigned missed = 0;
    Words p = in[0], rate = in[1], draw = load(words), tail = minus(real(1), unit_double(draw));
    Mask inverts = below(p, real(1. / 3.)), clear;
    Words exponential = candidate(0, words, 8, draw, &missed);
    Words x = over(pick(inverts, exponential, negated(rough_log(tail))), rate);
    Words count = floor_within(x, multiply_add(x, real(1e-14), real(1e-7)), &clear);
    store(out, add(to_integer(count), splat(1)));
    clear = both(clear, either(inverts, below(real(1e-6), tail)));
    return lanes_of(clear) & ~(missed & lanes_of(inverts));
}

/* The count is 1 + floor(log v / log q), which is 1 from q up and 2 from q^2 up. Our q errs by
   under 2^-51, since |r u| exp(r u) < 1. */
FORMULA(LOGSERIES, 4) {
    Words v = in[0], u = in[1], p = in[2], r = in[3];
    Words q = minus(real(1), near_exp(times(r, u))), inverse = over(real(-1), near_log(q));
    Words x = times(negated(rough_log(v)), inverse);
    Mask clear;
    Words relative = multiply_add(x, real(1e-8), real(2 * ROUGH_LOG_ERROR));
    Words count = floor_within(x, multiply_add(relative, inverse, times(x, real(1e-14))), &clear);
    clear = both(clear, both(below(real(0), v), below(real(1e-7), q)));
    Words found = with_words(add(to_integer(count), splat(1)), splat(2));
    return pick(below(v, p), pick(clear, found, splat(0)), with_words(splat(1), splat(1)));
}
