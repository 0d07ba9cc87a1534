// SPDX-License-Identifier: BSD-3-Clause
// The bytes that a job's ranks sent each other, in blocks of ranks where there are many.
#ifndef WATTIF_REPLAY_TRAFFIC_MATRIX_H
#define WATTIF_REPLAY_TRAFFIC_MATRIX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The matrices of all jobs together have at most the square of this many cells, or one each.
enum { TRAFFIC_MOST_BLOCKS = 128 };

struct traffic_matrix {
    uint64_t *bytes; // a row for each sending block; its owner frees it
    uint32_t blocks;
    uint32_t block_bits; // a block is 2 to this many ranks
};

// False when memory runs out.
bool traffic_matrix_open(struct traffic_matrix *matrix, uint32_t ranks, size_t job_count);

// Merges the blocks in pairs.
void traffic_matrix_halve(struct traffic_matrix *matrix);

static inline void traffic_matrix_add(struct traffic_matrix *matrix, uint32_t from, uint32_t to,
                                      uint64_t bytes)
{
    matrix->bytes[(from >> matrix->block_bits) * matrix->blocks + (to >> matrix->block_bits)] +=
        bytes;
}

#endif
