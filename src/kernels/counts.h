/* The vector formulas of the counts, but for the binomial and Poisson. Their samplers define
   them, and derive the margins. */

FILTER(HYPERGEOMETRIC, HypergeometricFilter) {
    PASS {
        Mask clear;
        Words unit = GET(*u), ratio = over(minus(GET(*v), real(0.5)), unit);
        Words x = multiply_add(real(plan.h), ratio, real(plan.a));
        PUT(*u, floor_within(x, real(plan.envelope.margin), &clear));
        PUT(*v, pick(clear, times(unit, unit), UNSURE));
    }
}

/* Below 2^40 the candidate's logarithm errs by under 2e-14, and a last bit of u moves it by
   2^-52 / (a - 1). The second power errs by 2 ULP for each unit of its logarithm, and by 2 more.
   The height is how far the test fails, in margins. */
FILTER(ZIPF, ZipfFilter) {
    Column powers;
    PASS PUT(*u, multiply_add(GET(*u), real(plan.least_u), minus(real(1), GET(*u))));
    near_logs(u, count);
    near_exps(u, -1 / plan.a_less_one, count);
    PASS {
        Mask clear;
        Words x = GET(*u), margin = times(x, real(1e-13 + 0x1p-51 / plan.a_less_one));
        Words whole = floor_within(x, margin, &clear);
        PUT(*u, whole);
        PUT(*v, pick(both(clear, below(x, real(0x1p40))), GET(*v), UNSURE));
        PUT(powers, plus(real(1), over(real(1), whole)));
    }
    near_logs(&powers, count);
    near_exps(&powers, plan.a_less_one, count);
    PASS {
        Words t = GET(powers), whole = GET(*u);
        Words height = times(times(GET(*v), whole), minus(t, real(1)));
        Words gap = multiply_add(t, real((1 - plan.b) / plan.b), height);
        PUT(*v, over(gap, times(times(whole, t), real(4e-15 + 1e-15 * plan.a_less_one))));
    }
}

FORMULA(GEOMETRIC_RATE, 1) {
    return negated(plus(near_log(minus(real(1), in[0])), rounding_of_complement(in[0])));
}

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
static void logseries_survey(const double *units, size_t total, double p, double r, uint64_t *out) {
    for (size_t done = 0; done < total; done += CHUNK, units += CHUNK, out += CHUNK) {
        size_t count = total - done < CHUNK ? total - done : CHUNK;
        Column inverses, ratios;
        PASS PUT(inverses, load(units + i + 1)), PUT(ratios, rough_log(load(units + i)));
        near_exps(&inverses, r, count);
        PASS {
            Words q = minus(real(1), GET(inverses));
            PUT(inverses, pick(below(real(1e-7), q), q, UNSURE));
        }
        near_logs(&inverses, count);
        PASS {
            Words inverse = over(real(-1), GET(inverses));
            PUT(ratios, times(negated(GET(ratios)), inverse)), PUT(inverses, inverse);
        }
        PASS {
            Mask clear;
            Words v = load(units + i), x = GET(ratios);
            Words relative = multiply_add(x, real(1e-8), real(2 * ROUGH_LOG_ERROR));
            Words margin = multiply_add(relative, GET(inverses), times(x, real(1e-14)));
            Words found = add(to_integer(floor_within(x, margin, &clear)), splat(1));
            found = pick(both(clear, below(real(0), v)), with_words(found, splat(2)), splat(0));
            store(out + i, pick(below(v, real(p)), found, with_words(splat(1), splat(1))));
        }
    }
}
