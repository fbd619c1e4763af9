/* Single instructions that C has no portable name for. */
#ifndef NNBITGEN_BITS_H
#define NNBITGEN_BITS_H

#include <stddef.h>
#include <stdint.h>

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#define ALWAYS_INLINE static __forceinline
#define NEVER_INLINE static __declspec(noinline)

ALWAYS_INLINE int trailing_zeros(uint64_t nonzero) {
    unsigned long position;
    _BitScanForward64(&position, nonzero);
    return (int)position;
}
ALWAYS_INLINE int highest_bit(uint64_t nonzero) {
    unsigned long position;
    _BitScanReverse64(&position, nonzero);
    return (int)position;
}
ALWAYS_INLINE int compare_and_swap(size_t *cell, size_t expected, size_t desired) {
    void *found =
        _InterlockedCompareExchangePointer((void **)cell, (void *)desired, (void *)expected);
    return found == (void *)expected;
}
#define load_shared(cell) (*(const volatile size_t *)(cell))
#define store_shared(cell, value) _InterlockedExchangePointer((void **)(cell), (void *)(value))
#ifdef _M_X64
#define prefetch(address) _mm_prefetch((const char *)(address), _MM_HINT_T0)
#else
#define prefetch(address) __prefetch(address)
#endif
#else
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NEVER_INLINE static __attribute__((noinline, unused))

ALWAYS_INLINE int trailing_zeros(uint64_t nonzero) { return __builtin_ctzll(nonzero); }
ALWAYS_INLINE int highest_bit(uint64_t nonzero) { return 63 - __builtin_clzll(nonzero); }
ALWAYS_INLINE int compare_and_swap(size_t *cell, size_t expected, size_t desired) {
    return __atomic_compare_exchange_n(cell, &expected, desired, 0, __ATOMIC_ACQ_REL,
                                       __ATOMIC_RELAXED);
}
#define load_shared(cell) __atomic_load_n(cell, __ATOMIC_RELAXED)
#define store_shared(cell, value) __atomic_store_n(cell, value, __ATOMIC_RELEASE)
#define prefetch(address) __builtin_prefetch(address)
#endif

/* Compilers turn this into one instruction where the target has it. */
ALWAYS_INLINE int count_ones(uint64_t x) {
    x -= (x >> 1) & 0x5555555555555555u;
    x = (x & 0x3333333333333333u) + ((x >> 2) & 0x3333333333333333u);
    return (int)((((x + (x >> 4)) & 0x0f0f0f0f0f0f0f0fu) * 0x0101010101010101u) >> 56);
}

#endif
