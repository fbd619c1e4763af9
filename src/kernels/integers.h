/* Bounded integers. A range whose threshold is above its span, as Lemire's never is, is masked. */

/* A draw times the number of values: the high half is the result, and the low half decides
   rejection. Returns the lanes to keep. */
ALWAYS_INLINE unsigned lemire(Words draw, int bits, Words span, Words threshold, Words *high) {
    if (bits < 64) {
        /* The number of values, span + 1, may not fit in 32 bits. */
        Words product = add(multiply_halves(draw, span), draw);
        *high = shift_right(product, bits);
        return lanes_below(low_bits(product, bits), threshold) ^ ALL_LANES;
    }
    /* Long multiplication in 32-bit digits, again adding the draw once more. */
    Words draw_high = shift_right(draw, 32), span_high = shift_right(span, 32);
    Words first = add(multiply_halves(draw, span), low_bits(draw, 32));
    Words second = add(add(multiply_halves(draw_high, span), draw_high), shift_right(first, 32));
    Words third = add(multiply_halves(draw, span_high), low_bits(second, 32));
    Words carries = add(shift_right(second, 32), shift_right(third, 32));
    *high = add(multiply_halves(draw_high, span_high), carries);
    /* The low half is below the threshold when its top digit is, after a borrow from the other. */
    Words borrow = shift_right(subtract(low_bits(first, 32), low_bits(threshold, 32)), 63);
    return lanes_below(low_bits(third, 32), add(shift_right(threshold, 32), borrow)) ^ ALL_LANES;
}

/* A draw's low bits, unless they exceed the span. Returns the lanes to keep. */
ALWAYS_INLINE unsigned masked(Words draw, Words span, Words mask, Words *low) {
    *low = bit_and(draw, mask);
    /* The span has the mask's top bit, so what exceeds it has that bit too, and is near it. */
    Words excess = subtract(span, *low), top = bit_or(*low, bit_xor(span, splat(SIGN_BIT)));
    return lanes_below(bit_and(excess, top), splat(0)) ^ ALL_LANES;
}

/* Lemire's method on draws of under 64 bits, for fewer than 2^32 values. A product's low half is
   below the threshold just when taking that away borrows, and so flips the high half's last bit. */
ALWAYS_INLINE Words noting_borrow(Words draw, Words values, Words threshold, Words *borrows) {
    Words product = multiply_halves(draw, values);
    *borrows = bit_or(*borrows, bit_xor(product, subtract(product, threshold)));
    return product;
}

/* Writes an item for every draw, and returns whether that was right. */
ALWAYS_INLINE int none_rejected(int draw_size, int item_size, const Range *range,
                                const char *draws, size_t count, char *out) {
    Words offset = splat(range->offset), span = splat(range->span), values = splat(range->span + 1);
    Words threshold = splat(range->threshold), borrows = splat(0), high;
    int bits = 8 * draw_size;
    if (bits == 64) {
        unsigned always_kept = ALL_LANES;
        UNROLL(4)
        for (size_t i = 0; i < count; i += WIDTH) {
            always_kept &= lemire(load(draws + 8 * i), 64, span, threshold, &high);
            store(out + 8 * i, add(high, offset));
        }
        return always_kept == ALL_LANES;
    }
    if (range->span == UINT32_MAX) return 0; /* `values` has 33 bits */
    size_t i = 0;
    if (item_size < 8) { /* several items to a lane: each product's high half takes their place */
        Words raised_offset = shift_left(offset, bits), place = splat(UINT64_MAX >> (64 - bits));
        for (; i + WIDTH * 8 / item_size <= count; i += WIDTH * 8 / item_size) {
            Words word = load(draws + i * item_size), items = splat(0);
            UNROLL(8)
            for (int shift = 0; shift < 64; shift += bits) {
                Words draw = shift ? shift_right(word, shift) : word;
                if (bits < 32) draw = bit_and(draw, place);
                high = add(noting_borrow(draw, values, threshold, &borrows), raised_offset);
                high = bit_and(high, shift_left(place, bits));
                items = bit_or(items, shift ? shift_left(high, shift - bits) : shift_right(high, bits));
            }
            store(out + i * item_size, items);
        }
    }
    UNROLL(4)
    for (; i < count; i += WIDTH) {
        Words draw = load_widened(draws + i * draw_size, draw_size);
        high = shift_right(noting_borrow(draw, values, threshold, &borrows), bits);
        store_narrowed(out + i * item_size, add(high, offset), item_size);
    }
    return !lanes_below(shift_left(borrows, 63 - bits), splat(0));
}

ALWAYS_INLINE size_t bounded_as(int draw_size, int item_size, int is_masked, const Range *range,
                                const char *draws, size_t count, char *out) {
    Words offset = splat(range->offset), span = splat(range->span);
    Words threshold = splat(range->threshold), high;
    Words mask = splat(UINT64_MAX >> (63 - highest_bit(range->span)));
    /* Most ranges reject so seldom that it pays to try a block as if nothing were. */
    uint64_t seldom = UINT64_MAX >> (64 - 8 * draw_size) >> 13;
    if (!is_masked && count % LANES == 0 && range->threshold <= seldom &&
        none_rejected(draw_size, item_size, range, draws, count, out))
        return count;
    size_t kept = 0, i = 0;
#define STEP(present)                                                                   \
    Words draw = load_widened(draws + i * draw_size, draw_size);                        \
    unsigned lanes = is_masked ? masked(draw, span, mask, &high)                        \
                               : lemire(draw, 8 * draw_size, span, threshold, &high);   \
    lanes &= (present);                                                                 \
    store_narrowed(out + kept * item_size, pack(add(high, offset), lanes), item_size);  \
    kept += count_lanes(lanes)
    UNROLL(2)
    for (; i + WIDTH <= count; i += WIDTH) {
        STEP(ALL_LANES);
    }
    if (i < count) {
        STEP((1u << (count - i)) - 1);
    }
#undef STEP
    return kept;
}

ALWAYS_INLINE size_t bounded_by(int is_masked, const Range *range, const void *draws, size_t count,
                                void *out) {
    if (range->item_size == 1) return bounded_as(1, 1, is_masked, range, draws, count, out);
    if (range->item_size == 2) return bounded_as(2, 2, is_masked, range, draws, count, out);
    if (range->item_size == 4) return bounded_as(4, 4, is_masked, range, draws, count, out);
    if (range->draw_size == 4) return bounded_as(4, 8, is_masked, range, draws, count, out);
    return bounded_as(8, 8, is_masked, range, draws, count, out);
}

/* With a power of two of values, an item is some bits of a draw as wide as itself: so whole words
   are shifted, masked and added to, with no carry from one item to the next. */
static void power_of_two(const Range *range, const char *draws, size_t bytes, char *out) {
    int bits = 8 * range->item_size;
    int shift = range->threshold ? 0 : bits - 1 - highest_bit(range->span);
    uint64_t ones = UINT64_MAX >> (64 - bits), each = UINT64_MAX / ones, tops = each << (bits - 1);
    Words mask = splat(range->span * each), top = splat(tops), rest = splat(~tops);
    Words offset = splat((range->offset & ones) * each);
    for (size_t i = 0; i < bytes; i += 8 * WIDTH) {
        Words x = bit_and(shift_right(load(draws + i), shift), mask);
        Words sum = add(bit_and(x, rest), bit_and(offset, rest));
        store(out + i, bit_xor(sum, bit_and(bit_xor(x, offset), top)));
    }
}

static size_t bounded(const Range *range, const void *draws, size_t count, void *out) {
    size_t bytes = count * (size_t)range->item_size;
    if (!(range->span & (range->span + 1)) && range->draw_size == range->item_size &&
        bytes % (8 * WIDTH) == 0) {
        power_of_two(range, draws, bytes, out);
        return count;
    }
    if (range->threshold > range->span) return bounded_by(1, range, draws, count, out);
    return bounded_by(0, range, draws, count, out);
}

/* Bit i of each byte becomes byte i of a word. */
static void booleans(const uint8_t *draws, size_t count, uint64_t *out) {
    for (size_t i = 0; i < count; i += WIDTH) {
        Words x = load_widened(draws + i, 1);
        x = bit_and(bit_or(x, shift_left(x, 28)), splat(0x0000000f0000000f));
        x = bit_and(bit_or(x, shift_left(x, 14)), splat(0x0003000300030003));
        store(out + i, bit_and(bit_or(x, shift_left(x, 7)), splat(0x0101010101010101)));
    }
}
