/* Poisson's vector formulas. poisson.pxd defines the methods, and derives the margins. */

/* Large means have no use for it, and should not be left to the library. */
FORMULA(POISSON_EXPONENT, 1) { return negated(lesser(in[0], real(10))); }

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
    Column positions;
    PASS {
        Words centred = minus(GET(*u), real(0.5)), edge = minus(real(0.5), absolute(centred));
        Words spread = plus(over(real(2 * plan.a), edge), real(plan.b));
        PUT(positions, multiply_add(spread, centred, real(plan.mean + 0.43)));
        PUT(*u, edge);
    }
    PASS {
        Words edge = GET(*u), unit = GET(*v), square = times(edge, edge);
        Words height = over(times(times(unit, real(plan.inverse_alpha)), square),
                            multiply_add(square, real(plan.b), real(plan.a)));
        Words room = minus(real(plan.v_r), unit);
        Words squeezed = pick(below(real(1e-14), room), ACCEPTED, UNSURE);
        Mask near_squeeze = but_not(below(real(-1e-14), room), below(edge, real(0.07)));
        height = pick(near_squeeze, squeezed, height);
        PUT(*v, pick(below(edge, lesser(unit, real(0.013))), REJECTED, height));
    }
    PASS {
        Mask clear;
        PUT(*u, floor_within(GET(positions), real(plan.envelope.margin), &clear));
        PUT(*v, pick(clear, GET(*v), UNSURE));
    }
}

/* Tries WIDTH values, each on the next two words. Returns the lanes that are surely accepted.

   With z = count + 1, Stirling gives the log-probability as z - mean - (z - 1/2) log(z / mean)
   - log(2 pi mean) / 2 - 1 / (12 z), within 1 / (360 z^3). Near 1 the rough logarithm is all but
   exact, so its share of the error is under 1e-8 |z - mean|. */
ALWAYS_INLINE unsigned try_means(const uint64_t *words, Words mean, Words root, double *out,
                                 unsigned *rejected) {
    Words u, v;
    load_spaced(words, 2, &u, &v);
    u = minus(unit_double(u), real(0.5)), v = unit_double(v);
    Words b = multiply_add(real(2.53), root, real(0.931));
    Words a = multiply_add(real(0.02483), b, real(-0.059));
    Words edge = minus(real(0.5), absolute(u)), square = times(edge, edge);
    Words x = plus(over(times(plus(a, a), u), edge), multiply_add(b, u, plus(mean, real(0.43))));
    Words size = multiply_add(mean, real(2), absolute(x));
    Mask clear;
    Words count = floor_within(x, times(size, real(0x1p-48)), &clear), z = plus(count, real(1));
    store(out, to_integer(count));

    Words below_alpha = minus(b, real(3.4)), inverse = over(real(1), z), excess = minus(z, mean);
    Words top = multiply_add(below_alpha, real(1.1239), real(1.1328));
    top = times(times(top, times(root, real(2.5066282746310002))), times(v, square));
    Words height = rough_log(over(top, times(multiply_add(b, square, a), below_alpha)));
    Words gap = multiply_add(minus(real(0.5), z), rough_log(times(z, over(real(1), mean))),
                             minus(multiply_add(inverse, real(-1. / 12), excess), height));
    /* The last term is probability_margin, for a logarithm below 40. */
    Words margin = times(times(inverse, inverse), times(inverse, real(1. / 360)));
    margin = multiply_add(plus(absolute(excess), real(1)), real(1e-8), margin);
    margin = multiply_add(size, real(40 * 0x1p-48), margin);

    Words squeeze = multiply_add(minus(real(0.9277), v), minus(b, real(2)), real(-3.6224));
    Words slack = times(b, real(1e-14));
    Mask outside = below(edge, real(0.07)), negative = below(count, real(0));
    Mask dropped = either(below(edge, lesser(v, real(0.013))), both(clear, negative));
    Mask under = either(but_not(below(slack, squeeze), outside), below(margin, gap));
    Mask near_squeeze = but_not(below(negated(slack), squeeze), outside);
    Mask above = but_not(below(gap, negated(margin)), near_squeeze);
    clear = both(clear, below(real(0), v));
    unsigned small = lanes_of(below(mean, real(10)));
    *rejected = lanes_of(either(dropped, both(clear, above))) & ~small;
    return lanes_of(but_not(both(clear, under), dropped)) & ~small;
}

/* products[j] is that of the first j uniform values. Zeros follow. */
ALWAYS_INLINE void running_products(const uint64_t *words, size_t count, double *products) {
    double *units = products + 1, product = products[0] = 1;
    PASS store(units + i, unit_double(load(words + i)));
    for (size_t i = 0; i < count; i += 4) { /* one multiplication in four waits for the last */
        double two = units[i] * units[i + 1], three = two * units[i + 2];
        double four = three * units[i + 3];
        units[i] *= product, units[i + 1] = two * product, units[i + 2] = three * product;
        units[i + 3] = product *= four;
    }
    memset(units + count, 0, 4 * LANES * sizeof(double));
}

#define LONGEST_PRODUCT 16

/* A rejection shifts the words of all later values. So the next large means are tried together,
   on the guess that none is rejected, and the walk moves past those before the first that is.

   A small mean's count is how many running products stay above the last one times its limit. Each
   of ours and of NumPy's errs by under 2^-53 a word. */
static Progress POISSON_WALK_trials(const uint64_t *words, size_t available, const void *settings,
                                    size_t first, double *out) {
    const PoissonWalk walk = *(const PoissonWalk *)settings;
    size_t taken = 0, i = first, most = 12 * (walk.count - first);
    if (available > most) available = most;
    if (walk.limits) running_products(words, available, walk.products);
    while (i < walk.count) {
        if (walk.limits && walk.means[i] < 10) {
            const double *products = walk.products + taken;
            double limit = products[0] * walk.limits[i];
            uint64_t lanes = 0;
            UNROLL(16)
            for (int k = 0; k < LONGEST_PRODUCT; k += WIDTH)
                lanes |= (uint64_t)lanes_of(below(real(limit), load(products + 1 + k))) << k;
            int64_t count = trailing_zeros(~lanes);
            int clear = (products[count] > limit * (1 + 1e-13)) & (limit > 1e-290) &
                        (products[count + 1] < limit * (1 - 1e-13));
            size_t drawn = walk.means[i] > 0; /* a mean of 0 takes no word */
            if (drawn & (!clear | (taken + (size_t)count >= available))) break;
            count &= 0 - (int64_t)drawn;
            memcpy(out + i++, &count, sizeof count);
            taken += (size_t)count + drawn;
            continue;
        }
        unsigned accepted = 0, rejected = 0, lanes;
        for (int part = 0; part < (walk.limits ? 1 : PARTS); part++) {
            size_t at = i + (size_t)part * WIDTH;
            accepted |= try_means(words + taken + 2 * (size_t)part * WIDTH, load(walk.means + at),
                                  load(walk.roots + at), out + at, &lanes) << part * WIDTH;
            rejected |= lanes << part * WIDTH;
        }
        size_t room = (available - taken) / 2, left = walk.count - i;
        left = left < room ? left : room;
        unsigned in_reach = left < LANES ? (1u << left) - 1 : ~0u;
        size_t made = (size_t)trailing_zeros(~(uint64_t)(accepted & in_reach));
        size_t tried = made + ((rejected & in_reach) >> made & 1);
        if (!tried) break;
        i += made, taken += 2 * tried;
    }
    return (Progress){taken, i - first};
}
