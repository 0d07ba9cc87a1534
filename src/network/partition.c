// SPDX-License-Identifier: BSD-3-Clause
// Gives each process a run of neighbouring switches with an equal share of the ranks, and deals
// out the other switches.
#include "network/partition.h"

#include <stdlib.h>

uint32_t *partition_places(const struct fabric *fabric, const uint32_t *ranks_on,
                           uint32_t processes)
{
    const struct topology *topology = &fabric->topology;
    uint32_t *owners = calloc(fabric->places, sizeof *owners);
    if (!owners) {
        return NULL;
    }
    uint64_t ranks = 0;
    for (uint32_t id = 0; id < topology->node_switches; id++) {
        ranks += ranks_on[id];
    }
    uint64_t before = 0;
    for (uint32_t id = 0; id < topology->switches; id++) {
        uint32_t home = topology_home(topology, id);
        if (home != id) {
            owners[id] = owners[home];
        } else if (id < topology->node_switches && ranks_on[id] > 0) {
            owners[id] = (uint32_t)(before * processes / MAX(ranks, 1));
            before += ranks_on[id];
        } else {
            owners[id] = id % processes;
        }
    }
    for (uint32_t node = 0; node < topology->nodes; node++) {
        owners[fabric_place_of_node(fabric, node)] = owners[node / topology->nodes_per_switch];
    }
    return owners;
}
