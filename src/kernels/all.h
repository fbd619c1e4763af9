/* Included once by each back end of simd/, after it has defined BACKEND, WIDTH and the operations
   that simd/portable.c describes. */

#include "common.h"

#include "integers.h"
#include "networks.h"
#include "neural.h"
#include "uniform.h"
#include "ziggurat.h"

#ifndef BACKEND_NAME
#define BACKEND_NAME TEXT(BACKEND)
#endif
#define TABLE_(name) name##_backend
#define TABLE(name) TABLE_(name)

const Backend TABLE(BACKEND) = {
    .name = BACKEND_NAME,
    .variant = TEXT(BACKEND),
    .neural_words = neural_words,
    .neural_doubles = neural_doubles,
    .networks = &NETWORK_KERNELS,
    .unit_doubles = unit_doubles,
    .unit_floats = unit_floats,
    .scale = scale,
    .scale_and_shift = scale_and_shift,
    .ziggurat_candidates = ziggurat_candidates,
    .ziggurat_keep = ziggurat_keep,
    .bounded = bounded,
    .booleans = booleans,
};
