/* The kernels that tick networks, as each back end provides them. */
#ifndef NNBITGEN_NETWORK_KERNELS_H
#define NNBITGEN_NETWORK_KERNELS_H

#include <stddef.h>
#include <stdint.h>

#define ORTHOGONAL_STATES 4

/* A line, one cache line long, holds the sums of a block of neighbouring neurons, in fields of 16,
   32 or 64 bits: neuron 8f + i of the block is field f of word i. */
#define LINE_WORDS 8
#define LONGEST_STRIPE 64

/* Neurons that only copy another neuron move a word at a time. */
typedef struct {
    uint64_t mask;
    uint32_t word, rotation;
} TickMove;

/* One digit of the sums of a block. */
typedef struct {
    uint32_t terms; /* synapses, or the look-ups of the stripe that starts here */
    int shift;      /* where the block sits in its word, or -1 if a higher digit follows */
} TickDigit;

/* Where the moves and digits that make one word of the next state end. */
typedef struct {
    uint32_t moves_end, digits_end;
} TickEnds;

/* Any network, as nnbitgen/networks/_tick.pyx lays it out. */
typedef struct {
    size_t words;
    const TickEnds *ends;
    const TickMove *moves;
    const TickDigit *digits;
    const int32_t *sources;
    const int32_t *places;  /* without tables: the word of its line that each synapse adds to */
    const uint64_t *values; /* and what it adds */
    const uint64_t *tables;
    int field_bits;
    int group_bits; /* 0 without tables */
    int stripe;     /* the number of digits that share their look-ups */
    int digit_bits; /* 0 where one digit holds any sum */
} TickProgram;

/* `state` and `after` must not overlap. */
typedef void (*Tick)(const TickProgram *program, const uint64_t *state, uint64_t *after);

typedef struct {
    Tick (*tick_for)(const TickProgram *program);
    void (*orthogonal_words)(const uint64_t *tables, uint64_t states[ORTHOGONAL_STATES],
                             uint64_t *out, size_t count);
} NetworkKernels;

#endif
