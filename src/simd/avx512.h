/* AVX-512 F, DQ, BW and VL. portable.h defines the operations. */

#define BACKEND_NAME "avx512"
#define WIDTH 8
typedef __m512i Words;

#define as_double _mm512_castsi512_pd
#define as_words _mm512_castpd_si512
#define load_quarter(address) _mm_loadu_si128((const __m128i *)(address))

#define load(words) _mm512_loadu_si512(words)
#define store(words, x) _mm512_storeu_si512(words, x)
ALWAYS_INLINE Words load_widened(const void *items, int size) {
    if (size == 1) return _mm512_cvtepu8_epi64(_mm_loadl_epi64(items));
    if (size == 2) return _mm512_cvtepu16_epi64(load_quarter(items));
    if (size == 4) return _mm512_cvtepu32_epi64(_mm256_loadu_si256(items));
    return load(items);
}
ALWAYS_INLINE void store_narrowed(void *items, Words x, int size) {
    if (size == 1) _mm_storel_epi64(items, _mm512_cvtepi64_epi8(x));
    else if (size == 2) _mm_storeu_si128(items, _mm512_cvtepi64_epi16(x));
    else if (size == 4) _mm256_storeu_si256(items, _mm512_cvtepi64_epi32(x));
    else store(items, x);
}
#define store_floats(items, x) _mm256_storeu_ps(items, _mm512_cvtpd_ps(as_double(x)))
ALWAYS_INLINE Words every_other_pair(const void *const *pairs) {
    Words x = _mm512_castsi128_si512(load_quarter(pairs[0]));
    x = _mm512_mask_broadcast_i32x4(x, 0x00f0, load_quarter(pairs[2]));
    x = _mm512_mask_broadcast_i32x4(x, 0x0f00, load_quarter(pairs[4]));
    return _mm512_mask_broadcast_i32x4(x, 0xf000, load_quarter(pairs[6]));
}
ALWAYS_INLINE void load_pairs(const void *const *pairs, Words *first, Words *second) {
    Words even = every_other_pair(pairs), odd = every_other_pair(pairs + 1);
    *first = _mm512_unpacklo_epi64(even, odd), *second = _mm512_unpackhi_epi64(even, odd);
}

#define splat(x) _mm512_set1_epi64((long long)(x))
#define add _mm512_add_epi64
#define subtract _mm512_sub_epi64
#define bit_and _mm512_and_si512
#define bit_or _mm512_or_si512
#define bit_xor _mm512_xor_si512
#define shift_left _mm512_slli_epi64
#define shift_right _mm512_srli_epi64
#define multiply_halves _mm512_mul_epu32

#define plus(x, y) as_words(_mm512_add_pd(as_double(x), as_double(y)))
#define minus(x, y) as_words(_mm512_sub_pd(as_double(x), as_double(y)))
#define times(x, y) as_words(_mm512_mul_pd(as_double(x), as_double(y)))
#define over(x, y) as_words(_mm512_div_pd(as_double(x), as_double(y)))
#define lesser(x, y) as_words(_mm512_min_pd(as_double(x), as_double(y)))
#define greater(x, y) as_words(_mm512_max_pd(as_double(x), as_double(y)))
#define square_root(x) as_words(_mm512_sqrt_pd(as_double(x)))
#define round_to_float(x) as_words(_mm512_cvtps_pd(_mm512_cvtpd_ps(as_double(x))))
#define HAS_FMA
#define fused(x, y, z) as_words(_mm512_fmadd_pd(as_double(x), as_double(y), as_double(z)))
#define HAS_CONVERT
#define convert(x) as_words(_mm512_cvtepi64_pd(x))

#define lanes_below(x, y) ((unsigned)_mm512_cmplt_epi64_mask(x, y))
#define count_lanes(lanes) ((unsigned)_mm_popcnt_u32(lanes))
/* Merging into x itself avoids a false dependence on the destination, on Zen 4 and 5. */
ALWAYS_INLINE Words pack(Words x, unsigned lanes) {
    return _mm512_mask_compress_epi64(x, (__mmask8)lanes, x);
}

typedef __mmask8 Mask;
#define lanes_of(mask) ((unsigned)(mask))
#define both(m, n) ((Mask)((m) & (n)))
#define either(m, n) ((Mask)((m) | (n)))
#define but_not(m, n) ((Mask)((m) & ~(n)))
#define below(x, y) _mm512_cmp_pd_mask(as_double(x), as_double(y), _CMP_LT_OQ)
#define equal(x, y) _mm512_cmp_pd_mask(as_double(x), as_double(y), _CMP_EQ_OQ)
#define pick(mask, x, y) _mm512_mask_blend_epi64(mask, y, x)
ALWAYS_INLINE Words count_if(Mask mask, Words counts) {
    return _mm512_mask_add_epi64(counts, mask, counts, splat(1));
}
