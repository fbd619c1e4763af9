/* Which back ends can run here. */
#include "../backend.h"

extern const Backend avx512_vbmi2_backend, avx512_backend, avx2_backend, sse2_backend;
extern const Backend neon_backend, portable_backend, portable8_backend;

Tables kernel_tables;

#ifdef HAVE_X86
#ifdef _MSC_VER
#include <intrin.h>
#else
#include <cpuid.h>
#endif
#ifdef __APPLE__
#include <sys/sysctl.h>
#endif

#define BIT(n) (UINT32_C(1) << (n))
#define HAS_ALL(bits, wanted) (((bits) & (wanted)) == (wanted))

/* Bit positions: Intel's Software Developer's Manual, volume 2A (CPUID) and volume 1, 13.1. */
#define LEAF1_FMA_POPCNT_OSXSAVE_AVX (BIT(12) | BIT(23) | BIT(27) | BIT(28))
#define LEAF7_BMI1_AVX2_BMI2 (BIT(3) | BIT(5) | BIT(8))
#define LEAF7_AVX512_F_DQ_BW_VL (BIT(16) | BIT(17) | BIT(30) | BIT(31))
#define LEAF7_ECX_VBMI2 BIT(6)
#define SAVES_YMM (BIT(1) | BIT(2))
#define SAVES_ZMM (BIT(5) | BIT(6) | BIT(7))

enum { EAX, EBX, ECX, EDX };

static uint32_t cpuid(int leaf, int wanted) {
#ifdef _MSC_VER
    int registers[4];
    __cpuidex(registers, leaf, 0);
#else
    unsigned registers[4];
    __cpuid_count(leaf, 0, registers[EAX], registers[EBX], registers[ECX], registers[EDX]);
#endif
    return (uint32_t)registers[wanted];
}

/* XCR0: the registers that the operating system saves when it switches tasks. */
static uint32_t saved_registers(void) {
#ifdef _MSC_VER
    return (uint32_t)_xgetbv(0);
#else
    uint32_t low, high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
#endif
}

static int runs_avx2(void) {
    return cpuid(0, EAX) >= 7 && HAS_ALL(cpuid(1, ECX), LEAF1_FMA_POPCNT_OSXSAVE_AVX) &&
           HAS_ALL(cpuid(7, EBX), LEAF7_BMI1_AVX2_BMI2) && HAS_ALL(saved_registers(), SAVES_YMM);
}

#ifdef HAVE_AVX512
static int runs_avx512(void) {
    if (!runs_avx2() || !HAS_ALL(cpuid(7, EBX), LEAF7_AVX512_F_DQ_BW_VL)) return 0;
#ifdef __APPLE__
    /* macOS sets the XCR0 bits only after a thread's first AVX-512 instruction. */
    int enabled = 0;
    size_t size = sizeof enabled;
    return sysctlbyname("hw.optional.avx512f", &enabled, &size, NULL, 0) == 0 && enabled;
#else
    return HAS_ALL(saved_registers(), SAVES_ZMM);
#endif
}
#endif
#endif

const Backend *supported_backend(size_t rank, int allow_vbmi2) {
#define OFFER(backend) \
    if (rank-- == 0) return backend
    (void)allow_vbmi2;
#ifdef HAVE_AVX512
    if (runs_avx512()) {
        int vbmi2 = allow_vbmi2 && cpuid(7, ECX) & LEAF7_ECX_VBMI2;
        OFFER(vbmi2 ? &avx512_vbmi2_backend : &avx512_backend);
    }
#endif
#ifdef HAVE_X86
    if (runs_avx2()) OFFER(&avx2_backend);
    OFFER(&sse2_backend);
#endif
#ifdef HAVE_NEON
    OFFER(&neon_backend);
#endif
    OFFER(&portable_backend);
    OFFER(&portable8_backend);
    return NULL;
}
