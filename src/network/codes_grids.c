// SPDX-License-Identifier: BSD-3-Clause
// Reads CODES' torus and express mesh.
#include "network/codes_reading.h"

#include <strings.h>

static void read_dims(struct codes_reading *reading)
{
    struct machine *machine = reading->machine;
    codes_set(reading, "dim_length", "topology.dims", "%s",
              codes_word(reading, "dim_length", NULL));
    double switches = 1;
    for (uint32_t i = 0; i < machine->topology.dims.count; i++) {
        switches *= machine->topology.dims.items[i];
    }
    codes_expect(reading, "n_dims", machine->topology.dims.count, "the length of dim_length");
    codes_expect(reading, "repetitions", switches, "the product of dim_length");
}

void codes_read_torus(struct codes_reading *reading)
{
    struct machine *machine = reading->machine;
    read_dims(reading);
    codes_expect(reading, "modelnet_torus", 1, "each node is a router");
    machine->topology.nodes_per_switch = 1;
    codes_copy(reading, "link_bandwidth", "link.bandwidth", 2, "GiB/s");
    codes_copy(reading, "cn_bandwidth", "node.injection", 20, "GiB/s");
    codes_copy(reading, "buffer_size", "link.buffer", 2048, "B");
    if (strcasecmp(codes_word(reading, "routing", "static"), "static") != 0) {
        codes_note_no_effect(reading, "routing",
                             " on a CODES torus; --set topology.routing changes it");
    }
    machine->conventions.full_packets = true;
    machine->conventions.injection_per_link = true;
    machine->conventions.latency_blocks_link = true;
}

void codes_read_express_mesh(struct codes_reading *reading)
{
    struct machine_topology *topology = &reading->machine->topology;
    read_dims(reading);
    codes_copy(reading, "gap", "topology.gap", REQUIRED, "");
    codes_copy(reading, "num_cn", "topology.nodes_per_switch", REQUIRED, "");
    codes_expect(reading, "modelnet_express_mesh", topology->nodes_per_switch, "num_cn");
    codes_expect(reading, "modelnet_express_mesh_router", 1, "a repetition is one router");
    codes_set(reading, "routing", "topology.routing", "%s",
              codes_word(reading, "routing", "static"));
    uint32_t channels = topology->routing == ROUTING_STATIC ? 1 : 2;
    if (codes_count(reading, "num_vcs", channels) != channels) {
        codes_note_no_effect(reading, "num_vcs",
                             ": static routing has one virtual channel, and adaptive routing two");
    }
    codes_copy(reading, "link_bandwidth", "link.bandwidth", 5.25, "GiB/s");
    codes_copy(reading, "cn_bandwidth", "link.node_bandwidth", 5.25, "GiB/s");
    codes_copy(reading, "vc_size", "link.buffer", 32768, "B");
    codes_copy(reading, "cn_vc_size", "link.node_buffer", 65536, "B");
}
