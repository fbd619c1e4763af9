/* Gathers the kernels of network_kernels.h. */

#include "orthogonal.h"

static const NetworkKernels NETWORK_KERNELS = {
    .orthogonal_words = orthogonal_words,
};
