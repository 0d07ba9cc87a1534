// SPDX-License-Identifier: BSD-3-Clause
// Which node and core each rank runs on.
#ifndef WATTIF_REPLAY_PLACEMENT_H
#define WATTIF_REPLAY_PLACEMENT_H

#include "replay/replay.h"

struct placement {
    uint32_t cores;     // in each node
    struct seat *seats; // the ranks of all jobs, job after job
    // The machine that they are on, and what it was asked to hold.
    uint32_t nodes;
    uint32_t nodes_per_switch;
    uint32_t needed_nodes;
};

enum placement_level { LEVEL_AUTO, LEVEL_CORE, LEVEL_NODE, LEVEL_ROUTER, LEVEL_GROUP };

struct placement_kind;

// How to seat the ranks. It has one of `kind`, `servers` and `fixed`.
struct placement_rule {
    const struct placement_kind *kind;
    enum placement_level level;
    enum placement_level over;
    uint32_t nodes_per_router;
    struct count_list grid;
    struct count_list block;
    struct count_list superblock;
    uint32_t seed;
    double effort;

    // TraceR's server for each rank, job after job, and no two the same.
    uint32_t *servers;

    // Seats that an earlier placement found, on the machine that it built. They are only lent.
    struct placement fixed;
};

// The workings of a kind are in placement/.
struct seating;

struct placement_kind {
    const char *name;
    const char *summary;
    const char *keys;           // the options it takes
    enum placement_level level; // unless the rule gives one
    bool chooses_blocks;
    // Says which of the machine's units each of the jobs' units goes to. NULL keeps their order.
    wattif_status (*locate)(const struct seating *seating, uint64_t *locations, wattif_error *err);
    // Rearranges the ranks of each job among its seats. May be NULL.
    wattif_status (*improve)(const struct seating *seating, wattif_error *err);
};

extern const struct placement_kind *const placement_kinds[];
extern const size_t placement_kind_count;
extern const struct settings placement_settings;

// `word` is a kind with its options, such as random:level=node, or the path of a TraceR map file
// or of a folder of them. The caller clears `out`, even after a failure.
wattif_status placement_rule_parse(const char *word, struct workload *const *jobs, size_t job_count,
                                   struct placement_rule *out, wattif_error *err);
// The same for a kind, whatever files there are.
wattif_status placement_rule_of_kind(const char *word, struct placement_rule *out,
                                     wattif_error *err);
void placement_rule_clear(struct placement_rule *rule);

// Builds the machine's fabric, large enough for the jobs if its size is open, and seats them on
// it. The caller frees `seats` and clears the fabric, even after a failure.
wattif_status placement_make(const struct replay_request *request, struct fabric *fabric,
                             struct placement *out, wattif_error *err);

// The same, for a caller that wants only the seats.
wattif_status placement_find(const struct replay_request *request, struct placement *out,
                             wattif_error *err);

// TraceR numbers the cores of a switch by dealing them over its nodes, and calls them servers.
uint64_t placement_server_of(const struct placement *placement, struct seat seat);

#endif
