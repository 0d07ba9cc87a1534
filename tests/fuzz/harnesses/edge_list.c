// SPDX-License-Identifier: BSD-3-Clause
// The cables of a machine as an edge list.
#include "fuzz/harness.h"
#include "fuzz/replays.h"

wattif_status fuzz_edge_list(struct input input, wattif_error *err)
{
    input_save(input, "edges");
    struct machine machine =
        machine_of("topology: {kind: edge-list, file: edges, nodes_per_switch: 2}\n"
                   "link: {bandwidth: 10GB/s}\n"
                   "node: {ranks: 2}\n");
    return replay_on(&machine, err);
}
