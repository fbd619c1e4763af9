/* Stands in for src/simd/dispatch.c: the simulated back ends run anywhere. */
#include "backend.h"

extern const Backend avx512_vbmi2_backend, avx512_backend;

size_t supported_backends(const Backend **found, int allow_vbmi2) {
    found[0] = allow_vbmi2 ? &avx512_vbmi2_backend : &avx512_backend;
    return 1;
}
