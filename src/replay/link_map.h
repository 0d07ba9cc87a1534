// SPDX-License-Identifier: BSD-3-Clause
// The load of a replay's links, on a drawing of bounded size.
#ifndef WATTIF_REPLAY_LINK_MAP_H
#define WATTIF_REPLAY_LINK_MAP_H

#include "network/drawing.h"
#include "replay/replay.h"

// So many dots fit however they are linked.
enum { LINK_MAP_SAFE_DOTS = 64, LINK_MAP_BINS = 40 };

// A bundle's way is one of these, or WAY_FIRST plus its spoke, or else plus the dot it leads to.
enum { WAY_FROM_NODES, WAY_TO_NODES, WAY_FIRST };

enum { LINK_MAP_MOST_BUNDLES = LINK_MAP_SAFE_DOTS * (WAY_FIRST + LINK_MAP_SAFE_DOTS) };

// The links, each in one direction, that go one way from one dot.
struct bundle {
    uint32_t links;
    uint64_t bytes;
    ps_t most_busy_ps;
};

// All links of one kind.
struct link_census {
    uint32_t links;
    uint64_t bytes;
    double busy_ps;
    ps_t most_busy_ps;
    // Those that were ever busy, in equal steps up to the busiest link of any kind.
    uint32_t histogram[LINK_MAP_BINS];
};

// Links of unlimited bandwidth are never busy, and are left out.
struct link_map {
    struct drawing drawing;
    uint32_t ways;
    struct bundle *bundles; // `ways` for each dot; those without links do not count
    struct link_census kinds[LINK_KINDS];
};

// `most_busy_ps` is that of the busiest link. NULL when memory runs out.
struct link_map *link_map_create(const struct fabric *fabric, ps_t most_busy_ps);
void link_map_destroy(struct link_map *map);

#endif
