/* Operations that are built from a back end's own. */
#include <math.h>

#define TEXT_(tokens) #tokens
#define TEXT(tokens) TEXT_(tokens)

#ifdef __GNUC__
#define UNROLL(count) PRAGMA(GCC unroll count)
#else
#define UNROLL(count)
#endif

#define ALL_LANES ((1u << WIDTH) - 1)
#define SIGN_BIT (UINT64_C(1) << 63)
#define POWER_OF_TWO(exponent) splat((uint64_t)(1023 + (exponent)) << 52)

#ifndef delay
#define delay(older, newer, bits) bit_or(shift_right(older, 64 - (bits)), shift_left(newer, bits))
#endif

ALWAYS_INLINE Words low_bits(Words x, int bits) {
    return bit_and(x, splat((UINT64_C(1) << bits) - 1));
}

/* Exact, for integers of at most `bits` <= 53 bits. */
ALWAYS_INLINE Words to_double(Words x, int bits) {
#ifdef HAS_CONVERT
    (void)bits;
    return convert(x);
#else
    /* An integer or-ed into the mantissa of 2^52 is added to it; into that of 2^84, times 2^32. */
    if (bits <= 52) return minus(bit_or(x, POWER_OF_TWO(52)), POWER_OF_TWO(52));
    Words both = plus(POWER_OF_TWO(84), POWER_OF_TWO(52));
    Words high = minus(bit_or(shift_right(x, 32), POWER_OF_TWO(84)), both);
    return plus(high, bit_or(low_bits(x, 32), POWER_OF_TWO(52)));
#endif
}

/* (word >> 11) * 2^-53 */
ALWAYS_INLINE Words unit_double(Words word) {
#ifdef HAS_CONVERT
    return times(convert(shift_right(word, 11)), POWER_OF_TWO(-53));
#else
    /* Or-ed into the bits of 1/2, a value below 1/2 gains 1/2, and any other is doubled. */
    Words half = POWER_OF_TWO(-1), x = bit_or(shift_right(word, 11), half);
    return lesser(minus(x, half), times(x, half));
#endif
}

ALWAYS_INLINE Words real(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return splat(bits);
}

#define negated(x) bit_xor(x, splat(SIGN_BIT))
#define absolute(x) bit_and(x, splat(~SIGN_BIT))

/* x * y + z, rounded once or twice as is faster. Error bounds must allow for both. */
#ifdef HAS_FMA
#define multiply_add fused
#else
#define multiply_add(x, y, z) plus(times(x, y), z)

NEVER_INLINE Words fused(Words x, Words y, Words z) {
    double xs[WIDTH], ys[WIDTH], zs[WIDTH];
    store(xs, x), store(ys, y), store(zs, z);
    for (int lane = 0; lane < WIDTH; lane++) xs[lane] = fma(xs[lane], ys[lane], zs[lane]);
    return load(xs);
}
#endif

/* x * y + z, rounded as the installed NumPy rounds it. `fuses` is a copy of the tables' flag. */
#define as_numpy_adds(x, y, z) (fuses ? fused(x, y, z) : plus(times(x, y), z))

/* Added to a double of less than 2^51 in size, this leaves the nearest integer in its low bits. */
#define ROUNDER real(0x1.8p52)
#define nearest(x) minus(plus(x, ROUNDER), ROUNDER)
#define to_integer(x) subtract(plus(x, ROUNDER), ROUNDER)

/* Rounds down, and finds the lanes where x is farther than `margin` from every integer. */
ALWAYS_INLINE Words floor_within(Words x, Words margin, Mask *sure) {
    Words middle = minus(x, real(0.5)), whole = nearest(middle);
    *sure = below(absolute(minus(middle, whole)), minus(real(0.5), margin));
    return whole;
}

/* The two words at each of WIDTH places that are `stride` words apart. */
ALWAYS_INLINE void load_spaced(const uint64_t *words, int stride, Words *first, Words *second) {
    const void *pairs[WIDTH];
    UNROLL(8)
    for (int lane = 0; lane < WIDTH; lane++) pairs[lane] = words + lane * stride;
    load_pairs(pairs, first, second);
}

/* The two words in a table's cell for each of WIDTH keys in memory: that whose number is the
   `bits` bits of key + start, from `shift` up. A load for each lane beats hardware gathers, and
   keys in memory spare the way from a vector to an address. */
ALWAYS_INLINE void look_up(const void *table, const void *keys, uint64_t start, int shift, int bits,
                           Words *first, Words *second) {
    const void *pairs[WIDTH];
    UNROLL(8)
    for (int lane = 0; lane < WIDTH; lane++) {
        uint64_t key;
        memcpy(&key, (const char *)keys + 8 * lane, sizeof key);
        pairs[lane] = (const char *)table + 16 * ((key + start) >> shift & ((1u << bits) - 1));
    }
    load_pairs(pairs, first, second);
}

/* A long chain of operations fills the processor's queue with waiting ones. So a long formula is
   cut into passes over columns of up to CHUNK values, which stay in the L1 cache. */
#define CHUNK 128
#define PASS for (size_t i = 0; i < count; i += WIDTH)
typedef struct {
    _Alignas(64) double at[CHUNK];
} Column;
#define GET(column) load((column).at + i)
#define PUT(column, x) store((column).at + i, x)
