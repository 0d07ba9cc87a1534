// SPDX-License-Identifier: BSD-3-Clause
// Looks for a mapping in which all heavy traffic goes one hop, as that of a stencil can on a torus
// of its shape. Partitioning and annealing only come near such a mapping, and the few long routes
// that they leave decide the time. It is grown breadth first, and given up at the first misfit.
#include "replay/placement/mapping.h"

enum {
    TRIES = 64,         // each turns the job another way on the machine
    MOST_PARTNERS = 16, // of one rank
    LIGHT_RATIO = 8,    // an edge is heavy unless the heaviest is this many times more
};
#define NONE UINT32_MAX

struct embedding {
    struct mapping *mapping;
    struct graph heavy;
    uint32_t *switch_of; // each rank, or NONE
    uint32_t *order;     // the ranks that have one
    bool *is_taken;      // for each site
    struct random random;
};

static int common_neighbours(const struct graph *graph, uint32_t a, uint32_t b)
{
    int count = 0;
    for (uint32_t i = graph->starts[a]; i < graph->starts[a + 1]; i++) {
        count += graph_weight(graph, b, graph->arcs[i].to) > 0;
    }
    return count;
}

// Whether the switch is free, and next to those of all the rank's placed partners.
static bool fits(const struct embedding *embedding, uint32_t rank, uint32_t id)
{
    const struct graph *heavy = &embedding->heavy;
    uint32_t site = id - embedding->mapping->first_switch;
    bool ok = site < embedding->mapping->sites && !embedding->is_taken[site];
    for (uint32_t i = heavy->starts[rank]; ok && i < heavy->starts[rank + 1]; i++) {
        uint32_t there = embedding->switch_of[heavy->arcs[i].to];
        ok = there == NONE || graph_weight(embedding->mapping->switches, id, there) > 0;
    }
    return ok;
}

// Tells going straight on from turning a corner: across a corner there are two ways, not one.
static uint32_t misfit(const struct embedding *embedding, uint32_t rank, uint32_t parent,
                       uint32_t id)
{
    const struct graph *heavy = &embedding->heavy;
    uint32_t sum = 0;
    for (uint32_t i = heavy->starts[parent]; i < heavy->starts[parent + 1]; i++) {
        uint32_t sibling = heavy->arcs[i].to;
        uint32_t there = embedding->switch_of[sibling];
        if (there != NONE) {
            sum += (uint32_t)abs(common_neighbours(heavy, rank, sibling) -
                                 common_neighbours(embedding->mapping->switches, id, there));
        }
    }
    return sum;
}

// A switch next to the parent's, or NONE. Chance breaks ties.
static uint32_t choose_switch(struct embedding *embedding, uint32_t rank, uint32_t parent)
{
    const struct graph *switches = embedding->mapping->switches;
    uint32_t from = embedding->switch_of[parent];
    uint32_t best = NONE;
    uint64_t least = UINT64_MAX;
    for (uint32_t i = switches->starts[from]; i < switches->starts[from + 1]; i++) {
        uint32_t id = switches->arcs[i].to;
        if (fits(embedding, rank, id)) {
            uint64_t score = (uint64_t)misfit(embedding, rank, parent, id) << 32 |
                             random_next(&embedding->random) >> 32;
            best = score < least ? id : best;
            least = MIN(score, least);
        }
    }
    return best;
}

static void put(struct embedding *embedding, uint32_t rank, uint32_t id, uint32_t *placed)
{
    embedding->switch_of[rank] = id;
    embedding->is_taken[id - embedding->mapping->first_switch] = true;
    embedding->order[(*placed)++] = rank;
}

static bool grow(struct embedding *embedding)
{
    const struct graph *heavy = &embedding->heavy;
    for (uint32_t i = 0; i < heavy->vertices; i++) {
        embedding->switch_of[i] = NONE;
        embedding->is_taken[i] = false;
    }
    uint32_t placed = 0;
    put(embedding, 0, embedding->mapping->first_switch, &placed);
    for (uint32_t next = 0; next < placed; next++) {
        uint32_t parent = embedding->order[next];
        for (uint32_t i = heavy->starts[parent]; i < heavy->starts[parent + 1]; i++) {
            uint32_t rank = heavy->arcs[i].to;
            if (embedding->switch_of[rank] != NONE) {
                continue;
            }
            uint32_t id = choose_switch(embedding, rank, parent);
            if (id == NONE) {
                return false;
            }
            put(embedding, rank, id, &placed);
        }
    }
    return placed == heavy->vertices;
}

// False if some rank has too many heavy edges.
static bool keep_heavy(const struct graph *traffic, struct graph *heavy)
{
    uint32_t heaviest = 0;
    for (uint32_t i = 0; i < traffic->starts[traffic->vertices]; i++) {
        heaviest = MAX(heaviest, traffic->arcs[i].weight);
    }
    for (uint32_t rank = 0, kept = 0; rank < traffic->vertices; rank++) {
        for (uint32_t i = traffic->starts[rank]; i < traffic->starts[rank + 1]; i++) {
            heavy->arcs[kept] = traffic->arcs[i];
            kept += traffic->arcs[i].weight * LIGHT_RATIO > heaviest;
        }
        heavy->starts[rank + 1] = kept;
        if (kept - heavy->starts[rank] > MOST_PARTNERS) {
            return false;
        }
    }
    return true;
}

bool mapping_embed(struct mapping *mapping, bool *is_found)
{
    uint32_t ranks = mapping->traffic.vertices;
    *is_found = false;
    if (mapping->sites != ranks) {
        return true;
    }
    struct embedding embedding = {
        .mapping = mapping,
        .heavy = {ranks, calloc(ranks + 1, sizeof(uint32_t)),
                  calloc(mapping->traffic.starts[ranks] + 1, sizeof(struct arc))},
        .switch_of = calloc(ranks, sizeof *embedding.switch_of),
        .order = calloc(ranks, sizeof *embedding.order),
        .is_taken = calloc(ranks, sizeof *embedding.is_taken),
        .random = random_stream(mapping->seed, 0),
    };
    bool ok = embedding.heavy.starts && embedding.heavy.arcs && embedding.switch_of &&
              embedding.order && embedding.is_taken;
    if (ok && keep_heavy(&mapping->traffic, &embedding.heavy)) {
        for (int i = 0; i < TRIES && !*is_found; i++) {
            *is_found = grow(&embedding);
        }
    }
    for (uint32_t rank = 0; *is_found && rank < ranks; rank++) {
        mapping->seat_of[rank] = embedding.switch_of[rank] - mapping->first_switch;
    }
    graph_clear(&embedding.heavy);
    free(embedding.switch_of);
    free(embedding.order);
    free(embedding.is_taken);
    return ok;
}
