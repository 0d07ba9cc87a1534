// SPDX-License-Identifier: BSD-3-Clause
// The forwarding tables of two leaves and two spines.
#include "fuzz/harness.h"
#include "fuzz/replays.h"

wattif_status fuzz_route_tables(struct input input, wattif_error *err)
{
    for (unsigned id = 0; id < 4; id++) {
        input_save(input_part(&input), label_format("tables/0x%08x%08x.lft", id / 2 + 1, id).text);
    }
    struct machine machine = machine_of(
        "topology: {kind: fattree, levels: 2, nodes: 4, nodes_per_switch: 2, spines: 2,\n"
        "           routing: static, tables: tables}\n"
        "link: {bandwidth: 10GB/s}\n"
        "node: {ranks: 4}\n");
    return replay_small((struct replay_request){.machine = &machine}, err);
}
