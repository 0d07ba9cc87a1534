// SPDX-License-Identifier: BSD-3-Clause
// Undirected graphs with weighted edges: of a job's traffic, and of a machine's switches.
#ifndef WATTIF_REPLAY_PLACEMENT_GRAPH_H
#define WATTIF_REPLAY_PLACEMENT_GRAPH_H

#include "replay/replay.h"

// What a hop costs. Direct links between groups are scarce. Those between switches that have no
// nodes are not, since a tree narrows at its leaves.
enum { HOP_COST = 4, GLOBAL_HOP_COST = 12, UPPER_HOP_COST = 1 };

struct arc {
    uint32_t to;
    uint32_t weight;
};

// Each edge is an arc from both ends. There are no loops and no parallel edges.
struct graph {
    uint32_t vertices;
    uint32_t *starts; // of each vertex's arcs, and then the end of all
    struct arc *arcs;
};

// The caller clears `out` of these three, even after a failure.

// Weights are in proportion to the bytes that two ranks exchange, in collectives too.
wattif_status graph_of_traffic(struct workload *job, const struct machine *machine,
                               struct graph *out, wattif_error *err);
// Weights are the hops' costs.
wattif_status graph_of_switches(const struct topology *topology, struct graph *out,
                                wattif_error *err);

// Merges the vertices of each part into one. False when memory runs out.
bool graph_contract(const struct graph *graph, const uint32_t *part_of, uint32_t parts,
                    struct graph *out);

void graph_clear(struct graph *graph);

// 0 if there is no such edge.
static inline uint32_t graph_weight(const struct graph *graph, uint32_t a, uint32_t b)
{
    for (uint32_t i = graph->starts[a]; i < graph->starts[a + 1]; i++) {
        if (graph->arcs[i].to == b) {
            return graph->arcs[i].weight;
        }
    }
    return 0;
}

#endif
