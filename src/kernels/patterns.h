/* The vector loops that samplers share. Each macro is followed by the body of a function that
   works on WIDTH values, and defines the kernel that sampler_kernels.h lists under its name. */

#define MOST_INPUTS 7

ALWAYS_INLINE Words load_parameter(Parameter parameter, size_t i) {
    return parameter.step ? load(parameter.values + i) : real(parameter.values[0]);
}

/* A scalar is spread over a vector first, so that the loop reads both kinds alike. */
typedef struct {
    const double *values[MOST_INPUTS];
    size_t masks[MOST_INPUTS];
} Inputs;

#define OPEN_INPUTS(parameters, count)                                                \
    Inputs inputs;                                                                    \
    Words in[MOST_INPUTS];                                                            \
    double spread[MOST_INPUTS][WIDTH];                                                \
    UNROLL(7)                                                                         \
    for (int k = 0; k < (count); k++) {                                               \
        store(spread[k], real((parameters)[k].values[0]));                            \
        inputs.values[k] = (parameters)[k].step ? (parameters)[k].values : spread[k]; \
        inputs.masks[k] = 0 - (parameters)[k].step;                                   \
    }
#define LOAD_INPUTS(count, i) \
    UNROLL(7)                 \
    for (int k = 0; k < (count); k++) in[k] = load(inputs.values[k] + ((i) & inputs.masks[k]))

#ifdef __GNUC__
#define FUSES int fuses __attribute__((unused))
#else
#define FUSES int fuses
#endif

/* A map: the body returns a value for its inputs. */
#define FORMULA(name, input_count)                                                         \
    ALWAYS_INLINE Words name##_value(const Words *in, FUSES);                              \
    static void name##_formula(const Parameter *parameters, size_t count, double *out) {   \
        const int fuses = kernel_tables.numpy_fuses;                                       \
        size_t later_steps = 0;                                                            \
        for (int k = 1; k < (input_count); k++) later_steps |= parameters[k].step;         \
        if (parameters[0].step && !later_steps) { /* the commonest case */                 \
            Words in[input_count];                                                         \
            const double *first = parameters[0].values;                                    \
            for (int k = 1; k < (input_count); k++) in[k] = real(parameters[k].values[0]); \
            UNROLL(2)                                                                      \
            PASS in[0] = load(first + i), store(out + i, name##_value(in, fuses));         \
            return;                                                                        \
        }                                                                                  \
        OPEN_INPUTS(parameters, input_count)                                               \
        PASS {                                                                             \
            LOAD_INPUTS(input_count, i);                                                   \
            store(out + i, name##_value(in, fuses));                                       \
        }                                                                                  \
    }                                                                                      \
    ALWAYS_INLINE Words name##_value(const Words *in, FUSES)

/* How many lanes lie before the first that is not sure, and before the end. */
ALWAYS_INLINE size_t leading_lanes(unsigned sure, size_t left) {
    size_t lanes = (size_t)trailing_zeros(~(uint64_t)(sure & ALL_LANES));
    return lanes < left ? lanes : left;
}

/* An optimistic run: it guesses that each value takes `stride` words. The body stores its values,
   and returns the lanes where the guess surely holds. The run ends at the first other lane. */
#define RUN(name, stride, input_count)                                                       \
    ALWAYS_INLINE unsigned name##_guess(const uint64_t *words, const Words *in, double *out, \
                                        FUSES);                                              \
    static Progress name##_trials(const uint64_t *words, size_t count, const void *settings, \
                                  size_t first, double *out) {                               \
        const int fuses = kernel_tables.numpy_fuses;                                         \
        OPEN_INPUTS((const Parameter *)settings, input_count)                                \
        for (size_t i = 0;; i += WIDTH) {                                                    \
            LOAD_INPUTS(input_count, first + i);                                             \
            unsigned sure = name##_guess(words + i * (stride), in, out + first + i, fuses);  \
            if ((sure & ALL_LANES) != ALL_LANES || i + WIDTH >= count) {                     \
                i += leading_lanes(sure, count - i);                                         \
                return (Progress){i, i};                                                     \
            }                                                                                \
        }                                                                                    \
    }                                                                                        \
    ALWAYS_INLINE unsigned name##_guess(const uint64_t *words, const Words *in, double *out, FUSES)

/* Two vectors at once hide some of each other's latency. */
#define PARTS (WIDTH == LANES ? 1 : 2)
#define EACH_PART UNROLL(2) for (int part = 0; part < PARTS; part++)

/* What the survey of patterns.pxd gives: a value, and how many words it takes. */
#define with_words(value, words) bit_or(shift_left(value, 8), words)

/* Heights that settle a trial, whatever its count. */
#define ACCEPTED real(-INFINITY)
#define REJECTED real(INFINITY)
#define UNSURE real(NAN)

/* Keeps the counts whose heights are under their probabilities, up to the first that is unsure. */
static Progress sift(const Envelope *settings, Column *counts, const Column *heights, size_t count,
                     double *out) {
    const Envelope envelope = *settings;
    Column cells;
    PASS {
        Words x = GET(*counts);
        Words cell = multiply_add(x, real(envelope.cells_a_count), real(envelope.cell_of_zero));
        PUT(cells, plus(lesser(greater(cell, real(0)), real(envelope.last_cell)), ROUNDER));
        PUT(*counts, to_integer(multiply_add(x, real(envelope.sign), real(envelope.offset))));
    }
    for (size_t i = 0, made = 0;; i += WIDTH) {
        Words low, high, height = GET(*heights);
        look_up(envelope.cells, cells.at + i, 0, 0, ENVELOPE_BITS, &low, &high);
        unsigned kept = lanes_of(below(height, low)), sure = kept | lanes_of(below(high, height));
        store(out + made, pack(GET(*counts), kept));
        if (sure != ALL_LANES || i + WIDTH >= count) {
            size_t lanes = leading_lanes(sure, count - i);
            return (Progress){i + lanes, made + count_lanes(kept & ((1u << lanes) - 1))};
        }
        made += count_lanes(kept);
    }
}

/* A filter: each trial takes two uniform values. The body replaces the columns u and v by each
   trial's count and height, which the plan's envelope then judges. */
#define FILTER(name, Plan)                                                                   \
    ALWAYS_INLINE void name##_propose(Column *u, Column *v, size_t count, const Plan plan);  \
    static Progress name##_trials(const uint64_t *words, size_t count, const void *settings, \
                                  size_t first, double *out) {                               \
        Column u, v;                                                                         \
        if (count == 0) return (Progress){0, 0};                                             \
        if (count > CHUNK) count = CHUNK;                                                    \
        PASS {                                                                               \
            Words even, odd;                                                                 \
            load_spaced(words + 2 * i, 2, &even, &odd);                                      \
            PUT(u, unit_double(even)), PUT(v, unit_double(odd));                             \
        }                                                                                    \
        name##_propose(&u, &v, count, *(const Plan *)settings);                              \
        return sift(&((const Plan *)settings)->envelope, &u, &v, count, out + first);        \
    }                                                                                        \
    ALWAYS_INLINE void name##_propose(Column *u, Column *v, size_t count, const Plan plan)

/* Packs the values that do not exceed their limits, and returns how many there are. */
static size_t keep_up_to(const double *values, const double *limits, size_t count, double *out) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i += WIDTH) {
        Words x = load(values + i);
        unsigned lanes = lanes_of(below(load(limits + i), x)) ^ ALL_LANES;
        if (count - i < WIDTH) lanes &= (1u << (count - i)) - 1;
        store(out + kept, pack(x, lanes));
        kept += count_lanes(lanes);
    }
    return kept;
}

/* Lists the positions of the values from `low` to below `high`, and returns how many there are. */
static size_t find_range(const double *values, size_t count, double low, double high,
                         uint64_t *positions) {
    static const uint64_t FIRST_POSITIONS[LANES] = {0, 1, 2, 3, 4, 5, 6, 7};
    Words here = load(FIRST_POSITIONS);
    size_t found = 0;
    PASS {
        Words x = load(values + i);
        unsigned lanes = lanes_of(but_not(below(x, real(high)), below(x, real(low))));
        store(positions + found, pack(here, lanes));
        found += count_lanes(lanes);
        here = add(here, splat(WIDTH));
    }
    while (found && positions[found - 1] >= count) found--;
    return found;
}
