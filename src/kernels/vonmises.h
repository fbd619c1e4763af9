/* Judges the von Mises trial at every start: see vonmises.pxd. The value of an accepted one is its
   first uniform value times 2^54, plus 1 if its third is at least 1/2. */
static void vonmises_survey(const uint64_t *words, const double *units, size_t total, double s,
                            double top, uint64_t *out) {
    for (size_t done = 0; done < total; done += CHUNK) {
        size_t count = total - done < CHUNK ? total - done : CHUNK;
        Column ys, gaps;
        PASS { /* cos(pi u) within 6e-8: the series of sin x, to x^11 */
            Words x = times(real(3.141592653589793), minus(real(0.5), load(units + i)));
            Words square = times(x, x), fourth = times(square, square);
            Words series = multiply_add(square, real(-1. / 39916800), real(1. / 362880));
            Words middle = multiply_add(square, real(-1. / 5040), real(1. / 120));
            series = multiply_add(fourth, series, middle);
            series = multiply_add(fourth, series, multiply_add(square, real(-1. / 6), real(1)));
            PUT(ys, multiply_add(x, series, real(s)));
        }
        PASS {
            Words sum = GET(ys), v = load(units + i + 1), y = over(real(top), sum);
            PUT(ys, pick(both(below(real(1e-3), sum), below(real(0), v)), y, UNSURE));
            PUT(gaps, over(y, v));
        }
        PASS PUT(gaps, rough_log(GET(gaps)));
        PASS {
            Words y = GET(ys), gap = plus(GET(gaps), minus(real(1), y));
            Words margin = multiply_add(y, real(1e-4), real(1e-4));
            Words value = bit_or(shift_left(shift_right(load(words + i), 11), 1),
                                 shift_right(load(words + i + 2), 63));
            Words other = pick(below(gap, negated(margin)), splat(NO_VALUE + 2), splat(0));
            store(out + i, pick(below(margin, gap), with_words(value, splat(3)), other));
        }
        words += CHUNK, units += CHUNK, out += CHUNK;
    }
}
