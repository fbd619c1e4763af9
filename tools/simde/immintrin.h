/* Stands in for the compiler's header: SIMDe's intrinsics in plain C, and those that it lacks. */
#ifndef NNBITGEN_SIMULATED_IMMINTRIN_H
#define NNBITGEN_SIMULATED_IMMINTRIN_H

#define SIMDE_NO_NATIVE
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <math.h>
#include <simde/x86/avx512.h>

/* Otherwise the compiler would turn the plain C into AVX-512 again. */
#undef BEGIN_TARGET
#undef END_TARGET
#define BEGIN_TARGET(features)
#define END_TARGET

/* Each follows its pseudocode in Intel's Intrinsics Guide. */
typedef simde__mmask8 __mmask8;
#define _mm_popcnt_u32 __builtin_popcount

/* Casts the first eight items of a vector; the rest of the result is zero. */
#define CONVERSION(name, From, FromItem, To, ToItem)         \
    static inline To name(From vector) {                     \
        FromItem from[8];                                    \
        ToItem to[sizeof(To) / sizeof(ToItem)] = {0};        \
        To result;                                           \
        memcpy(from, &vector, sizeof from);                  \
        for (int i = 0; i < 8; i++) to[i] = (ToItem)from[i]; \
        memcpy(&result, to, sizeof result);                  \
        return result;                                       \
    }
CONVERSION(_mm512_cvtepu8_epi64, __m128i, uint8_t, __m512i, uint64_t)
CONVERSION(_mm512_cvtepu16_epi64, __m128i, uint16_t, __m512i, uint64_t)
CONVERSION(_mm512_cvtepu32_epi64, __m256i, uint32_t, __m512i, uint64_t)
CONVERSION(_mm512_cvtepi64_epi8, __m512i, uint64_t, __m128i, uint8_t)
CONVERSION(_mm512_cvtepi64_epi16, __m512i, uint64_t, __m128i, uint16_t)
CONVERSION(_mm512_cvtepi64_pd, __m512i, int64_t, __m512d, double)
CONVERSION(_mm512_cvtps_pd, __m256, float, __m512d, double)
CONVERSION(_mm512_cvtpd_ps, __m512d, double, __m256, float)

#define _mm512_cmplt_epi64_mask(x, y) _mm512_cmpgt_epi64_mask(y, x)
#define _mm512_shldi_epi64(high, low, bits) \
    _mm512_or_si512(_mm512_slli_epi64(high, bits), _mm512_srli_epi64(low, 64 - (bits)))

/* SIMDe's rounds twice. */
#undef _mm512_fmadd_pd
static inline __m512d _mm512_fmadd_pd(__m512d x, __m512d y, __m512d z) {
    for (int i = 0; i < 8; i++) z[i] = fma(x[i], y[i], z[i]);
    return z;
}

#endif
