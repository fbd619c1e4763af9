/* The tick of any threshold network: nnbitgen/networks/_tick.pyx describes the method.

   A field may borrow from the next on the way, but a finished line holds 2^(bits - 1) + sum -
   threshold in each, whose top bit is the neuron. */

#define LINE_VECTORS (LINE_WORDS / WIDTH)
#define EACH_VECTOR(v) UNROLL(8) for (int v = 0; v < LINE_VECTORS; v++)

typedef struct {
    Words vectors[LINE_VECTORS];
} Line;

ALWAYS_INLINE void line_load(Line *line, const uint64_t *words) {
    EACH_VECTOR(v) line->vectors[v] = load(words + v * WIDTH);
}

ALWAYS_INLINE void line_add(Line *line, const uint64_t *words) {
    EACH_VECTOR(v) line->vectors[v] = add(line->vectors[v], load(words + v * WIDTH));
}

/* Bit k is set if the block's neuron k fires. */
ALWAYS_INLINE uint64_t line_fired(const Line *line, int field_bits) {
    const int fields = 64 / field_bits;
    uint64_t fired = 0;
    UNROLL(4)
    for (int field = 0; field < fields; field++) {
        EACH_VECTOR(v) {
            Words on_top = shift_left(line->vectors[v], 64 - field_bits * (field + 1));
            fired |= (uint64_t)lanes_below(on_top, splat(0)) << (LINE_WORDS * field + WIDTH * v);
        }
    }
    return fired;
}

/* The neurons from `first` on, as far as its word goes. */
ALWAYS_INLINE uint64_t neurons_from(const uint64_t *state, int32_t first) {
    return state[(uint32_t)first >> 6] >> (first & 63);
}

/* Writes the lines of a stripe to `totals`. Its tables are a row of biases, and a row for each
   pattern of each source. */
static void sum_stripe(const TickProgram *program, const uint64_t *state, const int32_t *source,
                       const int32_t *end, const uint64_t *tables, uint64_t *totals) {
    size_t length = (size_t)program->stripe * LINE_WORDS;
    size_t patterns = (size_t)1 << program->group_bits;
    const uint64_t *table = tables + length, *zeros = table;
    memcpy(totals, tables, length * sizeof *totals);
    while (source != end) {
        /* Four rows at a time, so that their cache misses overlap. */
        const uint64_t *rows[4];
        for (int k = 0; k < 4; k++) {
            rows[k] = zeros;
            for (; rows[k] == zeros && source != end; source++, table += patterns * length) {
                size_t pattern = neurons_from(state, *source) & (patterns - 1);
                rows[k] = pattern ? table + pattern * length : zeros;
            }
        }
        for (size_t i = 0; i < length; i += LINE_WORDS) {
            Line total;
            line_load(&total, totals + i);
            UNROLL(4)
            for (int k = 0; k < 4; k++) line_add(&total, rows[k] + i);
            EACH_VECTOR(v) store(totals + i + v * WIDTH, total.vectors[v]);
        }
    }
}

enum { SUM_BY_LINE, SUM_BY_STRIPE, SUM_BY_SYNAPSE };

ALWAYS_INLINE void tick_network(const TickProgram *program, const uint64_t *state, uint64_t *after,
                                int method, int field_bits) {
    const uint64_t *table = program->tables;
    const int32_t *source = program->sources;
    const TickMove *move = program->moves;
    const TickDigit *digit = program->digits;
    size_t patterns = (size_t)1 << program->group_bits, stripe = (size_t)program->stripe;
    size_t used = stripe;
    uint64_t totals[LONGEST_STRIPE * LINE_WORDS];
    Line carry;
    EACH_VECTOR(v) carry.vectors[v] = splat(0);
    for (size_t i = 0; i < program->words; i++) {
        uint64_t fired = 0;
        TickEnds ends = program->ends[i];
        for (; move != program->moves + ends.moves_end; move++) {
            /* Volatile, since compilers would turn this loop into gathers, which are slower. */
            uint64_t word = ((const volatile uint64_t *)state)[move->word];
            fired |= (word << move->rotation | word >> ((64 - move->rotation) & 63)) & move->mask;
        }
        for (; digit != program->digits + ends.digits_end; digit++) {
            const int32_t *last = source + digit->terms;
            Line total;
            if (method == SUM_BY_LINE) {
                line_load(&total, table);
                table += LINE_WORDS;
                for (; source != last; source++, table += patterns * LINE_WORDS)
                    line_add(&total,
                             table + (neurons_from(state, *source) & (patterns - 1)) * LINE_WORDS);
            } else if (method == SUM_BY_SYNAPSE) {
                memcpy(totals, table, LINE_WORDS * sizeof *totals);
                table += LINE_WORDS;
                for (size_t k = (size_t)(source - program->sources); source != last; source++, k++)
                    totals[program->places[k]] +=
                        program->values[k] * (neurons_from(state, *source) & 1);
                line_load(&total, totals);
            } else {
                if (used == stripe) {
                    sum_stripe(program, state, source, last, table, totals);
                    table += (1 + digit->terms * patterns) * stripe * LINE_WORDS;
                    source = last, used = 0;
                }
                line_load(&total, totals + used++ * LINE_WORDS);
            }
            if (field_bits == 64 && program->digit_bits) {
                EACH_VECTOR(v) {
                    total.vectors[v] = add(total.vectors[v], carry.vectors[v]);
                    carry.vectors[v] = splat(0);
                }
                if (digit->shift < 0) {
                    Words offset = splat(SIGN_BIT >> program->digit_bits);
                    EACH_VECTOR(v) carry.vectors[v] =
                        subtract(shift_right(total.vectors[v], program->digit_bits), offset);
                    continue;
                }
            }
            fired |= line_fired(&total, field_bits) << digit->shift;
        }
        after[i] = fired;
    }
}

#define TICK_WITH(name, method, bits)                                                       \
    static void name##_##bits(const TickProgram *program, const uint64_t *x, uint64_t *y) { \
        tick_network(program, x, y, method, bits);                                          \
    }
#define TICKS_WITH(name, method) \
    TICK_WITH(name, method, 16) TICK_WITH(name, method, 32) TICK_WITH(name, method, 64)

TICKS_WITH(tick_by_line, SUM_BY_LINE)
TICKS_WITH(tick_by_stripe, SUM_BY_STRIPE)
TICKS_WITH(tick_by_synapse, SUM_BY_SYNAPSE)

static Tick tick_for(const TickProgram *program) {
    static const Tick TICKS[3][3] = {
        [SUM_BY_LINE] = {tick_by_line_16, tick_by_line_32, tick_by_line_64},
        [SUM_BY_STRIPE] = {tick_by_stripe_16, tick_by_stripe_32, tick_by_stripe_64},
        [SUM_BY_SYNAPSE] = {tick_by_synapse_16, tick_by_synapse_32, tick_by_synapse_64},
    };
    int method = program->stripe > 1 ? SUM_BY_STRIPE : SUM_BY_LINE;
    return TICKS[program->group_bits ? method : SUM_BY_SYNAPSE][program->field_bits / 32];
}
