/* AVX2, with FMA, BMI and POPCNT. portable.h defines the operations. */
#include "../backend.h"
#ifdef HAVE_X86
#include <immintrin.h>

BEGIN_TARGET("avx2,fma,bmi,bmi2,popcnt")

#define BACKEND avx2
#define WIDTH 4
typedef __m256i Words;

#define as_double _mm256_castsi256_pd
#define as_words _mm256_castpd_si256
#define load_half(address) _mm_loadu_si128((const __m128i *)(address))

#define load(words) _mm256_loadu_si256((const Words *)(words))
#define store(words, x) _mm256_storeu_si256((Words *)(words), x)
ALWAYS_INLINE Words load_widened(const void *items, int size) {
    if (size == 1) {
        int bytes;
        memcpy(&bytes, items, sizeof bytes);
        return _mm256_cvtepu8_epi64(_mm_cvtsi32_si128(bytes));
    }
    if (size == 2) return _mm256_cvtepu16_epi64(_mm_loadl_epi64(items));
    if (size == 4) return _mm256_cvtepu32_epi64(load_half(items));
    return load(items);
}
ALWAYS_INLINE void store_narrowed(void *items, Words x, int size) {
    Words low_halves = _mm256_permutevar8x32_epi32(x, _mm256_setr_epi32(0, 2, 4, 6, 0, 0, 0, 0));
    __m128i narrow = _mm256_castsi256_si128(low_halves);
    if (size == 1) narrow = _mm_shuffle_epi8(narrow, _mm_set1_epi32(0x0c080400));
    if (size == 2) narrow = _mm_shuffle_epi8(narrow, _mm_set1_epi64x(0x0d0c090805040100));
    if (size == 8) store(items, x);
    else memcpy(items, &narrow, (size_t)size * WIDTH);
}
#define store_floats(items, x) _mm_storeu_ps(items, _mm256_cvtpd_ps(as_double(x)))
ALWAYS_INLINE Words every_other_pair(const void *const *pairs) {
    return _mm256_inserti128_si256(_mm256_castsi128_si256(load_half(pairs[0])),
                                   load_half(pairs[2]), 1);
}
ALWAYS_INLINE void load_pairs(const void *const *pairs, Words *first, Words *second) {
    Words even = every_other_pair(pairs), odd = every_other_pair(pairs + 1);
    *first = _mm256_unpacklo_epi64(even, odd), *second = _mm256_unpackhi_epi64(even, odd);
}

#define splat(x) _mm256_set1_epi64x((long long)(x))
#define add _mm256_add_epi64
#define subtract _mm256_sub_epi64
#define bit_and _mm256_and_si256
#define bit_or _mm256_or_si256
#define bit_xor _mm256_xor_si256
#define shift_left _mm256_slli_epi64
#define shift_right _mm256_srli_epi64
#define multiply_halves _mm256_mul_epu32

#define plus(x, y) as_words(_mm256_add_pd(as_double(x), as_double(y)))
#define minus(x, y) as_words(_mm256_sub_pd(as_double(x), as_double(y)))
#define times(x, y) as_words(_mm256_mul_pd(as_double(x), as_double(y)))
#define over(x, y) as_words(_mm256_div_pd(as_double(x), as_double(y)))
#define lesser(x, y) as_words(_mm256_min_pd(as_double(x), as_double(y)))
#define greater(x, y) as_words(_mm256_max_pd(as_double(x), as_double(y)))
#define square_root(x) as_words(_mm256_sqrt_pd(as_double(x)))
#define round_to_float(x) as_words(_mm256_cvtps_pd(_mm256_cvtpd_ps(as_double(x))))
#define HAS_FMA
#define fused(x, y, z) as_words(_mm256_fmadd_pd(as_double(x), as_double(y), as_double(z)))

#define lanes_below(x, y) ((unsigned)_mm256_movemask_pd(as_double(subtract(x, y))))
#define count_lanes(lanes) ((unsigned)_mm_popcnt_u32(lanes))

#define ORDER(a, b, c, d) {2 * a, 2 * a + 1, 2 * b, 2 * b + 1, 2 * c, 2 * c + 1, 2 * d, 2 * d + 1}
static const int32_t PACKED_ORDER[16][8] = {
    ORDER(0, 0, 0, 0), ORDER(0, 0, 0, 0), ORDER(1, 0, 0, 0), ORDER(0, 1, 0, 0),
    ORDER(2, 0, 0, 0), ORDER(0, 2, 0, 0), ORDER(1, 2, 0, 0), ORDER(0, 1, 2, 0),
    ORDER(3, 0, 0, 0), ORDER(0, 3, 0, 0), ORDER(1, 3, 0, 0), ORDER(0, 1, 3, 0),
    ORDER(2, 3, 0, 0), ORDER(0, 2, 3, 0), ORDER(1, 2, 3, 0), ORDER(0, 1, 2, 3),
};
#define pack(x, lanes) _mm256_permutevar8x32_epi32(x, load(PACKED_ORDER[lanes]))

typedef __m256d Mask;
#define lanes_of(mask) ((unsigned)_mm256_movemask_pd(mask))
#define both _mm256_and_pd
#define either _mm256_or_pd
#define but_not(m, n) _mm256_andnot_pd(n, m)
#define below(x, y) _mm256_cmp_pd(as_double(x), as_double(y), _CMP_LT_OQ)
#define equal(x, y) _mm256_cmp_pd(as_double(x), as_double(y), _CMP_EQ_OQ)
#define pick(mask, x, y) as_words(_mm256_blendv_pd(as_double(y), as_double(x), mask))
#define count_if(mask, counts) subtract(counts, as_words(mask))

#include "../kernels/all.h"

END_TARGET
#endif
