// SPDX-License-Identifier: BSD-3-Clause
// Sizes a traffic matrix.
#include "replay/traffic_matrix.h"

#include <stdlib.h>

#include "base/array.h"

bool traffic_matrix_open(struct traffic_matrix *matrix, uint32_t ranks, size_t job_count)
{
    size_t most_cells = MAX((size_t)TRAFFIC_MOST_BLOCKS * TRAFFIC_MOST_BLOCKS / job_count, 1);
    *matrix = (struct traffic_matrix){.blocks = MAX(ranks, 1)};
    while ((size_t)matrix->blocks * matrix->blocks > most_cells) {
        matrix->blocks = CEIL_DIV(matrix->blocks, 2);
        matrix->block_bits++;
    }
    matrix->bytes = calloc((size_t)matrix->blocks * matrix->blocks, sizeof *matrix->bytes);
    return matrix->bytes != NULL;
}

// In place: a cell moves only to one that has been read.
void traffic_matrix_halve(struct traffic_matrix *matrix)
{
    uint32_t half = CEIL_DIV(matrix->blocks, 2);
    for (uint32_t from = 0; from < matrix->blocks; from++) {
        for (uint32_t to = 0; to < matrix->blocks; to++) {
            uint64_t bytes = matrix->bytes[from * matrix->blocks + to];
            matrix->bytes[from * matrix->blocks + to] = 0;
            matrix->bytes[from / 2 * half + to / 2] += bytes;
        }
    }
    matrix->blocks = half;
    matrix->block_bits++;
}
