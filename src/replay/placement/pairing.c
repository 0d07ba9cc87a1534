// SPDX-License-Identifier: BSD-3-Clause
// Orders ranks by pairing them along heavy edges, then the pairs, and so on. Pairs are laid side
// by side wherever they can be, so a stencil falls into the regular blocks that suit a tree.
#include "replay/placement/mapping.h"

enum { MOST_PARTNERS = 32 }; // the work for a pair is the cube of this
#define NONE UINT32_MAX

struct pairing {
    const struct graph *graph;
    uint32_t *pair_of;      // each vertex, or NONE
    uint32_t (*members)[2]; // the same twice, for a vertex that is left over
    uint32_t count;
};

static void pair_up(struct pairing *pairing, uint32_t a, uint32_t b)
{
    pairing->pair_of[a] = pairing->pair_of[b] = pairing->count;
    pairing->members[pairing->count][0] = a;
    pairing->members[pairing->count++][1] = b;
}

// Makes the pairs that form a square with this one, and are about as heavy.
static void pair_beside(struct pairing *pairing, uint32_t a, uint32_t b)
{
    const struct graph *graph = pairing->graph;
    uint32_t weight = graph_weight(graph, a, b);
    for (uint32_t i = graph->starts[a]; weight > 0 && i < graph->starts[a + 1]; i++) {
        uint32_t c = graph->arcs[i].to;
        for (uint32_t k = graph->starts[c]; pairing->pair_of[c] == NONE && k < graph->starts[c + 1];
             k++) {
            struct arc arc = graph->arcs[k];
            if (pairing->pair_of[arc.to] == NONE && arc.weight > weight / 4 * 3 &&
                graph_weight(graph, b, arc.to) > 0) {
                pair_up(pairing, c, arc.to);
            }
        }
    }
}

// Whether the edge forms a square with two vertices of different pairs.
static bool runs_across_pairs(const struct pairing *pairing, uint32_t a, uint32_t b)
{
    const struct graph *graph = pairing->graph;
    for (uint32_t i = graph->starts[a]; i < graph->starts[a + 1]; i++) {
        uint32_t c = graph->arcs[i].to;
        for (uint32_t k = graph->starts[b]; pairing->pair_of[c] != NONE && k < graph->starts[b + 1];
             k++) {
            uint32_t d = graph->arcs[k].to;
            if (pairing->pair_of[d] != NONE && pairing->pair_of[d] != pairing->pair_of[c] &&
                graph_weight(graph, c, d) > 0) {
                return true;
            }
        }
    }
    return false;
}

// Takes the heaviest edge, and of equal ones that which goes on in the direction of the pairs.
static void pair_anew(struct pairing *pairing, uint32_t a)
{
    const struct graph *graph = pairing->graph;
    uint32_t best = a;
    uint64_t best_score = 0;
    for (uint32_t i = graph->starts[a]; i < graph->starts[a + 1]; i++) {
        struct arc arc = graph->arcs[i];
        if (pairing->pair_of[arc.to] == NONE) {
            uint64_t score = 2 * (uint64_t)arc.weight + !runs_across_pairs(pairing, a, arc.to);
            best = score > best_score ? arc.to : best;
            best_score = MAX(score, best_score);
        }
    }
    pair_up(pairing, a, best);
}

static uint32_t unpaired_neighbour(const struct pairing *pairing, uint32_t vertex)
{
    const struct graph *graph = pairing->graph;
    for (uint32_t i = graph->starts[vertex]; i < graph->starts[vertex + 1]; i++) {
        if (pairing->pair_of[graph->arcs[i].to] == NONE) {
            return graph->arcs[i].to;
        }
    }
    return NONE;
}

// Grows outward from the pairs there are, which leaves no gaps between them.
static void pair_all(struct pairing *pairing)
{
    uint32_t vertices = pairing->graph->vertices;
    for (uint32_t v = 0; v < vertices; v++) {
        pairing->pair_of[v] = NONE;
    }
    for (uint32_t copied = 0, surrounded = 0, start = 0; start < vertices;) {
        if (copied < pairing->count) {
            pair_beside(pairing, pairing->members[copied][0], pairing->members[copied][1]);
            copied++;
        } else if (surrounded < 2 * pairing->count) {
            uint32_t next =
                unpaired_neighbour(pairing, pairing->members[surrounded / 2][surrounded % 2]);
            if (next == NONE) {
                surrounded++;
            } else {
                pair_anew(pairing, next);
            }
        } else if (pairing->pair_of[start] == NONE) {
            pair_anew(pairing, start);
        } else {
            start++;
        }
    }
}

static bool is_sparse(const struct graph *graph)
{
    for (uint32_t v = 0; v < graph->vertices; v++) {
        if (graph->starts[v + 1] - graph->starts[v] > MOST_PARTNERS) {
            return false;
        }
    }
    return true;
}

bool order_by_pairing(const struct graph *graph, uint32_t *order)
{
    for (uint32_t v = 0; v < graph->vertices; v++) {
        order[v] = v;
    }
    if (graph->vertices <= 2 || !is_sparse(graph)) {
        return true;
    }
    struct pairing pairing = {graph, calloc(graph->vertices, sizeof *pairing.pair_of),
                              calloc(graph->vertices, sizeof *pairing.members), 0};
    uint32_t *pair_order = calloc(graph->vertices, sizeof *pair_order);
    struct graph pairs = {0};
    bool ok = pairing.pair_of && pairing.members && pair_order;
    if (ok) {
        pair_all(&pairing);
    }
    // Where few vertices find a partner, further rounds would gain as little.
    if (ok && pairing.count <= graph->vertices / 4 * 3) {
        ok = graph_contract(graph, pairing.pair_of, pairing.count, &pairs) &&
             order_by_pairing(&pairs, pair_order);
        for (uint32_t i = 0; ok && i < pairing.count; i++) {
            const uint32_t *members = pairing.members[pair_order[i]];
            *order++ = members[0];
            if (members[1] != members[0]) {
                *order++ = members[1];
            }
        }
    }
    graph_clear(&pairs);
    free(pairing.pair_of);
    free(pairing.members);
    free(pair_order);
    return ok;
}
