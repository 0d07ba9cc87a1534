// SPDX-License-Identifier: BSD-3-Clause
// Reads CODES' dragonfly and slim fly.
#include "network/codes_reading.h"

#include <strings.h>

#include "network/topology.h"

static void read_links(struct codes_reading *reading)
{
    codes_copy(reading, "local_bandwidth", "link.bandwidth", 5.25, "GiB/s");
    codes_copy(reading, "global_bandwidth", "link.global_bandwidth", 4.7, "GiB/s");
    codes_copy(reading, "cn_bandwidth", "link.node_bandwidth", 5.25, "GiB/s");
    codes_copy(reading, "local_vc_size", "link.buffer", 1024, "B");
    codes_copy(reading, "global_vc_size", "link.global_buffer", 2048, "B");
    codes_copy(reading, "cn_vc_size", "link.node_buffer", 1024, "B");
}

void codes_read_dragonfly(struct codes_reading *reading)
{
    uint32_t routers = codes_count(reading, "num_routers", 4);
    uint32_t nodes = routers / 2;
    uint32_t repetitions = codes_count(reading, "repetitions", REQUIRED);
    double most_groups = (double)routers * nodes + 1;
    if (repetitions % routers != 0 || repetitions > most_groups * routers) {
        codes_refuse(reading, "repetitions", "%u routers are not up to %.0f whole groups of %u",
                     repetitions, most_groups, routers);
    }
    codes_expect(reading, "modelnet_dragonfly", nodes, "half of num_routers");
    codes_expect(reading, "modelnet_dragonfly_router", 1, "a repetition is one router");
    codes_set(reading, "num_routers", "topology.group_size", "%u", routers);
    codes_set(reading, "num_routers", "topology.nodes_per_switch", "%u", nodes);
    codes_set(reading, "repetitions", "topology.groups", "%u", repetitions / routers);
    reading->machine->topology.global_links = 1;
    const char *routing = codes_word(reading, "routing", NULL);
    codes_set(reading, "routing", "topology.routing", "%s",
              strcasecmp(routing, "prog-adaptive") == 0 ? "progressive" : routing);
    read_links(reading);
    static const char *const credit_keys[] = {"credit_size",        "credit_delay",
                                              "local_credit_delay", "global_credit_delay",
                                              "cn_credit_delay",    "auto_credit_delay"};
    for (size_t i = 0; i < COUNT_OF(credit_keys); i++) {
        codes_note_no_effect(reading, credit_keys[i], ": a credit takes its link's latency");
    }
}

// Builds the network once now, while a fault can still be given its line.
static void check_generators(struct codes_reading *reading)
{
    struct topology trial = {0};
    wattif_error cause;
    if (reading->status == WATTIF_OK &&
        topology_build(&reading->machine->topology, 1, &trial, &cause) != WATTIF_OK) {
        const char *key = text_starts_with(cause.text, "topology.x_prime") ? "generator_set_X_prime"
                          : text_starts_with(cause.text, "topology.x")     ? "generator_set_X"
                                                                           : "num_routers";
        codes_refuse(reading, key, "%s", cause.text);
    }
    topology_clear(&trial);
}

void codes_read_slimfly(struct codes_reading *reading)
{
    struct machine_topology *topology = &reading->machine->topology;
    codes_expect(reading, "sf_type", 0, "wattif has no model of CODES' slim fly with rails");
    codes_expect(reading, "num_rails", 1, "wattif has no model of CODES' slim fly with rails");
    codes_copy(reading, "num_routers", "topology.q", REQUIRED, "");
    codes_copy(reading, "num_terminals", "topology.nodes_per_switch", 2, "");
    codes_set(reading, "generator_set_X", "topology.x", "%s",
              codes_word(reading, "generator_set_X", NULL));
    codes_set(reading, "generator_set_X_prime", "topology.x_prime", "%s",
              codes_word(reading, "generator_set_X_prime", NULL));
    check_generators(reading);
    codes_expect(reading, "repetitions", 2.0 * topology->q * topology->q,
                 "twice the square of num_routers");
    codes_expect(reading, "global_channels", topology->q, "num_routers");
    codes_expect(reading, "local_channels", topology->generators[0].count,
                 "the length of generator_set_X");
    codes_expect(reading, "modelnet_slimfly", topology->nodes_per_switch, "num_terminals");
    codes_expect(reading, "modelnet_slimfly_router", 1, "a repetition is one router");
    codes_set(reading, "routing", "topology.routing", "%s", codes_word(reading, "routing", NULL));
    if (codes_count(reading, "num_vcs", 4) != 4) {
        codes_note_no_effect(reading, "num_vcs", ": there is a virtual channel for each hop");
    }
    read_links(reading);
}
