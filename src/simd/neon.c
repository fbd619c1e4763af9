/* Advanced SIMD, which every AArch64 has. portable.h defines the operations. */
#include "../backend.h"
#ifdef HAVE_NEON
#include <arm_neon.h>

#define BACKEND neon
#define WIDTH 2
typedef uint64x2_t Words;

#define as_double vreinterpretq_f64_u64
#define as_words vreinterpretq_u64_f64

#define load(words) vreinterpretq_u64_u8(vld1q_u8((const uint8_t *)(words)))
#define store(words, x) vst1q_u8((uint8_t *)(words), vreinterpretq_u8_u64(x))
ALWAYS_INLINE Words load_widened(const void *items, int size) {
    if (size == 8) return load(items);
    uint64_t both = 0;
    memcpy(&both, items, (size_t)size * WIDTH);
    uint32x2_t x = vcreate_u32(both);
    if (size == 1) x = vreinterpret_u32_u16(vget_low_u16(vmovl_u8(vreinterpret_u8_u32(x))));
    if (size <= 2) x = vget_low_u32(vmovl_u16(vreinterpret_u16_u32(x)));
    return vmovl_u32(x);
}
ALWAYS_INLINE void store_narrowed(void *items, Words x, int size) {
    if (size == 8) {
        store(items, x);
        return;
    }
    uint8x8_t narrow = vreinterpret_u8_u32(vmovn_u64(x));
    if (size <= 2) narrow = vtbl1_u8(narrow, vcreate_u8(size == 1 ? 0x0400 : 0x05040100));
    uint64_t both = vget_lane_u64(vreinterpret_u64_u8(narrow), 0);
    memcpy(items, &both, (size_t)size * WIDTH);
}
#define store_floats(items, x) vst1_f32(items, vcvt_f32_f64(as_double(x)))
ALWAYS_INLINE void load_pairs(const void *const *pairs, Words *first, Words *second) {
    Words even = load(pairs[0]), odd = load(pairs[1]);
    *first = vzip1q_u64(even, odd), *second = vzip2q_u64(even, odd);
}

#define splat(x) vdupq_n_u64((uint64_t)(x))
#define add vaddq_u64
#define subtract vsubq_u64
#define bit_and vandq_u64
#define bit_or vorrq_u64
#define bit_xor veorq_u64
/* The forms with a constant count need it before inlining; compilers fold these into them. */
#define shift_left(x, bits) vshlq_u64(x, vdupq_n_s64(bits))
#ifdef __GNUC__
#define shift_right(x, bits) ((x) >> (bits))
#else
#define shift_right(x, bits) shift_left(x, -(bits))
#endif
#define multiply_halves(x, y) vmull_u32(vmovn_u64(x), vmovn_u64(y))

#define plus(x, y) as_words(vaddq_f64(as_double(x), as_double(y)))
#define minus(x, y) as_words(vsubq_f64(as_double(x), as_double(y)))
#define times(x, y) as_words(vmulq_f64(as_double(x), as_double(y)))
#define over(x, y) as_words(vdivq_f64(as_double(x), as_double(y)))
#define lesser(x, y) as_words(vminq_f64(as_double(x), as_double(y)))
#define greater(x, y) as_words(vmaxq_f64(as_double(x), as_double(y)))
#define square_root(x) as_words(vsqrtq_f64(as_double(x)))
#define round_to_float(x) as_words(vcvt_f64_f32(vcvt_f32_f64(as_double(x))))
#define HAS_FMA
#define fused(x, y, z) as_words(vfmaq_f64(as_double(z), as_double(x), as_double(y)))
#define HAS_CONVERT
#define convert(x) as_words(vcvtq_f64_u64(x))

typedef uint64x2_t Mask;
ALWAYS_INLINE unsigned lanes_of(Mask mask) {
    static const uint64_t LANE_BITS[2] = {1, 2};
    return (unsigned)vaddvq_u64(bit_and(mask, load(LANE_BITS)));
}
#define both vandq_u64
#define either vorrq_u64
#define but_not vbicq_u64
#define below(x, y) vcltq_f64(as_double(x), as_double(y))
#define equal(x, y) vceqq_f64(as_double(x), as_double(y))
#define pick vbslq_u64
#define count_if(mask, counts) subtract(counts, mask)

#define lanes_below(x, y) lanes_of(vcltq_s64(vreinterpretq_s64_u64(x), vreinterpretq_s64_u64(y)))
#define count_lanes(lanes) ((lanes) - ((lanes) >> 1))
ALWAYS_INLINE Words pack(Words x, unsigned lanes) {
    static const int64_t MOVES[4][2] = {{0, 0}, {0, 0}, {-1, 0}, {0, 0}};
    return vbslq_u64(load(MOVES[lanes]), vdupq_laneq_u64(x, 1), x);
}

#include "../kernels/all.h"
#endif
