/* The binomial's vector formulas. binomial.pxd defines the methods, and derives the margins. */

#define FIELD(name) (offsetof(BinomialHat, name) / sizeof(double[LANES]) * stride)
#define HAT(name) load(hat + FIELD(name))

ALWAYS_INLINE Words round_down(Words x) {
    Words whole = nearest(x);
    return pick(below(x, whole), minus(whole, real(1)), whole);
}

#define position_margin(m) times(plus(m, real(100)), real(0x1p-45))
#define MOST_TRIALS 0x1p42 /* past which the margins are too wide to be of use */

FORMULA(COUNT_AS_REAL, 1) {
    Words high = times(to_double(shift_right(in[0], 32), 32), POWER_OF_TWO(32));
    return plus(high, to_double(low_bits(in[0], 32), 32));
}

FORMULA(LESSER_SHARE, 1) { return lesser(in[0], minus(real(1), in[0])); }

/* `method_for` and `as_drawn` of binomial.pxd. */
FORMULA(BINOMIAL_METHOD, 3) {
    Words n = in[0], p = in[1], share = in[2];
    Words method = pick(below(real(0), lesser(n, p)), real(1), real(0));
    method = pick(below(real(30), times(n, share)), real(2), method);
    return pick(below(real(MOST_TRIALS), n), real(3), method);
}

FORMULA(AS_DRAWN, 4) {
    Words n = in[1], p = in[2], method = in[3];
    Words count = pick(below(real(0), method), in[0], splat(0));
    return pick(below(real(0.5), p), subtract(n, count), count);
}

/* With a = reach / span, lambda is a (1 + a / 2). Returns c / lambda, without waiting for it. */
ALWAYS_INLINE Words tail_area(Words reach, Words span, Words c, Words *lambda) {
    Words top = times(reach, multiply_add(reach, real(0.5), span)), bottom = times(span, span);
    *lambda = over(top, bottom);
    return over(times(c, bottom), top);
}

/* BTPE's set-up, from n, a probability of at most 1/2, and a correction to the mode. */
static void binomial_hats(const Parameter *inputs, size_t count, double *out, size_t stride) {
#define KEEP(name) store(hat + FIELD(name), name)
    PASS {
        double *hat = out + i;
        Mask clear;
        Words n = load_parameter(inputs[0], i), r = load_parameter(inputs[1], i);
        Words q = minus(real(1), r), mean = times(n, r), variance = times(mean, q);
        Words m = round_down(plus(mean, r)), skew = minus(q, r);
        Words doubt = pick(equal(m, round_down(fused(n, r, r))), real(0), real(1));
        Words reach = minus(times(real(2.195), square_root(variance)), times(real(4.6), q));
        Words p1 = floor_within(reach, multiply_add(reach, real(0x1p-48), real(0x1p-44)), &clear);
        m = plus(m, load_parameter(inputs[2], i)), p1 = plus(p1, real(0.5));
        doubt = pick(clear, doubt, real(2));
        Words c = plus(real(0.134), over(real(20.5), plus(real(15.3), m)));
        Words over_variance = over(real(1), variance);
        KEEP(doubt), KEEP(m), KEEP(p1), KEEP(c), KEEP(mean), KEEP(skew), KEEP(over_variance);
    }
    PASS {
        double *hat = out + i;
        Words r = load_parameter(inputs[1], i), peak = plus(HAT(mean), r), c = HAT(c), p1 = HAT(p1);
        Words middle = plus(HAT(m), real(0.5)), left = minus(middle, p1), right = plus(middle, p1);
        Words lambda_left, lambda_right, p2 = times(p1, multiply_add(c, real(2), real(1)));
        Words span = minus(peak, times(left, r));
        Words p3 = plus(p2, tail_area(minus(peak, left), span, c, &lambda_left));
        span = times(right, minus(real(1), r));
        Words p4 = plus(p3, tail_area(minus(right, peak), span, c, &lambda_right));
        Words inverse = over(real(1), times(c, p1));
        Words over_c = times(inverse, p1), over_p1 = times(inverse, c);
        KEEP(p2), KEEP(p3), KEEP(p4), KEEP(lambda_left), KEEP(lambda_right);
        KEEP(over_c), KEEP(over_p1);
    }
    if (stride == LANES) return;
    PASS {
        double *hat = out + i;
        Words n = load_parameter(inputs[0], i);
        Words triangle = over(minus(HAT(p1), position_margin(HAT(m))), HAT(p4));
        Words reach =
            minus(real(1 - INVERSION_TAIL), times(n, real(2 * INVERSION_MARGIN_A_TRIAL)));
        triangle = pick(equal(HAT(doubt), real(0)), triangle, real(-1));
        Words sure_below = pick(below(real(30), HAT(mean)), triangle, reach);
        sure_below = pick(below(real(MOST_TRIALS), n), real(-1), sure_below);
        KEEP(sure_below);
    }
#undef KEEP
}

FILTER(BINOMIAL, BinomialFilter) {
    const double *hat = (const double *)plan.hat;
    const size_t stride = LANES;
    Column positions; /* from m + 1/2 */
    PASS PUT(positions, rough_log(GET(*v))), PUT(*u, times(GET(*u), HAT(p4)));
    PASS {
        Words place = GET(*u), unit = GET(*v), p1 = HAT(p1);
        Mask in_triangle = below(place, p1), in_body = below(place, HAT(p2));
        Mask on_left = below(place, HAT(p3));
        Words across = minus(times(minus(place, p1), HAT(over_c)), p1);
        Words in_band = multiply_add(unit, HAT(c), real(1));
        in_band = minus(in_band, times(absolute(across), HAT(over_p1)));
        Words lambda = pick(on_left, HAT(lambda_left), HAT(lambda_right));
        Words outward = minus(p1, over(GET(positions), lambda));
        Words in_tail = times(times(unit, lambda), minus(place, pick(on_left, HAT(p2), HAT(p3))));
        PUT(positions, pick(in_body, pick(in_triangle, minus(place, times(p1, unit)), across),
                            pick(on_left, negated(outward), outward)));
        Words height = pick(in_body, pick(in_triangle, ACCEPTED, in_band), in_tail);
        PUT(*v, pick(below(real(0), unit), height, UNSURE));
    }
    PASS {
        Mask clear;
        Words place = GET(*u), margin = real(plan.envelope.margin);
        Words to_border = lesser(absolute(minus(place, HAT(p1))), absolute(minus(place, HAT(p2))));
        to_border = lesser(to_border, absolute(minus(place, HAT(p3))));
        PUT(*u, floor_within(plus(GET(positions), plus(HAT(m), real(0.5))), margin, &clear));
        PUT(*v, pick(both(clear, below(margin, to_border)), GET(*v), UNSURE));
    }
}

/* Tries the next LANES values, whose words lie at the offsets if none is rejected. Returns how
   many of the first need no test. Of those, one that is not BTPE's keeps its word. */
static size_t binomial_triangles(const uint64_t *words, const uint32_t *offsets, const double *hats,
                                 int64_t *out) {
    const size_t stride = HAT_COLUMN;
    unsigned sure = 0, unclear = 0;
    UNROLL(8)
    for (size_t i = 0; i < LANES; i += WIDTH) {
        const double *hat = hats + i;
        const void *pairs[WIDTH];
        Words word, v;
        Mask clear, tried = below(real(30), HAT(mean));
        UNROLL(8)
        for (size_t lane = 0; lane < WIDTH; lane++)
            pairs[lane] = words + (offsets[i + lane] - offsets[0]);
        load_pairs(pairs, &word, &v);
        Words u = unit_double(word);
        sure |= lanes_of(below(u, HAT(sure_below))) << i;
        Words x = multiply_add(u, HAT(p4), minus(HAT(m), times(HAT(p1), unit_double(v))));
        Words count = floor_within(plus(x, real(0.5)), position_margin(HAT(m)), &clear);
        unclear |= lanes_of(but_not(tried, clear)) << i;
        store(out + i, pick(tried, to_integer(count), word));
    }
    if (unclear & sure) return 0; /* a branch, so that the result need not wait for the counts */
    return (size_t)trailing_zeros(~(uint64_t)sure);
}

#undef HAT
#undef FIELD

/* Inverts a word for each of up to CHUNK pairs n and p, all lanes in step.
   A count that is in doubt is -1. */
static void binomial_inversions(const uint64_t *words, const double *ns, const double *ps,
                                size_t count, int64_t *out) {
    Column firsts; /* within 150 ULP */
    count = (count + LANES - 1) / LANES * LANES;
    PASS PUT(firsts, minus(real(1), load(ps + i)));
    near_logs(&firsts, count);
    PASS PUT(firsts, times(load(ns + i), plus(GET(firsts), rounding_of_complement(load(ps + i)))));
    near_exps(&firsts, 1, count);
    for (size_t i = 0; i < count; i += PARTS * WIDTH) {
        Words odds[PARTS], top[PARTS], term[PARTS], gap[PARTS], reach[PARTS];
        Words passed[PARTS], neared[PARTS];
        EACH_PART {
            Words n = load(ns + i + part * WIDTH), p = load(ps + i + part * WIDTH);
            Words margin = multiply_add(n, real(INVERSION_MARGIN_A_TRIAL), real(INVERSION_MARGIN));
            odds[part] = over(p, minus(p, real(1)));
            top[part] = times(odds[part], minus(real(-1), n));
            term[part] = load(firsts.at + i + part * WIDTH);
            gap[part] = plus(unit_double(load(words + i + part * WIDTH)), margin);
            reach[part] = plus(margin, margin);
            passed[part] = neared[part] = splat(0);
        }
        unsigned going = 1;
        for (int step = 0; going && step < MOST_INVERSION_STEPS; step += 4) {
            UNROLL(4)
            for (int next = step + 1; next <= step + 4; next++) {
                Words reciprocal = real(kernel_tables.reciprocals[next]);
                EACH_PART {
                    gap[part] = minus(gap[part], term[part]);
                    passed[part] = count_if(below(reach[part], gap[part]), passed[part]);
                    neared[part] = count_if(below(real(0), gap[part]), neared[part]);
                    term[part] = times(term[part], multiply_add(top[part], reciprocal, odds[part]));
                }
            }
            going = 0;
            EACH_PART going |= lanes_of(below(real(0), gap[part]));
        }
        EACH_PART {
            Words doubt = subtract(splat(0), shift_right(subtract(passed[part], neared[part]), 63));
            store(out + i + part * WIDTH, bit_or(passed[part], doubt));
        }
    }
}
