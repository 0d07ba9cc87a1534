// SPDX-License-Identifier: BSD-3-Clause
// The registry of placements, and their options.
#include <string.h>
#include <unistd.h>

#include "base/options.h"
#include "replay/map_files.h"
#include "replay/placement/seating.h"

const struct placement_kind *const placement_kinds[] = {
    &linear_placement, &round_robin_placement, &block_placement,
    &spread_placement, &random_placement,      &optimised_placement,
};
const size_t placement_kind_count = COUNT_OF(placement_kinds);

#define AT(field) offsetof(struct placement_rule, field)

static const struct setting rows[] = {
    {"level", SETTING_CHOICE, UNIT_NONE, AT(level), "auto",
     .choices = "auto|core|node|router/switch",
     .help = "What moves as one: core, node or router; auto is core for random and round-robin"},
    {"over", SETTING_CHOICE, UNIT_NONE, AT(over), "auto",
     .choices = "auto|core|node/nodes|router/routers/switch|group/groups",
     .help = "Round-robin: node, router or group; auto is the next above the level"},
    {"nodes_per_router", SETTING_COUNT, UNIT_NONE, AT(nodes_per_router), "auto", 1,
     TOPOLOGY_MOST_SLOTS, .help = "Nodes to use on each router; auto is all"},
    {"grid", SETTING_LIST, UNIT_NONE, AT(grid), "auto", 1, WORKLOAD_MOST_RANKS,
     .help = "The grid that a job's ranks form, such as 8x8x4; auto is a pattern's own"},
    {"block", SETTING_LIST, UNIT_NONE, AT(block), "auto", 1, WORKLOAD_MOST_RANKS,
     .help = "Take the ranks in blocks of this shape; auto fits the machine"},
    {"superblock", SETTING_LIST, UNIT_NONE, AT(superblock), "auto", 1, WORKLOAD_MOST_RANKS,
     .help = "Take the blocks in groups of this shape"},
    {"seed", SETTING_COUNT, UNIT_NONE, AT(seed), "auto", 1, UINT32_MAX,
     .help = "Random, optimise: the seed; auto is --seed"},
    {"effort", SETTING_QUANTITY, UNIT_NONE, AT(effort), "1", 0, 1000,
     .help = "Optimise: how long to anneal; 0 does not"},
};
const struct settings placement_settings = {rows, COUNT_OF(rows)};

static wattif_status check_shapes(const struct placement_rule *rule, wattif_error *err)
{
    if (MAX(rule->grid.count, MAX(rule->block.count, rule->superblock.count)) >
        WORKLOAD_MOST_DIMENSIONS) {
        return error_set(err, WATTIF_EINPUT, "a grid and its blocks have at most %d dimensions",
                         WORKLOAD_MOST_DIMENSIONS);
    }
    if (rule->superblock.count > 0 && rule->block.count == 0) {
        return error_set(err, WATTIF_EINPUT, "a superblock is made of blocks; give block too");
    }
    return WATTIF_OK;
}

wattif_status placement_rule_of_kind(const char *word, struct placement_rule *out,
                                     wattif_error *err)
{
    *out = (struct placement_rule){0};
    struct label name = options_name(word);
    name = strcmp(name.text, "optimize") == 0 ? label_format("optimise") : name;
    for (size_t i = 0; i < placement_kind_count; i++) {
        if (strcmp(name.text, placement_kinds[i]->name) == 0) {
            out->kind = placement_kinds[i];
            wattif_status status =
                options_parse(&placement_settings, out->kind->keys, word, out, err);
            return status == WATTIF_OK ? check_shapes(out, err) : status;
        }
    }
    error_format(err, "'%.100s' is neither a file nor a placement; there are:", word);
    for (size_t i = 0; i < placement_kind_count; i++) {
        error_append(err, "%s %s", i ? "," : "", placement_kinds[i]->name);
    }
    return WATTIF_EINPUT;
}

wattif_status placement_rule_parse(const char *word, struct workload *const *jobs, size_t job_count,
                                   struct placement_rule *out, wattif_error *err)
{
    return access(word, F_OK) == 0 ? map_files_read_path(word, jobs, job_count, out, err)
                                   : placement_rule_of_kind(word, out, err);
}

void placement_rule_clear(struct placement_rule *rule)
{
    free(rule->servers);
    *rule = (struct placement_rule){0};
}
