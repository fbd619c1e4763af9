/* The binomial's vector formulas. binomial.pxd defines the methods, and derives the margins. */

#define FIELD(name) (offsetof(BinomialHat, name) / sizeof(double[LANES]) * stride)
#define HAT(name) load(hat + FIELD(name))

ALWAYS_INLINE Words round_down(Words x) {
    Words whole = nearest(x);
    return pick(below(x, whole), minus(whole, real(1)), whole);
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
        Words a = over(minus(peak, left), minus(peak, times(left, r)));
        Words lambda_left = times(a, multiply_add(a, real(0.5), real(1)));
        a = over(minus(right, peak), times(right, minus(real(1), r)));
        Words lambda_right = times(a, multiply_add(a, real(0.5), real(1)));
        Words p2 = times(p1, multiply_add(c, real(2), real(1)));
        Words p3 = plus(p2, over(c, lambda_left)), p4 = plus(p3, over(c, lambda_right));
        Words inverse = over(real(1), times(c, p1));
        Words over_c = times(inverse, p1), over_p1 = times(inverse, c);
        KEEP(p2), KEEP(p3), KEEP(p4), KEEP(lambda_left), KEEP(lambda_right);
        KEEP(over_c), KEEP(over_p1);
    }
#undef KEEP
}

/* Where a trial lands, measured from m + 1/2, and at what height. `place` is u times p4. */
ALWAYS_INLINE Words btpe_point(const double *hat, size_t stride, Words place, Words v, Words log_v,
                               Words *height) {
    Mask in_triangle = below(place, HAT(p1)), in_body = below(place, HAT(p2));
    Mask on_left = below(place, HAT(p3));
    Words across = minus(times(minus(place, HAT(p1)), HAT(over_c)), HAT(p1));
    Words in_band = minus(multiply_add(v, HAT(c), real(1)), times(absolute(across), HAT(over_p1)));
    Words lambda = pick(on_left, HAT(lambda_left), HAT(lambda_right));
    Words outward = minus(HAT(p1), times(log_v, over(real(1), lambda)));
    Words in_tail = times(times(v, lambda), minus(place, pick(on_left, HAT(p2), HAT(p3))));
    *height = pick(in_body, pick(in_triangle, ACCEPTED, in_band), in_tail);
    return pick(in_body, pick(in_triangle, minus(place, times(HAT(p1), v)), across),
                pick(on_left, negated(outward), outward));
}

/* The count, and the lanes where neither it nor the trial's region is in doubt. */
ALWAYS_INLINE Words btpe_count(const double *hat, size_t stride, Words place, Words position,
                               Words margin, Mask *clear) {
    Words to_border = lesser(absolute(minus(place, HAT(p1))), absolute(minus(place, HAT(p2))));
    to_border = lesser(to_border, absolute(minus(place, HAT(p3))));
    Words count = floor_within(plus(position, plus(HAT(m), real(0.5))), margin, clear);
    *clear = both(*clear, below(margin, to_border));
    return count;
}

FILTER(BINOMIAL, BinomialFilter) {
    const double *hat = (const double *)plan.hat;
    const size_t stride = LANES;
    Column positions;
    PASS PUT(positions, rough_log(GET(*v))), PUT(*u, times(GET(*u), HAT(p4)));
    PASS {
        Words height, unit = GET(*v);
        PUT(positions, btpe_point(hat, stride, GET(*u), unit, GET(positions), &height));
        PUT(*v, pick(below(real(0), unit), height, UNSURE));
    }
    PASS {
        Mask clear;
        PUT(*u, btpe_count(hat, stride, GET(*u), GET(positions), real(plan.envelope.margin), &clear));
        PUT(*v, pick(clear, GET(*v), UNSURE));
    }
}

/* `near_log_probability` of btpe.pxd. */
ALWAYS_INLINE Words near_log_probability(const double *hat, size_t stride, Words d) {
    Words scaled = times(d, HAT(over_variance));
    Words inner = multiply_add(times(HAT(skew), real(1. / 6)), scaled, real(-0.5));
    return times(scaled, multiply_add(d, inner, times(HAT(skew), real(-0.5))));
}

/* Tries WIDTH values. One that takes a single word keeps it, to be inverted later. Returns the
   lanes that are surely accepted. */
ALWAYS_INLINE unsigned try_binomials(const uint64_t *words, size_t skipped, const BinomialWalk *walk,
                                     size_t i, double *out, unsigned *rejected) {
    const double *hat = walk->hats + i;
    const size_t stride = HAT_COLUMN;
    const void *pairs[WIDTH];
    Words word, v, height, n = load(walk->ns + i), takes = load(walk->takes + i);
    UNROLL(8)
    for (size_t lane = 0; lane < WIDTH; lane++) pairs[lane] = words + (walk->offsets[i + lane] - skipped);
    load_pairs(pairs, &word, &v);
    Words u = unit_double(word), place = times(u, HAT(p4));
    v = unit_double(v);
    /* position_margin, and the rough logarithm's error over a lambda above 1 / (2 p1). */
    Words margin = multiply_add(HAT(m), real(0x1p-45), times(HAT(p1), real(2 * ROUGH_LOG_ERROR)));
    Mask clear;
    Words position = btpe_point(hat, stride, place, v, rough_log(v), &height);
    Words count = btpe_count(hat, stride, place, position, margin, &clear);
    Mask tried = equal(takes, real(2));
    store(out + i, pick(tried, to_integer(count), word));

    /* As in next_btpe. */
    Words d = minus(count, HAT(mean)), size = absolute(d), scaled = times(size, HAT(over_variance));
    Words peak = near_log_probability(hat, stride, minus(HAT(m), HAT(mean)));
    Words gap = minus(near_log_probability(hat, stride, d), plus(peak, rough_log(height)));
    Words error = multiply_add(n, real(1e-13), real(3e-4));
    error = multiply_add(HAT(over_variance), pick(below(size, real(19)), real(0.07), real(0.47)), error);
    error = multiply_add(times(scaled, scaled), multiply_add(times(size, scaled), real(0.125), real(0.6)), error);
    Mask judged = both(below(scaled, real(0.5)), below(times(margin, real(1e4)), height));
    Mask under = either(below(height, real(-1)), both(judged, below(error, gap)));
    clear = both(both(clear, tried), both(equal(HAT(doubt), real(0)), below(real(0), v)));
    *rejected = lanes_of(both(clear, both(judged, below(gap, negated(error)))));

    Words reach = multiply_add(n, real(-2 * INVERSION_MARGIN_A_TRIAL), real(1 - INVERSION_TAIL));
    Mask kept = either(equal(takes, real(0)), both(equal(takes, real(1)), below(u, reach)));
    return lanes_of(either(kept, both(clear, under)));
}

static Progress BINOMIAL_WALK_trials(const uint64_t *words, size_t available, const void *settings,
                                     size_t first, double *out) {
    const BinomialWalk walk = *(const BinomialWalk *)settings;
    size_t taken = 0, i = first;
    while (i < walk.count) {
        unsigned accepted = 0, rejected = 0, lanes;
        size_t skipped = walk.offsets[i], left = walk.count - i, room = (available - taken) / 2;
        EACH_PART {
            size_t at = i + (size_t)part * WIDTH;
            accepted |= try_binomials(words + taken, skipped, &walk, at, out, &lanes) << part * WIDTH;
            rejected |= lanes << part * WIDTH;
        }
        left = left < room ? left : room;
        unsigned in_reach = left < LANES ? (1u << left) - 1 : ~0u;
        size_t made = (size_t)trailing_zeros(~(uint64_t)(accepted & in_reach));
        size_t again = (rejected & in_reach) >> made & 1;
        i += made, taken += walk.offsets[i] - skipped + 2 * again;
        if (!again & (made < PARTS * WIDTH) & ((made < left) | !made)) break;
    }
    return (Progress){taken, i - first};
}

#undef HAT
#undef FIELD

/* Inverts a word for each n and p, all lanes in step. A count that is in doubt is -1. */
static void binomial_inversions(const uint64_t *words, const double *ns, const double *ps,
                                size_t count, int64_t *out) {
    for (size_t i = 0; i < count; i += PARTS * WIDTH) {
        Words odds[PARTS], top[PARTS], term[PARTS], gap[PARTS], reach[PARTS];
        Words passed[PARTS], neared[PARTS];
        EACH_PART {
            Words n = load(ns + i + part * WIDTH), p = load(ps + i + part * WIDTH);
            Words margin = multiply_add(n, real(INVERSION_MARGIN_A_TRIAL), real(INVERSION_MARGIN));
            odds[part] = over(p, minus(p, real(1)));
            top[part] = times(odds[part], minus(real(-1), n));
            term[part] = near_exp(times(n, near_log_complement(p)));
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
