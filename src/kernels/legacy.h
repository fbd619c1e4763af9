/* For RandomState's samplers. polar.pxd and legacy_gamma.pxd define them. */

/* 2 * unit_double(word) - 1, by that function's trick. Every step is exact. */
ALWAYS_INLINE Words centred_unit(Words word) {
    Words x = minus(bit_or(shift_right(word, 11), POWER_OF_TWO(-1)), real(1));
    return lesser(x, plus(x, x));
}

#define square_of_radius(x, y) as_numpy_adds(x, x, times(y, y))

/* Keeps the points of `count` trials that fall in the unit circle. `with_units` passes over the
   trial that follows each of them, since its words are two uniform values. */
ALWAYS_INLINE Progress keep_points(const uint64_t *words, size_t count, int with_units,
                                   double *out) {
    static const uint64_t FIRST_TRIALS[LANES] = {0, 1, 2, 3, 4, 5, 6, 7};
    const int fuses = kernel_tables.numpy_fuses;
    Words trials = load(FIRST_TRIALS);
    unsigned kept_last = 0;
    size_t made = 0;
    PASS {
        Words x, y;
        load_spaced(words + 2 * i, 2, &x, &y);
        x = centred_unit(x), y = centred_unit(y);
        Words square = square_of_radius(x, y);
        unsigned kept = lanes_of(both(below(square, real(1)), below(real(0), square)));
        if (count - i < WIDTH) kept &= (1u << (count - i)) - 1;
        if (with_units) {
            /* Of each run of points, the first, third and so on are kept. Adding a run's lowest
               bit clears the run, which tells those that start at an even lane from the others. */
            kept &= ~kept_last;
            unsigned even_runs = kept & ~(kept + (kept & ~(kept << 1) & 0x55));
            kept &= even_runs ^ 0xaa;
            kept_last = kept >> (WIDTH - 1);
            store(out + POLAR_TRIAL * COLUMN + made, pack(trials, kept));
            trials = add(trials, splat(WIDTH));
        }
        store(out + POLAR_X * COLUMN + made, pack(x, kept));
        store(out + POLAR_Y * COLUMN + made, pack(y, kept));
        made += count_lanes(kept);
    }
    return (Progress){count, made};
}

static Progress POLAR_trials(const uint64_t *words, size_t count, const void *settings,
                             size_t first, double *out) {
    (void)settings;
    return keep_points(words, count, 0, out + first);
}

static Progress POLAR_AND_UNITS_trials(const uint64_t *words, size_t count, const void *settings,
                                       size_t first, double *out) {
    (void)settings;
    return keep_points(words, count, 1, out + first);
}

/* Working this out again costs less than packing it. */
FORMULA(POLAR_SQUARE, 2) { return square_of_radius(in[0], in[1]); }

FORMULA(POLAR_FACTOR, 3) {
    Words logarithm = in[0], square = square_of_radius(in[1], in[2]);
    return square_root(over(times(real(-2), logarithm), square));
}

/* Writes two values a point, and nothing past them. Compilers vectorise this as it stands. */
static void POLAR_PAIRS_formula(const Parameter *inputs, size_t count, double *restrict out) {
    const double *factors = inputs[0].values, *xs = inputs[1].values, *ys = inputs[2].values;
    for (size_t i = 0; i < count; i++) {
        out[2 * i] = factors[i] * ys[i];
        out[2 * i + 1] = factors[i] * xs[i];
    }
}

/* Its words are a column of normal values. The next column has the uniform values' words. */
RUN(POLAR_GAMMA, 1, 2) {
    Words d = in[0], c = in[1], root = as_numpy_adds(c, load(words), real(1));
    store(out, times(d, times(times(root, root), root)));
    return surely_accepted(d, root, unit_double(load(words + COLUMN)));
}

FORMULA(COMPLEMENT, 1) { return minus(real(1), in[0]); }

FORMULA(NEGATED_PRODUCT, 2) { return times(negated(in[0]), in[1]); }
