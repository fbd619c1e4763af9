/* The operations in plain C, at any width. This file is their definition. Its includer defines
   WIDTH, the lanes in a vector, which divides LANES; and OPERATION, which begins a function. */
#include <math.h>

/* WIDTH lanes of 64 bits: integers, or doubles. */
typedef union {
    uint64_t word[WIDTH];
    double real[WIDTH];
} Words;

#define EACH_LANE for (int i = 0; i < WIDTH; i++)
#define LANEWISE(signature, member, expression)  \
    OPERATION Words signature {                  \
        Words result;                            \
        EACH_LANE result.member[i] = expression; \
        return result;                           \
    }

/* Memory need not be aligned. Items of `size` = 1, 2, 4 or 8 bytes are unsigned and little-endian,
   one a lane. */
OPERATION Words load_widened(const void *items, int size) {
    Words x = {{0}};
    EACH_LANE memcpy(&x.word[i], (const char *)items + i * size, (size_t)size);
    return x;
}
OPERATION void store_narrowed(void *items, Words x, int size) {
    EACH_LANE memcpy((char *)items + i * size, &x.word[i], (size_t)size);
}
#define load(words) load_widened(words, 8)
#define store(words, x) store_narrowed(words, x, 8)
/* Rounds doubles to floats. */
OPERATION void store_floats(float *items, Words x) { EACH_LANE items[i] = (float)x.real[i]; }
/* Lane i of `first` and of `second` are the two words at pairs[i]. */
OPERATION void load_pairs(const void *const *pairs, Words *first, Words *second) {
    EACH_LANE {
        memcpy(&first->word[i], pairs[i], 8);
        memcpy(&second->word[i], (const char *)pairs[i] + 8, 8);
    }
}

LANEWISE(splat(uint64_t x), word, x)
LANEWISE(add(Words x, Words y), word, x.word[i] + y.word[i])
LANEWISE(subtract(Words x, Words y), word, x.word[i] - y.word[i])
LANEWISE(bit_and(Words x, Words y), word, x.word[i] & y.word[i])
LANEWISE(bit_or(Words x, Words y), word, x.word[i] | y.word[i])
LANEWISE(bit_xor(Words x, Words y), word, x.word[i] ^ y.word[i])
LANEWISE(shift_left(Words x, int bits), word, x.word[i] << bits)
LANEWISE(shift_right(Words x, int bits), word, x.word[i] >> bits)
/* Optional: delay(older, newer, bits), which is older >> (64 - bits) | newer << bits. */
/* The full product of the low 32 bits of each. */
LANEWISE(multiply_halves(Words x, Words y), word, (x.word[i] & 0xffffffff) * (uint32_t)y.word[i])

/* On doubles, each rounded once. Given a NaN, `lesser` and `greater` may return either operand. */
LANEWISE(plus(Words x, Words y), real, x.real[i] + y.real[i])
LANEWISE(minus(Words x, Words y), real, x.real[i] - y.real[i])
LANEWISE(times(Words x, Words y), real, x.real[i] * y.real[i])
LANEWISE(over(Words x, Words y), real, x.real[i] / y.real[i])
LANEWISE(square_root(Words x), real, sqrt(x.real[i]))
LANEWISE(round_to_float(Words x), real, (float)x.real[i])
LANEWISE(lesser(Words x, Words y), real, x.real[i] < y.real[i] ? x.real[i] : y.real[i])
LANEWISE(greater(Words x, Words y), real, x.real[i] > y.real[i] ? x.real[i] : y.real[i])
/* Optional, with HAS_FMA: fused(x, y, z), which is x * y + z rounded once. */
/* Optional, with HAS_CONVERT: integers below 2^53 to doubles. */
#define HAS_CONVERT
LANEWISE(convert(Words x), real, (double)(int64_t)x.word[i])

/* A set of lanes is an unsigned, with bit i for lane i. This compares signed integers that are
   less than 2^62 in size, or any integer with zero. */
OPERATION unsigned lanes_below(Words x, Words y) {
    unsigned lanes = 0;
    EACH_LANE lanes |= (unsigned)((int64_t)x.word[i] < (int64_t)y.word[i]) << i;
    return lanes;
}
#define count_lanes(lanes) ((unsigned)(WIDTH == 1 ? (int)(lanes) : count_ones(lanes)))
/* Moves a set of lanes to the front, in order. The others may hold anything. */
OPERATION Words pack(Words x, unsigned lanes) {
    int kept = 0;
    EACH_LANE x.word[kept] = x.word[i], kept += lanes >> i & 1;
    return x;
}

/* A Mask is a set of lanes in the form that the processor's comparisons give. */
typedef unsigned Mask;
#define lanes_of(mask) (mask)
#define both(m, n) ((m) & (n))
#define either(m, n) ((m) | (n))
#define but_not(m, n) ((m) & ~(n))
/* These compare doubles, and are false for a NaN. */
#define COMPARISON(name, relation)                                   \
    OPERATION Mask name(Words x, Words y) {                          \
        Mask mask = 0;                                               \
        EACH_LANE mask |= (Mask)(x.real[i] relation y.real[i]) << i; \
        return mask;                                                 \
    }
COMPARISON(below, <)
COMPARISON(equal, ==)
LANEWISE(pick(Mask mask, Words x, Words y), word, mask >> i & 1 ? x.word[i] : y.word[i])
LANEWISE(count_if(Mask mask, Words counts), word, counts.word[i] + (mask >> i & 1))
