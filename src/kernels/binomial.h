/* The binomial's vector formulas. binomial.pxd defines the methods, and derives the margins. */

ALWAYS_INLINE Words floor_and_clearance(Words x, Words *clearance) {
    Words whole = nearest(x);
    *clearance = lesser(*clearance, absolute(minus(x, whole)));
    return pick(below(x, whole), minus(whole, real(1)), whole);
}

/* BTPE's set-up, from n, a probability of at most 1/2, and a correction to the mode. */
static void binomial_hats(const Parameter *inputs, size_t count, BinomialHats *out) {
    for (size_t i = 0; i < count; i += WIDTH) {
        Words n = load_parameter(inputs[0], i), r = load_parameter(inputs[1], i);
        Words q = minus(real(1), r), mean = times(n, r), peak = plus(mean, r), clearance = real(1);
        Words m = plus(floor_and_clearance(peak, &clearance), load_parameter(inputs[2], i));
        Words reach = minus(times(real(2.195), square_root(times(mean, q))), times(real(4.6), q));
        Words p1 = plus(floor_and_clearance(reach, &clearance), real(0.5));
        Words left = minus(plus(m, real(0.5)), p1), right = plus(plus(m, real(0.5)), p1);
        Words c = plus(real(0.134), over(real(20.5), plus(real(15.3), m)));
        Words a = over(minus(peak, left), minus(peak, times(left, r)));
        Words lambda_left = times(a, multiply_add(a, real(0.5), real(1)));
        a = over(minus(right, peak), times(right, q));
        Words lambda_right = times(a, multiply_add(a, real(0.5), real(1)));
        Words p2 = times(p1, multiply_add(c, real(2), real(1)));
        Words p3 = plus(p2, over(c, lambda_left)), p4 = plus(p3, over(c, lambda_right));
#define KEEP(name) store(out[i / LANES].name + i % LANES, name)
        KEEP(clearance), KEEP(m), KEEP(p1), KEEP(p2), KEEP(p3), KEEP(p4);
        KEEP(c), KEEP(lambda_left), KEEP(lambda_right);
#undef KEEP
    }
}

FILTER(BINOMIAL, BinomialFilter) {
#define HAT(name) load(plan->hat->name)
    Words place = times(u, HAT(p4)), middle = plus(HAT(m), real(0.5)), low, high;
    Words past_triangle = minus(place, HAT(p1)), past_band = minus(place, HAT(p2));
    Words past_left = minus(place, HAT(p3)), margin = real(plan->envelope.margin);
    Mask in_triangle = below(past_triangle, real(0)), in_body = below(past_band, real(0));
    Mask on_left = below(past_left, real(0)), clear;

    Words across = minus(over(past_triangle, HAT(c)), HAT(p1));
    Words band_height = multiply_add(v, HAT(c), minus(real(1), over(absolute(across), HAT(p1))));
    Words lambda = pick(on_left, HAT(lambda_left), HAT(lambda_right));
    Words outward = minus(HAT(p1), over(rough_log(v), lambda));
    Words tail_height = times(times(v, lambda), pick(on_left, past_band, past_left));
    Words from_middle = pick(in_body, pick(in_triangle, minus(place, times(HAT(p1), v)), across),
                             pick(on_left, negated(outward), outward));
    Words count = floor_within(plus(middle, from_middle), margin, &clear);
    Words height = pick(in_body, band_height, tail_height);
#undef HAT
    bounds_at(&plan->envelope, count, &low, &high);
    Words to_border = lesser(absolute(past_triangle), lesser(absolute(past_band), absolute(past_left)));
    clear = both(clear, below(margin, lesser(to_border, times(v, real(0x1p52)))));
    *accepted = both(clear, either(in_triangle, below(plus(height, margin), low)));
    *rejected = both(clear, but_not(below(plus(high, margin), height), in_triangle));
    return result_of(&plan->envelope, count);
}

/* Inverts a word for each n and p, all lanes in step. A count that is in doubt is -1. */
static void binomial_inversions(const uint64_t *words, const double *ns, const double *ps,
                                size_t count, int64_t *out) {
    enum { PARTS = WIDTH == LANES ? 1 : 2 }; /* two chains hide each other's latency */
    for (size_t i = 0; i < count; i += PARTS * WIDTH) {
        Words odds[PARTS], top[PARTS], term[PARTS], gap[PARTS], reach[PARTS];
        Words passed[PARTS], neared[PARTS];
#define EACH_PART UNROLL(2) for (int k = 0; k < PARTS; k++)
        EACH_PART {
            Words n = load(ns + i + k * WIDTH), p = load(ps + i + k * WIDTH);
            Words margin = multiply_add(n, real(INVERSION_MARGIN_A_TRIAL), real(INVERSION_MARGIN));
            odds[k] = over(p, minus(p, real(1)));
            top[k] = times(odds[k], minus(real(-1), n));
            term[k] = near_exp(times(n, near_log_complement(p)));
            gap[k] = plus(unit_double(load(words + i + k * WIDTH)), margin);
            reach[k] = plus(margin, margin);
            passed[k] = neared[k] = splat(0);
        }
        unsigned going = 1;
        for (int step = 0; going && step < MOST_INVERSION_STEPS; step += 4) {
            UNROLL(4)
            for (int next = step + 1; next <= step + 4; next++) {
                Words reciprocal = real(kernel_tables.reciprocals[next]);
                EACH_PART {
                    gap[k] = minus(gap[k], term[k]);
                    passed[k] = count_if(below(reach[k], gap[k]), passed[k]);
                    neared[k] = count_if(below(real(0), gap[k]), neared[k]);
                    term[k] = times(term[k], multiply_add(top[k], reciprocal, odds[k]));
                }
            }
            going = 0;
            EACH_PART going |= lanes_of(below(real(0), gap[k]));
        }
        EACH_PART {
            Words doubt = subtract(splat(0), shift_right(subtract(passed[k], neared[k]), 63));
            store(out + i + k * WIDTH, bit_or(passed[k], doubt));
        }
#undef EACH_PART
    }
}
