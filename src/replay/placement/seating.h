// SPDX-License-Identifier: BSD-3-Clause
// Seating by a named rule: ranks are cut into units, and each unit gets one of the machine's.
#ifndef WATTIF_REPLAY_PLACEMENT_SEATING_H
#define WATTIF_REPLAY_PLACEMENT_SEATING_H

// A unit is a core, a node or a router, as the rule's level says. No two jobs share one.

#include "replay/placement.h"

struct seating {
    const struct replay_request *request;
    const struct topology *topology;
    struct placement *placement;

    // seating_measure sets the rest.
    const struct placement_rule *rule;
    enum placement_level level;
    uint32_t used_nodes;             // of each router
    uint64_t holds[LEVEL_GROUP + 1]; // ranks on a core, a node, a router and a group
    uint64_t job_units;
    uint64_t machine_units;
    uint64_t needed_nodes;
};

wattif_status seating_measure(struct seating *seating, wattif_error *err);
// The jobs must fit.
wattif_status seating_fill(const struct seating *seating, wattif_error *err);

// blocks.c: the order in which a job's ranks take their places.
enum { MOST_NESTINGS = 4 }; // node, router, group, and the whole grid

struct block_order {
    uint32_t strides[WORKLOAD_MOST_DIMENSIONS];
    // The cells of a block along each dimension, then the blocks of a larger one, and so on.
    uint32_t shapes[MOST_NESTINGS][WORKLOAD_MOST_DIMENSIONS];
    uint32_t nestings; // 0 keeps the ranks in order
};

wattif_status block_order_make(const struct seating *seating, size_t job, struct block_order *out,
                               wattif_error *err);
uint32_t block_order_rank(const struct block_order *order, uint32_t position);

extern const struct placement_kind linear_placement, round_robin_placement, block_placement,
    spread_placement, random_placement, optimised_placement;

#endif
