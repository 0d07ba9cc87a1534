// SPDX-License-Identifier: BSD-3-Clause
// Refines a mapping by swapping ranks, taking a swap for the worse less and less readily.
// Recursive bisection cannot undo its early cuts, which matters most on a torus.
// The cost is the sum of weight times distance. Only integers decide, so the answer is the same
// on every machine.
#include <string.h>

#include "replay/placement/mapping.h"

enum {
    MOST_SITES = 8192,
    NEAR_SITES = 8,
    STAGES = 64,
    SWAPS_PER_RANK = 4000,
    MOST_ARC_VISITS = 400000000,  // at an effort of 1
    NODE_DISTANCE = 2 * HOP_COST, // to the switch and back
    FAR = UINT8_MAX,
};

struct spot {
    uint32_t site;
    uint32_t node;
};

struct annealing {
    struct mapping *mapping;
    uint32_t ranks;
    uint8_t *distances; // between each two sites
    uint32_t (*near)[NEAR_SITES];
    struct spot *spots; // of each rank
    uint32_t *seat_of;
    uint32_t *rank_on;  // each seat
    int64_t least_cost; // that of the mapping's answer
    struct random random;
};

// Shortest paths by correcting labels, which is quick where there are few different weights.
// `queue` is a ring with room for every switch, and none is in it twice.
static void measure_from(const struct graph *graph, uint32_t source, uint8_t *reach,
                         uint32_t *queue, bool *is_queued)
{
    memset(reach, FAR, graph->vertices);
    reach[source] = 0;
    queue[0] = source;
    for (uint32_t head = 0, tail = 1; head != tail; head = head < graph->vertices ? head + 1 : 0) {
        uint32_t from = queue[head];
        is_queued[from] = false;
        for (uint32_t i = graph->starts[from]; i < graph->starts[from + 1]; i++) {
            struct arc arc = graph->arcs[i];
            if (reach[from] + arc.weight >= reach[arc.to]) {
                continue;
            }
            reach[arc.to] = (uint8_t)(reach[from] + arc.weight);
            if (!is_queued[arc.to]) {
                is_queued[arc.to] = true;
                queue[tail] = arc.to;
                tail = tail < graph->vertices ? tail + 1 : 0;
            }
        }
    }
}

// The site itself comes first, and fills the list where there are few.
static void find_near(const uint8_t *distances, uint32_t sites, uint32_t site, uint32_t *near)
{
    for (uint32_t i = 0; i < NEAR_SITES; i++) {
        near[i] = site;
    }
    for (uint32_t step = 1; step < sites; step++) {
        uint32_t other = site + step - (site + step < sites ? 0 : sites);
        uint32_t at = MIN(step, NEAR_SITES);
        for (; distances[near[at - 1]] > distances[other]; at--) {
            near[MIN(at, NEAR_SITES - 1)] = near[at - 1];
        }
        if (at < NEAR_SITES) {
            near[at] = other;
        }
    }
}

static bool measure(struct annealing *annealing)
{
    const struct mapping *mapping = annealing->mapping;
    uint32_t switches = mapping->switches->vertices;
    uint8_t *reach = malloc(switches);
    uint32_t *queue = calloc(switches + 1, sizeof *queue);
    bool *is_queued = calloc(switches, sizeof *is_queued);
    bool ok = reach && queue && is_queued;
    for (uint32_t site = 0; ok && site < mapping->sites; site++) {
        uint8_t *row = &annealing->distances[(size_t)site * mapping->sites];
        measure_from(mapping->switches, mapping->first_switch + site, reach, queue, is_queued);
        memcpy(row, reach + mapping->first_switch, mapping->sites);
        find_near(row, mapping->sites, site, annealing->near[site]);
    }
    free(reach);
    free(queue);
    free(is_queued);
    return ok;
}

// What the rank's traffic would cost from `spot`, apart from that with `other`.
static inline int64_t cost_at(const struct annealing *annealing, uint32_t rank, struct spot spot,
                              uint32_t other)
{
    const struct graph *traffic = &annealing->mapping->traffic;
    const uint8_t *row = &annealing->distances[(size_t)spot.site * annealing->mapping->sites];
    int64_t cost = 0;
    for (uint32_t i = traffic->starts[rank]; i < traffic->starts[rank + 1]; i++) {
        struct arc arc = traffic->arcs[i];
        struct spot there = annealing->spots[arc.to];
        uint32_t distance = row[there.site] + (there.node != spot.node) * NODE_DISTANCE;
        cost += arc.to == other ? 0 : arc.weight * distance;
    }
    return cost;
}

static int64_t total_cost(const struct annealing *annealing)
{
    int64_t cost = 0;
    for (uint32_t rank = 0; rank < annealing->ranks; rank++) {
        cost += cost_at(annealing, rank, annealing->spots[rank], rank);
    }
    return cost;
}

// Makes the rest of the state agree with `rank_on`.
static void settle(struct annealing *annealing)
{
    const struct mapping *mapping = annealing->mapping;
    for (uint32_t site = 0; site < mapping->sites; site++) {
        for (uint32_t seat = mapping->first_seats[site]; seat < mapping->first_seats[site + 1];
             seat++) {
            annealing->seat_of[annealing->rank_on[seat]] = seat;
            annealing->spots[annealing->rank_on[seat]] =
                (struct spot){site, mapping->seats[seat].node};
        }
    }
}

// A rank that sits at or near the site of one of this rank's partners.
static uint32_t propose(struct annealing *annealing, uint32_t rank)
{
    const struct mapping *mapping = annealing->mapping;
    struct random *random = &annealing->random;
    uint32_t first = mapping->traffic.starts[rank];
    uint32_t partners = mapping->traffic.starts[rank + 1] - first;
    if (partners == 0) {
        return rank;
    }
    uint32_t partner = mapping->traffic.arcs[first + random_below(random, partners)].to;
    uint32_t site = annealing->spots[partner].site;
    uint32_t seats = mapping->first_seats[site + 1] - mapping->first_seats[site];
    if (seats == 1 || random_below(random, 2)) {
        site = annealing->near[site][random_below(random, NEAR_SITES)];
        seats = mapping->first_seats[site + 1] - mapping->first_seats[site];
    }
    return annealing->rank_on[mapping->first_seats[site] + random_below(random, seats)];
}

// The chance of taking a swap halves for each `heat` that it costs.
static void try_swap(struct annealing *annealing, uint32_t a, int64_t heat)
{
    uint32_t b = propose(annealing, a);
    struct spot of_a = annealing->spots[a];
    struct spot of_b = annealing->spots[b];
    if (of_a.node == of_b.node) {
        return;
    }
    int64_t rise = cost_at(annealing, a, of_b, b) - cost_at(annealing, a, of_a, b) +
                   cost_at(annealing, b, of_a, a) - cost_at(annealing, b, of_b, a);
    uint64_t luck = random_next(&annealing->random);
    int64_t bearable = heat * __builtin_clzll(luck | 1) + (heat * (int64_t)(luck & 0xff) >> 8);
    if (rise > bearable) {
        return;
    }
    uint32_t seat = annealing->seat_of[a];
    annealing->seat_of[a] = annealing->seat_of[b];
    annealing->seat_of[b] = seat;
    annealing->rank_on[annealing->seat_of[a]] = a;
    annealing->rank_on[seat] = b;
    annealing->spots[a] = of_b;
    annealing->spots[b] = of_a;
}

static void keep_if_best(struct annealing *annealing)
{
    int64_t cost = total_cost(annealing);
    if (cost <= annealing->least_cost) {
        annealing->least_cost = cost;
        memcpy(annealing->mapping->seat_of, annealing->seat_of,
               annealing->ranks * sizeof *annealing->seat_of);
    }
}

static void adopt(struct annealing *annealing, const uint32_t *seat_of)
{
    for (uint32_t rank = 0; rank < annealing->ranks; rank++) {
        annealing->rank_on[seat_of[rank]] = rank;
    }
    settle(annealing);
}

// The cheapest of the answer so far, the order by pairing, its embedding and the ranks' own order.
static bool choose_start(struct annealing *annealing)
{
    adopt(annealing, annealing->mapping->seat_of);
    annealing->least_cost = total_cost(annealing);
    if (!order_by_pairing(&annealing->mapping->traffic, annealing->rank_on)) {
        return false;
    }
    settle(annealing);
    keep_if_best(annealing);
    bool is_embedded = false;
    if (!mapping_embed(annealing->mapping, annealing->seat_of, &is_embedded)) {
        return false;
    }
    adopt(annealing, annealing->seat_of);
    keep_if_best(annealing);
    for (uint32_t rank = 0; rank < annealing->ranks; rank++) {
        annealing->rank_on[rank] = rank;
    }
    settle(annealing);
    keep_if_best(annealing);
    adopt(annealing, annealing->mapping->seat_of);
    return true;
}

static void anneal(struct annealing *annealing, double effort)
{
    const struct graph *traffic = &annealing->mapping->traffic;
    uint32_t arcs = traffic->starts[annealing->ranks];
    int64_t weight = 0;
    for (uint32_t i = 0; i < arcs; i++) {
        weight += traffic->arcs[i].weight;
    }
    uint64_t sweeps = (uint64_t)(effort * fmin(SWAPS_PER_RANK, MOST_ARC_VISITS / (4.0 * arcs)));
    // Hot enough to melt a poor start: two fifths of a rank's traffic going one more hop.
    int64_t hottest = weight * HOP_COST * 2 / 5 / annealing->ranks;
    for (uint64_t stage = 0; stage < STAGES && effort > 0; stage++) {
        int64_t heat = hottest * (int64_t)(STAGES - 1 - stage) / STAGES;
        for (uint64_t i = sweeps * stage / STAGES; i < sweeps * (stage + 1) / STAGES; i++) {
            for (uint32_t rank = 0; rank < annealing->ranks; rank++) {
                try_swap(annealing, rank, heat);
            }
        }
        keep_if_best(annealing);
    }
}

bool mapping_anneal(struct mapping *mapping, double effort)
{
    if (mapping->sites > MOST_SITES) {
        return true;
    }
    uint32_t ranks = mapping->traffic.vertices;
    struct annealing annealing = {
        .mapping = mapping,
        .ranks = ranks,
        .distances = calloc(mapping->sites, mapping->sites),
        .near = calloc(mapping->sites, sizeof *annealing.near),
        .spots = calloc(ranks, sizeof *annealing.spots),
        .seat_of = calloc(ranks, sizeof *annealing.seat_of),
        .rank_on = calloc(ranks, sizeof *annealing.rank_on),
        .random = random_stream(mapping->seed, 0),
    };
    bool ok = annealing.distances && annealing.near && annealing.spots && annealing.seat_of &&
              annealing.rank_on && measure(&annealing) && choose_start(&annealing);
    if (ok) {
        anneal(&annealing, effort);
    }
    free(annealing.distances);
    free(annealing.near);
    free(annealing.spots);
    free(annealing.seat_of);
    free(annealing.rank_on);
    return ok;
}
