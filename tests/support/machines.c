// SPDX-License-Identifier: BSD-3-Clause
// Machines for tests.
#include "support/machines.h"

#include "support/check.h"

struct machine machine_from(const char *yaml)
{
    struct machine machine;
    wattif_error err;
    settings_reset(&machine_settings, &machine);
    assert_ok(machine_read_yaml("test", yaml, &machine, &err), &err);
    return machine;
}

static uint32_t from_one_to(struct random *random, uint32_t most)
{
    return 1 + random_below(random, most);
}

static struct machine_topology random_topology(struct random *random, uint32_t nodes)
{
    struct machine_topology topology = {
        .kind = from_one_to(random, TOPOLOGY_DRAGONFLY),
        .routing = from_one_to(random, ROUTING_ADAPTIVE),
        .nodes_per_switch = from_one_to(random, 4),
        .taper = NAN,
    };
    if (topology.kind == TOPOLOGY_TORUS) {
        uint32_t room = topology.nodes_per_switch;
        topology.dims.count = from_one_to(random, 4);
        for (uint32_t d = 1; d < topology.dims.count; d++) {
            room *= topology.dims.items[d] = from_one_to(random, 4);
        }
        topology.dims.items[0] = CEIL_DIV(nodes, room) + random_below(random, 2);
    } else if (topology.kind == TOPOLOGY_FATTREE) {
        topology.levels = 2 + random_below(random, 2);
        topology.taper = from_one_to(random, 3);
        topology.group_size = topology.levels == 3 ? from_one_to(random, 3) : 0;
    } else {
        topology.group_size = from_one_to(random, 4);
        topology.global_links = from_one_to(random, 5);
        topology.routing = from_one_to(random, ROUTING_PROGRESSIVE);
    }
    return topology;
}

struct machine random_machine(struct random *random, uint32_t nodes)
{
    struct machine machine = machine_from("");
    machine.topology = random_topology(random, nodes);
    machine.link.packet_bytes = 128 << random_below(random, 4);
    machine.link.header_bytes = random_below(random, 2) * 32;
    machine.link.switching = random_below(random, 2);
    machine.link.local = (struct machine_cable){
        .bytes_per_s = 1e8 * from_one_to(random, 100),
        .latency_s = 1e-9 * random_below(random, 3) * from_one_to(random, 500),
        .buffer_bytes =
            machine.link.packet_bytes * (machine.topology.kind == TOPOLOGY_TORUS ? 2 : 1),
    };
    machine.link.global.bytes_per_s = machine.link.local.bytes_per_s / from_one_to(random, 3);
    machine.node.ranks = from_one_to(random, 3);
    machine.node.order = random_below(random, 2);
    machine.node.injection_bytes_per_s =
        random_below(random, 2) ? INFINITY : 1e8 * from_one_to(random, 100);
    machine.node.message_gap_s = 1e-8 * random_below(random, 3);
    machine.node.queues = random_below(random, 3);
    machine.node.scheduler = random_below(random, 2);
    machine.mpi.eager_limit_bytes = random_below(random, 3) * 2000;
    machine.mpi.collectives = random_below(random, 3);
    machine.mpi.progress = random_below(random, 2);
    machine.mpi.rendezvous = random_below(random, 2);
    machine.mpi.overhead_s = 1e-7 * random_below(random, 3);
    machine.mpi.nic_delay_s = 1e-7 * random_below(random, 3);
    machine.conventions.eager_costs = random_below(random, 2);
    return machine;
}
