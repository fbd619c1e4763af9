/* SSE2, which every x86-64 has. portable.h defines the operations. */
#include "../backend.h"
#ifdef HAVE_X86
#include <emmintrin.h>

#define BACKEND sse2
#define WIDTH 2
typedef __m128i Words;

#define as_double _mm_castsi128_pd
#define as_words _mm_castpd_si128

#define load(words) _mm_loadu_si128((const Words *)(words))
#define store(words, x) _mm_storeu_si128((Words *)(words), x)
ALWAYS_INLINE Words load_widened(const void *items, int size) {
    if (size == 8) return load(items);
    long long both = 0;
    memcpy(&both, items, (size_t)size * WIDTH);
    Words x = _mm_cvtsi64_si128(both), zero = _mm_setzero_si128();
    if (size == 1) x = _mm_unpacklo_epi8(x, zero);
    if (size <= 2) x = _mm_unpacklo_epi16(x, zero);
    return _mm_unpacklo_epi32(x, zero);
}
ALWAYS_INLINE void store_narrowed(void *items, Words x, int size) {
    if (size <= 4) x = _mm_shuffle_epi32(x, _MM_SHUFFLE(0, 0, 2, 0));
    if (size <= 2) x = _mm_shufflelo_epi16(x, _MM_SHUFFLE(0, 0, 2, 0));
    if (size == 1) x = _mm_packus_epi16(_mm_and_si128(x, _mm_set1_epi16(0xff)), x);
    memcpy(items, &x, (size_t)size * WIDTH);
}
#define store_floats(items, x) \
    _mm_storel_epi64((Words *)(items), _mm_castps_si128(_mm_cvtpd_ps(as_double(x))))
ALWAYS_INLINE void load_pairs(const void *const *pairs, Words *first, Words *second) {
    Words even = load(pairs[0]), odd = load(pairs[1]);
    *first = _mm_unpacklo_epi64(even, odd), *second = _mm_unpackhi_epi64(even, odd);
}

#define splat(x) _mm_set1_epi64x((long long)(x))
#define add _mm_add_epi64
#define subtract _mm_sub_epi64
#define bit_and _mm_and_si128
#define bit_or _mm_or_si128
#define bit_xor _mm_xor_si128
#define shift_left _mm_slli_epi64
#define shift_right _mm_srli_epi64
#define multiply_halves _mm_mul_epu32

#define plus(x, y) as_words(_mm_add_pd(as_double(x), as_double(y)))
#define minus(x, y) as_words(_mm_sub_pd(as_double(x), as_double(y)))
#define times(x, y) as_words(_mm_mul_pd(as_double(x), as_double(y)))
#define over(x, y) as_words(_mm_div_pd(as_double(x), as_double(y)))
#define lesser(x, y) as_words(_mm_min_pd(as_double(x), as_double(y)))
#define greater(x, y) as_words(_mm_max_pd(as_double(x), as_double(y)))
#define round_to_float(x) as_words(_mm_cvtps_pd(_mm_cvtpd_ps(as_double(x))))
#define square_root(x) as_words(_mm_sqrt_pd(as_double(x)))

#define lanes_below(x, y) ((unsigned)_mm_movemask_pd(as_double(subtract(x, y))))
#define count_lanes(lanes) ((lanes) - ((lanes) >> 1))
ALWAYS_INLINE Words pack(Words x, unsigned lanes) {
    static const int64_t MOVES[4][2] = {{0, 0}, {0, 0}, {-1, 0}, {0, 0}};
    return bit_xor(x, bit_and(bit_xor(x, _mm_unpackhi_epi64(x, x)), load(MOVES[lanes])));
}

typedef __m128d Mask;
#define lanes_of(mask) ((unsigned)_mm_movemask_pd(mask))
#define both _mm_and_pd
#define either _mm_or_pd
#define but_not(m, n) _mm_andnot_pd(n, m)
#define below(x, y) _mm_cmplt_pd(as_double(x), as_double(y))
#define equal(x, y) _mm_cmpeq_pd(as_double(x), as_double(y))
ALWAYS_INLINE Words pick(Mask mask, Words x, Words y) {
    return as_words(either(both(as_double(x), mask), but_not(as_double(y), mask)));
}
#define count_if(mask, counts) subtract(counts, as_words(mask))

#include "../kernels/all.h"
#endif
