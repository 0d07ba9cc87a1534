// SPDX-License-Identifier: BSD-3-Clause
// The placements that need only the machine's sizes: in order, dealt, spread or at random.
#include "base/bijection.h"
#include "replay/placement/seating.h"

#define ORDER_KEYS "level nodes_per_router grid block superblock"

// The smallest part of the machine that holds several units, or else the group.
static enum placement_level dealt_over(const struct seating *seating)
{
    enum placement_level over = seating->rule->over;
    if (over != LEVEL_AUTO) {
        return over;
    }
    over = seating->level;
    while (over < LEVEL_GROUP && seating->holds[over] == seating->holds[seating->level]) {
        over++;
    }
    return over;
}

static wattif_status deal(const struct seating *seating, uint64_t *locations, wattif_error *err)
{
    enum placement_level over = dealt_over(seating);
    if (over <= seating->level) {
        return error_set(err, WATTIF_EINPUT,
                         "round-robin must deal over something larger than its level, as in "
                         "level=node,over=group");
    }
    uint64_t units_in_part = seating->holds[over] / seating->holds[seating->level];
    uint64_t location = 0;
    for (uint64_t i = 0, lap = 0; i < seating->job_units; i++) {
        locations[i] = location;
        location += units_in_part;
        location = location < seating->machine_units ? location : ++lap;
    }
    return WATTIF_OK;
}

static wattif_status spread(const struct seating *seating, uint64_t *locations, wattif_error *err)
{
    (void)err;
    uint64_t whole = seating->machine_units / seating->job_units;
    uint64_t rest = seating->machine_units % seating->job_units;
    for (uint64_t i = 0; i < seating->job_units; i++) {
        locations[i] = i * whole + i * rest / seating->job_units;
    }
    return WATTIF_OK;
}

static wattif_status shuffle(const struct seating *seating, uint64_t *locations, wattif_error *err)
{
    (void)err;
    // Complemented, so that it neither repeats nor undoes a pattern's shuffle of the same seed.
    uint64_t seed = ~(uint64_t)count_or(seating->rule->seed, (uint32_t)seating->request->seed);
    struct bijection order = bijection_make(seating->machine_units, hash_mix(seed));
    for (uint64_t i = 0; i < seating->job_units; i++) {
        locations[i] = bijection_apply(&order, i);
    }
    return WATTIF_OK;
}

const struct placement_kind linear_placement = {
    .name = "linear",
    .summary = "Ranks fill one node after another",
    .keys = ORDER_KEYS,
    .level = LEVEL_NODE,
};

const struct placement_kind round_robin_placement = {
    .name = "round-robin",
    .summary = "Dealt in turn over the nodes, the routers or the groups",
    .keys = ORDER_KEYS " over",
    .level = LEVEL_CORE,
    .locate = deal,
};

const struct placement_kind block_placement = {
    .name = "block",
    .summary = "The job's grid is cut into a block for each node, router and group",
    .keys = ORDER_KEYS,
    .level = LEVEL_NODE,
    .chooses_blocks = true,
};

const struct placement_kind spread_placement = {
    .name = "spread",
    .summary = "In order, with the idle part of the machine shared out between them",
    .keys = ORDER_KEYS,
    .level = LEVEL_NODE,
    .locate = spread,
};

const struct placement_kind random_placement = {
    .name = "random",
    .summary = "Anywhere on the machine",
    .keys = ORDER_KEYS " seed",
    .level = LEVEL_CORE,
    .locate = shuffle,
};
