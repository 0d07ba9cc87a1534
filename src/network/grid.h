// SPDX-License-Identifier: BSD-3-Clause
// Switches at the points of a box, numbered along dimension 0 first: what a torus and an express
// mesh share.
#ifndef WATTIF_NETWORK_GRID_H
#define WATTIF_NETWORK_GRID_H

#include "network/topology.h"

enum { GRID_MOST_DIMS = 8 };

struct grid {
    uint32_t dims;
    uint32_t gap; // between the lengths of an express mesh's links
    uint32_t lengths[GRID_MOST_DIMS];
    uint32_t strides[GRID_MOST_DIMS];
    uint32_t first_ports[GRID_MOST_DIMS + 1];
    uint16_t coordinates[]; // `dims` for each switch
};

// Sizes the topology, makes a grid its shape, and starts its summary with the lengths.
// `ports_along` says how many ports a switch needs for a dimension.
wattif_status grid_build(const struct machine_topology *given, struct topology *topology,
                         uint32_t (*ports_along)(uint32_t length, uint32_t gap), wattif_error *err);

struct label grid_name(const struct topology *topology, uint32_t id);

#endif
