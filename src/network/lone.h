// SPDX-License-Identifier: BSD-3-Clause
// How long a message would take with the network to itself.
#ifndef WATTIF_NETWORK_LONE_H
#define WATTIF_NETWORK_LONE_H

#include "network/network.h"

struct lone_time {
    ps_t card_ps; // the network card's gap
    ps_t latency_ps;
    ps_t bandwidth_ps;
    ps_t stalled_ps; // for credits, where a buffer is too small for its link's latency
};

struct lone_routes;

// NULL when memory runs out. Asking changes nothing in the network.
struct lone_routes *lone_routes_create(const struct network *network);
void lone_routes_destroy(struct lone_routes *routes); // accepts NULL

struct lone_time lone_time_of(struct lone_routes *routes, struct seat from, uint32_t to_node,
                              uint64_t bytes);

// How long it keeps its node's ways out busy, whatever its route.
ps_t lone_leaving_ps(const struct lone_routes *routes, uint64_t bytes);

#endif
