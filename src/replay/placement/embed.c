// SPDX-License-Identifier: BSD-3-Clause
// Looks for a mapping in which all heavy traffic goes one hop, as that of a stencil can on a torus
// of its shape. Partitioning and annealing only come near such a mapping, and the few long routes
// that they leave decide the time. It is grown breadth first, and given up at the first misfit.
// A block is the ranks that share a site.
#include "replay/placement/mapping.h"

enum {
    TRIES = 64,         // each turns the job another way on the machine
    MOST_PARTNERS = 16, // of one block
    LIGHT_RATIO = 8,    // an edge is heavy unless the heaviest is this many times more
};
#define NONE UINT32_MAX

struct embedding {
    const struct mapping *mapping;
    struct graph heavy;
    uint32_t *switch_of; // each block, or NONE
    uint32_t *order;     // the blocks that have one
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

// Whether the switch is free, and next to those of all the block's placed partners.
static bool fits(const struct embedding *embedding, uint32_t block, uint32_t id)
{
    const struct graph *heavy = &embedding->heavy;
    uint32_t site = id - embedding->mapping->first_switch;
    bool ok = site < embedding->mapping->sites && !embedding->is_taken[site];
    for (uint32_t i = heavy->starts[block]; ok && i < heavy->starts[block + 1]; i++) {
        uint32_t there = embedding->switch_of[heavy->arcs[i].to];
        ok = there == NONE || graph_weight(embedding->mapping->switches, id, there) > 0;
    }
    return ok;
}

// Tells going straight on from turning a corner: across a corner there are two ways, not one.
static uint32_t misfit(const struct embedding *embedding, uint32_t block, uint32_t parent,
                       uint32_t id)
{
    const struct graph *heavy = &embedding->heavy;
    uint32_t sum = 0;
    for (uint32_t i = heavy->starts[parent]; i < heavy->starts[parent + 1]; i++) {
        uint32_t sibling = heavy->arcs[i].to;
        uint32_t there = embedding->switch_of[sibling];
        if (there != NONE) {
            sum += (uint32_t)abs(common_neighbours(heavy, block, sibling) -
                                 common_neighbours(embedding->mapping->switches, id, there));
        }
    }
    return sum;
}

// A switch next to the parent's, or NONE. Chance breaks ties.
static uint32_t choose_switch(struct embedding *embedding, uint32_t block, uint32_t parent)
{
    const struct graph *switches = embedding->mapping->switches;
    uint32_t from = embedding->switch_of[parent];
    uint32_t best = NONE;
    uint64_t least = UINT64_MAX;
    for (uint32_t i = switches->starts[from]; i < switches->starts[from + 1]; i++) {
        uint32_t id = switches->arcs[i].to;
        if (fits(embedding, block, id)) {
            uint64_t score = (uint64_t)misfit(embedding, block, parent, id) << 32 |
                             random_next(&embedding->random) >> 32;
            best = score < least ? id : best;
            least = MIN(score, least);
        }
    }
    return best;
}

static void put(struct embedding *embedding, uint32_t block, uint32_t id, uint32_t *placed)
{
    embedding->switch_of[block] = id;
    embedding->is_taken[id - embedding->mapping->first_switch] = true;
    embedding->order[(*placed)++] = block;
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
            uint32_t block = heavy->arcs[i].to;
            if (embedding->switch_of[block] != NONE) {
                continue;
            }
            uint32_t id = choose_switch(embedding, block, parent);
            if (id == NONE) {
                return false;
            }
            put(embedding, block, id, &placed);
        }
    }
    return placed == heavy->vertices;
}

// False if some block has too many heavy edges.
static bool drop_light_edges(struct graph *graph)
{
    uint32_t heaviest = 0;
    for (uint32_t i = 0; i < graph->starts[graph->vertices]; i++) {
        heaviest = MAX(heaviest, graph->arcs[i].weight);
    }
    for (uint32_t block = 0, i = 0, kept = 0; block < graph->vertices; block++) {
        for (; i < graph->starts[block + 1]; i++) {
            graph->arcs[kept] = graph->arcs[i];
            kept += graph->arcs[i].weight * LIGHT_RATIO > heaviest;
        }
        graph->starts[block + 1] = kept;
        if (kept - graph->starts[block] > MOST_PARTNERS) {
            return false;
        }
    }
    return true;
}

static bool has_equal_sites(const struct mapping *mapping)
{
    bool is_equal = true;
    for (uint32_t site = 1; is_equal && site <= mapping->sites; site++) {
        is_equal = mapping->first_seats[site] == (uint64_t)site * mapping->first_seats[1];
    }
    return is_equal;
}

bool mapping_embed(const struct mapping *mapping, uint32_t *seat_of, bool *is_found)
{
    *is_found = false;
    if (!has_equal_sites(mapping)) {
        return true;
    }
    uint32_t ranks = mapping->traffic.vertices;
    uint32_t seats = mapping->first_seats[1];
    uint32_t *block_of = calloc(ranks, sizeof *block_of);
    struct embedding embedding = {
        .mapping = mapping,
        .switch_of = calloc(mapping->sites, sizeof *embedding.switch_of),
        .order = calloc(mapping->sites, sizeof *embedding.order),
        .is_taken = calloc(mapping->sites, sizeof *embedding.is_taken),
        .random = random_stream(mapping->seed, 0),
    };
    bool ok = block_of && embedding.switch_of && embedding.order && embedding.is_taken;
    for (uint32_t rank = 0; ok && rank < ranks; rank++) {
        block_of[rank] = seat_of[rank] / seats;
    }
    ok = ok && graph_contract(&mapping->traffic, block_of, mapping->sites, &embedding.heavy);
    if (ok && drop_light_edges(&embedding.heavy)) {
        for (int i = 0; i < TRIES && !*is_found; i++) {
            *is_found = grow(&embedding);
        }
    }
    for (uint32_t rank = 0; *is_found && rank < ranks; rank++) {
        uint32_t site = embedding.switch_of[block_of[rank]] - mapping->first_switch;
        seat_of[rank] = site * seats + seat_of[rank] % seats;
    }
    graph_clear(&embedding.heavy);
    free(block_of);
    free(embedding.switch_of);
    free(embedding.order);
    free(embedding.is_taken);
    return ok;
}
