// SPDX-License-Identifier: BSD-3-Clause
// A fat tree's static routes, from a folder with a forwarding table for each switch.
#ifndef WATTIF_NETWORK_ROUTE_TABLES_H
#define WATTIF_NETWORK_ROUTE_TABLES_H

#include "network/topology.h"

// Gives the tree its `routes`, having checked that each goes up, then down, and arrives.
wattif_status route_tables_read(const char *folder, uint32_t first_core, struct topology *tree,
                                wattif_error *err);

// A topology's `route`.
struct hop route_tables_follow(const struct topology *tree, const struct router *router,
                               struct heading *heading, uint32_t slot);

#endif
