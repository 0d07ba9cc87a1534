// SPDX-License-Identifier: BSD-3-Clause
// Orders a job's ranks block by block, so that neighbours on its grid sit together.
#include "replay/placement/seating.h"

enum { DIMS = WORKLOAD_MOST_DIMENSIONS };

static bool has_cells(const struct count_list *grid, uint32_t ranks)
{
    double cells = 1;
    for (uint32_t d = 0; d < grid->count; d++) {
        cells *= grid->items[d];
    }
    return grid->count > 0 && cells == ranks;
}

// The rule's grid serves the jobs of its size, and a pattern has its own.
static bool find_grid(const struct placement_rule *rule, const struct workload *job,
                      uint32_t grid[DIMS])
{
    bool is_given = has_cells(&rule->grid, job->ranks);
    for (uint32_t d = 0; d < DIMS; d++) {
        grid[d] = count_or(is_given ? rule->grid.items[d] : job->grid[d], 1);
    }
    return is_given || job->grid[0] > 0;
}

static wattif_status check_some_grid(const struct seating *seating, wattif_error *err)
{
    const struct count_list *grid = &seating->rule->grid;
    for (size_t j = 0; j < seating->request->job_count; j++) {
        const struct workload *job = seating->request->jobs[j];
        if (grid->count > 0 ? has_cells(grid, job->ranks) : job->grid[0] > 0) {
            return WATTIF_OK;
        }
    }
    return error_set(err, WATTIF_EINPUT,
                     "blocks need the grid that a job's ranks form; give the placement a grid such "
                     "as grid=8x8x4, whose product is the job's ranks (the first job has %u)",
                     seating->request->jobs[0]->ranks);
}

// `left` is the grid in blocks of the nesting before, and becomes that in these.
static wattif_status nest_given(struct block_order *order, const struct count_list *shape,
                                uint32_t left[DIMS], size_t job, wattif_error *err)
{
    for (uint32_t d = 0; d < DIMS; d++) {
        uint32_t length = count_or(shape->items[d], 1);
        if (left[d] % length != 0) {
            return error_set(err, WATTIF_EINPUT,
                             "%s: job %zu has %u %s along dimension %u, which %u does not divide; "
                             "choose a length that does",
                             order->nestings ? "superblock" : "block", job, left[d],
                             order->nestings ? "blocks" : "ranks", d + 1, length);
        }
        order->shapes[order->nestings][d] = length;
        left[d] /= length;
    }
    order->nestings++;
    return WATTIF_OK;
}

// Grows the block by each prime factor of `wanted`, along its shortest side that can take it.
// Returns the factor by which it grew.
static uint64_t nest_chosen(struct block_order *order, uint64_t wanted, uint32_t left[DIMS],
                            const uint32_t grid[DIMS])
{
    uint32_t *shape = order->shapes[order->nestings++];
    uint64_t grown = 1;
    for (uint32_t d = 0; d < DIMS; d++) {
        shape[d] = 1;
    }
    for (uint32_t factor = 2; factor <= wanted && factor <= WORKLOAD_MOST_RANKS; factor++) {
        for (; wanted % factor == 0; wanted /= factor) {
            uint32_t best = DIMS;
            for (uint32_t d = 0; d < DIMS; d++) {
                bool is_shorter = best == DIMS || grid[d] / left[d] < grid[best] / left[best];
                best = left[d] % factor == 0 && is_shorter ? d : best;
            }
            if (best < DIMS) {
                shape[best] *= factor;
                left[best] /= factor;
                grown *= factor;
            }
        }
    }
    return grown;
}

wattif_status block_order_make(const struct seating *seating, size_t job, struct block_order *out,
                               wattif_error *err)
{
    const struct placement_rule *rule = seating->rule;
    *out = (struct block_order){0};
    if (rule->block.count == 0 && rule->grid.count == 0 && !rule->kind->chooses_blocks) {
        return WATTIF_OK;
    }
    uint32_t grid[DIMS];
    wattif_status status = job == 0 ? check_some_grid(seating, err) : WATTIF_OK;
    if (status != WATTIF_OK || !find_grid(rule, seating->request->jobs[job], grid)) {
        return status;
    }
    uint32_t left[DIMS];
    for (uint32_t d = 0, stride = 1; d < DIMS; stride *= grid[d++]) {
        out->strides[d] = stride;
        left[d] = grid[d];
    }
    if (rule->block.count > 0) {
        status = nest_given(out, &rule->block, left, job, err);
        if (status == WATTIF_OK) {
            status = nest_given(out, &rule->superblock, left, job, err);
        }
    } else {
        uint64_t cells = 1;
        int largest = seating->topology->groups > 1 ? LEVEL_GROUP : LEVEL_ROUTER;
        for (int level = LEVEL_NODE; level <= largest; level++) {
            cells *= nest_chosen(out, seating->holds[level] / cells, left, grid);
        }
    }
    for (uint32_t d = 0; d < DIMS; d++) {
        out->shapes[out->nestings][d] = left[d];
    }
    out->nestings++;
    return status;
}

uint32_t block_order_rank(const struct block_order *order, uint32_t position)
{
    if (order->nestings == 0) {
        return position;
    }
    uint32_t rank = 0;
    uint32_t spans[DIMS] = {1, 1, 1, 1};
    for (uint32_t nesting = 0; nesting < order->nestings; nesting++) {
        for (uint32_t d = 0; d < DIMS; d++) {
            uint32_t length = order->shapes[nesting][d];
            rank += position % length * spans[d] * order->strides[d];
            position /= length;
            spans[d] *= length;
        }
    }
    return rank;
}
