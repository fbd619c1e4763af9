/* Uniform values in [0, 1). */

static void unit_doubles(const uint64_t *words, size_t count, double *out) {
    size_t i = 0;
    for (; i + WIDTH <= count; i += WIDTH) store(out + i, unit_double(load(words + i)));
    for (; i < count; i++) out[i] = (double)(int64_t)(words[i] >> 11) * 0x1p-53;
}

static void unit_floats(const uint32_t *halves, size_t count, float *out) {
    /* Compilers vectorise this as it stands, with twice as many lanes as Words has. */
    for (size_t i = 0; i < count; i++) out[i] = (float)(int32_t)(halves[i] >> 8) * 0x1p-24f;
}

/* For the samplers that draw again after a 0. */
RUN(OPEN_UNIT, 1, 0) {
    (void)in;
    Words unit = unit_double(load(words));
    store(out, unit);
    return lanes_of(below(real(0), unit));
}
