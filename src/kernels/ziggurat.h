/* The first and last passes of a ziggurat over a block of draws; ziggurat.pyx settles the misses
   between them. Bitmaps have one bit a draw. Float32 values are worked out as exact doubles and
   rounded last, which gives what a float32 product gives. */

/* The candidates of draws that lie `stride` bytes apart, and the lanes whose draws miss. */
ALWAYS_INLINE Words candidate(int kind, const void *first, size_t stride, Words draw,
                              unsigned *missed) {
    const void *entries[WIDTH];
    UNROLL(8)
    for (size_t lane = 0; lane < WIDTH; lane++) {
        uint16_t low;
        memcpy(&low, (const char *)first + lane * stride, sizeof low);
        size_t layer_bits = (size_t)low & 0xff << LAYER_SHIFT(kind);
        entries[lane] = (const char *)kernel_tables.layers[kind] +
                        layer_bits * (sizeof(Layer) >> LAYER_SHIFT(kind));
    }
    Words width, last_inside;
    load_pairs(entries, &width, &last_inside);

    Words magnitude = shift_right(draw, MAGNITUDE_SHIFT(kind));
    if (kind == ZIGGURAT_NORMAL) magnitude = low_bits(magnitude, MAGNITUDE_BITS(kind));
    *missed |= lanes_below(last_inside, magnitude);
    Words value = times(to_double(magnitude, MAGNITUDE_BITS(kind)), width);
    if (!(kind & ZIGGURAT_NORMAL)) return value;
    return bit_or(value, bit_and(shift_left(draw, 63 - 8), splat(SIGN_BIT)));
}

/* A normal value from each lane's first word, and a uniform one from its second. */
ALWAYS_INLINE Words normal_and_unit(const uint64_t *words, int stride, Words *unit,
                                    unsigned *missed) {
    Words draw;
    load_spaced(words, stride, &draw, unit);
    *unit = unit_double(*unit);
    return candidate(ZIGGURAT_NORMAL, words, 8 * (size_t)stride, draw, missed);
}

ALWAYS_INLINE void candidates(int kind, const uint8_t *draws, size_t count, double *values,
                              uint8_t *misses, const char *out) {
    const int size = kind & ZIGGURAT_SINGLE ? 4 : 8;
    for (size_t group = 0; group < count; group += LANES) {
        unsigned missed = 0;
        prefetch(out + group * size); /* for the last pass, which would otherwise wait on memory */
        UNROLL(8)
        for (size_t part = 0; part < LANES; part += WIDTH) {
            const uint8_t *first = draws + (group + part) * size;
            unsigned lanes = 0;
            Words draw = load_widened(first, size);
            store(values + group + part, candidate(kind, first, (size_t)size, draw, &lanes));
            missed |= lanes << part;
        }
        misses[group / LANES] = (uint8_t)missed;
    }
}

static void ziggurat_candidates(int kind, const void *draws, size_t count, double *values,
                                uint8_t *misses, const void *out) {
#define KIND(constant) \
    if (kind == (constant)) candidates(constant, draws, count, values, misses, out)
    KIND(0);
    KIND(ZIGGURAT_NORMAL);
    KIND(ZIGGURAT_SINGLE);
    KIND(ZIGGURAT_SINGLE | ZIGGURAT_NORMAL);
#undef KIND
}

ALWAYS_INLINE size_t keep(int single, const double *values, const uint8_t *dropped, size_t count,
                          void *out) {
    size_t kept = 0;
    for (size_t group = 0; group < count; group += LANES) {
        unsigned wanted = ~(unsigned)dropped[group / LANES];
        UNROLL(8)
        for (size_t part = 0; part < LANES; part += WIDTH) {
            unsigned lanes = wanted >> part & ALL_LANES;
            Words packed = pack(load(values + group + part), lanes);
            if (single) store_floats((float *)out + kept, packed);
            else store((double *)out + kept, packed);
            kept += count_lanes(lanes);
        }
    }
    return kept;
}

static size_t ziggurat_keep(int kind, const double *values, const uint8_t *dropped, size_t count,
                            void *out) {
    return kind & ZIGGURAT_SINGLE ? keep(1, values, dropped, count, out)
                                  : keep(0, values, dropped, count, out);
}
