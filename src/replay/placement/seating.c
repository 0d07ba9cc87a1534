// SPDX-License-Identifier: BSD-3-Clause
// Cuts jobs and machine into units, and seats the ranks where a kind puts their unit.
#include "replay/placement/seating.h"

wattif_status seating_measure(struct seating *seating, wattif_error *err)
{
    const struct replay_request *request = seating->request;
    const struct topology *topology = seating->topology;
    const struct placement_rule *rule = seating->rule = request->placement;
    uint32_t slots = topology->nodes_per_switch;
    uint32_t used = seating->used_nodes = count_or(rule->nodes_per_router, slots);
    if (used > slots) {
        return error_set(err, WATTIF_EINPUT,
                         "the placement uses %u nodes of a router, which has %u; lower "
                         "nodes_per_router",
                         used, slots);
    }
    uint64_t *holds = seating->holds;
    holds[LEVEL_CORE] = 1;
    holds[LEVEL_NODE] = seating->placement->cores;
    holds[LEVEL_ROUTER] = holds[LEVEL_NODE] * used;
    holds[LEVEL_GROUP] = holds[LEVEL_ROUTER] * CEIL_DIV(topology->node_switches, topology->groups);

    seating->level = rule->level == LEVEL_AUTO ? rule->kind->level : rule->level;
    uint64_t unit = holds[seating->level];
    uint64_t usable_nodes = topology->nodes / slots * used + MIN(topology->nodes % slots, used);
    seating->machine_units = usable_nodes * holds[LEVEL_NODE] / unit;
    seating->job_units = 0;
    for (size_t j = 0; j < request->job_count; j++) {
        seating->job_units += CEIL_DIV(request->jobs[j]->ranks, unit);
    }
    uint64_t last_node = (seating->job_units * unit - 1) / holds[LEVEL_NODE];
    seating->needed_nodes = last_node / used * slots + last_node % used + 1;
    return WATTIF_OK;
}

// `core` counts over the nodes that are used.
static struct seat seat_at(const struct seating *seating, uint64_t core)
{
    uint32_t node = (uint32_t)(core / seating->placement->cores);
    return (struct seat){node / seating->used_nodes * seating->topology->nodes_per_switch +
                             node % seating->used_nodes,
                         (uint32_t)(core % seating->placement->cores)};
}

wattif_status seating_fill(const struct seating *seating, wattif_error *err)
{
    const struct replay_request *request = seating->request;
    const struct placement_kind *kind = seating->rule->kind;
    uint64_t *locations = calloc(seating->job_units, sizeof *locations);
    if (!locations) {
        return error_no_memory(err);
    }
    for (uint64_t i = 0; i < seating->job_units; i++) {
        locations[i] = i;
    }
    wattif_status status = kind->locate ? kind->locate(seating, locations, err) : WATTIF_OK;

    uint64_t unit = seating->holds[seating->level];
    const uint64_t *location = locations;
    struct seat *seats = seating->placement->seats;
    for (size_t j = 0; status == WATTIF_OK && j < request->job_count; j++) {
        uint32_t ranks = request->jobs[j]->ranks;
        struct block_order order;
        status = block_order_make(seating, j, &order, err);
        for (uint32_t i = 0; status == WATTIF_OK && i < ranks; i++) {
            seats[block_order_rank(&order, i)] =
                seat_at(seating, location[i / unit] * unit + i % unit);
        }
        seats += ranks;
        location += CEIL_DIV(ranks, unit);
    }
    free(locations);
    return status == WATTIF_OK && kind->improve ? kind->improve(seating, err) : status;
}
