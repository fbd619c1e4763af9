/* Stands in for src/simd/dispatch.c: the simulated back ends run anywhere. */
#include "backend.h"

extern const Backend avx512_vbmi2_backend, avx512_backend;

Tables kernel_tables;

const Backend *supported_backend(size_t rank, int allow_vbmi2) {
    return rank ? NULL : allow_vbmi2 ? &avx512_vbmi2_backend : &avx512_backend;
}
