/* The kernels that tick networks, as each back end provides them. */
#ifndef NNBITGEN_NETWORK_KERNELS_H
#define NNBITGEN_NETWORK_KERNELS_H

#include <stddef.h>
#include <stdint.h>

#define ORTHOGONAL_STATES 4

typedef struct {
    void (*orthogonal_words)(const uint64_t *tables, uint64_t states[ORTHOGONAL_STATES],
                             uint64_t *out, size_t count);
} NetworkKernels;

#endif
