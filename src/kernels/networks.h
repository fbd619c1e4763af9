/* Gathers the kernels of network_kernels.h. */

#include "orthogonal.h"
#include "tick.h"

static const NetworkKernels NETWORK_KERNELS = {
    .tick_for = tick_for,
    .orthogonal_words = orthogonal_words,
};
