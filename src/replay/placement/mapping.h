// SPDX-License-Identifier: BSD-3-Clause
// The problem of giving each rank of a job one of its seats, so that traffic has little way to go.
#ifndef WATTIF_REPLAY_PLACEMENT_MAPPING_H
#define WATTIF_REPLAY_PLACEMENT_MAPPING_H

#include "replay/placement/graph.h"

// A site is a switch on which the job has seats. Sites are consecutive switches.
struct mapping {
    struct graph traffic;
    const struct graph *switches;
    uint32_t seed;
    const struct seat *seats; // one for each rank, site after site
    uint32_t first_switch;
    uint32_t sites;
    uint32_t *first_seats; // of each site, and then the end of all
    uint32_t *seat_of;     // each rank: the answer
};

// embed.c: moves the ranks of each site together, so that all heavy traffic goes one hop, if it
// finds a way. False when memory runs out.
bool mapping_embed(const struct mapping *mapping, uint32_t *seat_of, bool *is_found);

// scotch.c, or no_scotch.c: gives each rank a site. A site may get a few more than it has seats.
wattif_status mapping_by_scotch(const struct mapping *mapping, uint32_t *site_of,
                                wattif_error *err);

// pairing.c: lists the vertices so that those which exchange much are close in the list.
// False when memory runs out.
bool order_by_pairing(const struct graph *graph, uint32_t *order);

// anneal.c: improves the answer, and never leaves one that costs more than the ranks' own order
// or their order by pairing. It needs the distance between each two sites, so it does nothing if
// there are very many. False when memory runs out.
bool mapping_anneal(struct mapping *mapping, double effort);

#endif
