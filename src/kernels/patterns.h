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

#define OPEN_INPUTS(parameters, count)                                              \
    Inputs inputs;                                                                  \
    Words in[MOST_INPUTS];                                                          \
    double spread[MOST_INPUTS][WIDTH];                                              \
    UNROLL(7)                                                                       \
    for (int k = 0; k < (count); k++) {                                             \
        store(spread[k], real((parameters)[k].values[0]));                          \
        inputs.values[k] = (parameters)[k].step ? (parameters)[k].values : spread[k]; \
        inputs.masks[k] = 0 - (parameters)[k].step;                                 \
    }
#define LOAD_INPUTS(count, i) \
    UNROLL(7)                 \
    for (int k = 0; k < (count); k++) in[k] = load(inputs.values[k] + ((i) & inputs.masks[k]))

/* A map: the body returns a value for its inputs. */
#define FORMULA(name, input_count)                                                      \
    ALWAYS_INLINE Words name##_value(const Words *in);                                  \
    static void name##_formula(const Parameter *parameters, size_t count, double *out) { \
        OPEN_INPUTS(parameters, input_count)                                            \
        for (size_t i = 0; i < count; i += WIDTH) {                                     \
            LOAD_INPUTS(input_count, i);                                                \
            store(out + i, name##_value(in));                                           \
        }                                                                               \
    }                                                                                   \
    ALWAYS_INLINE Words name##_value(const Words *in)

/* How many lanes lie before the first that is not sure, and before the end. */
ALWAYS_INLINE size_t leading_lanes(unsigned sure, size_t left) {
    size_t lanes = (size_t)trailing_zeros(~(uint64_t)(sure & ALL_LANES));
    return lanes < left ? lanes : left;
}

/* An optimistic run: it guesses that each value takes `stride` words. The body stores its values,
   and returns the lanes where the guess surely holds. The run ends at the first other lane. */
#define RUN(name, stride, input_count)                                                           \
    ALWAYS_INLINE unsigned name##_guess(const uint64_t *words, const Words *in, double *out);    \
    static Progress name##_trials(const uint64_t *words, size_t count, const void *settings,     \
                                  size_t first, double *out) {                                   \
        OPEN_INPUTS((const Parameter *)settings, input_count)                                    \
        for (size_t i = 0;; i += WIDTH) {                                                        \
            LOAD_INPUTS(input_count, first + i);                                                 \
            unsigned sure = name##_guess(words + i * (stride), in, out + first + i);             \
            if ((sure & ALL_LANES) != ALL_LANES || i + WIDTH >= count) {                         \
                i += leading_lanes(sure, count - i);                                             \
                return (Progress){i, i};                                                         \
            }                                                                                    \
        }                                                                                        \
    }                                                                                            \
    ALWAYS_INLINE unsigned name##_guess(const uint64_t *words, const Words *in, double *out)

/* A filter: each trial takes two uniform values, u and v. The body returns its candidates, and
   finds the lanes that NumPy surely accepts and surely rejects. It ends at the first other lane. */
#define FILTER(name, Plan)                                                                       \
    ALWAYS_INLINE Words name##_try(Words u, Words v, const Plan *plan, Mask *accepted,           \
                                   Mask *rejected);                                              \
    static Progress name##_trials(const uint64_t *words, size_t count, const void *settings,     \
                                  size_t first, double *out) {                                   \
        const Plan plan = *(const Plan *)settings;                                               \
        for (size_t i = 0, made = 0;; i += WIDTH) {                                              \
            Words u, v;                                                                          \
            Mask accepted, rejected;                                                             \
            load_spaced(words + 2 * i, 2, &u, &v);                                               \
            Words values = name##_try(unit_double(u), unit_double(v), &plan, &accepted, &rejected); \
            unsigned kept = lanes_of(accepted), sure = kept | lanes_of(rejected);                \
            store(out + first + made, pack(values, kept));                                       \
            if (sure != ALL_LANES || i + WIDTH >= count) {                                       \
                size_t lanes = leading_lanes(sure, count - i);                                   \
                return (Progress){i + lanes, made + count_lanes(kept & ((1u << lanes) - 1))};    \
            }                                                                                    \
            made += count_lanes(kept);                                                           \
        }                                                                                        \
    }                                                                                            \
    ALWAYS_INLINE Words name##_try(Words u, Words v, const Plan *plan, Mask *accepted,           \
                                   Mask *rejected)

/* Bounds on the probability of each count. */
ALWAYS_INLINE void bounds_at(const Envelope *envelope, Words count, Words *low, Words *high) {
    Words cell = multiply_add(count, real(envelope->cells_a_count), real(envelope->cell_of_zero));
    cell = plus(lesser(greater(cell, real(0)), real(envelope->last_cell)), ROUNDER);
    look_up(envelope->cells, shift_left(bit_and(cell, splat(ENVELOPE_CELLS - 1)), 4), low, high);
}

ALWAYS_INLINE Words result_of(const Envelope *envelope, Words count) {
    return to_integer(multiply_add(count, real(envelope->sign), real(envelope->offset)));
}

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
