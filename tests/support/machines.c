// SPDX-License-Identifier: BSD-3-Clause
// Machines for tests.
#include "support/machines.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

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

// A random tree with some more links, in a file that lasts until the next call.
static void write_random_graph(struct random *random, uint32_t node_switches, char *path)
{
    static int file = -1;
    if (file < 0) {
        file = memfd_create("edges", MFD_CLOEXEC);
    }
    assert_true(ftruncate(file, 0) == 0 && lseek(file, 0, SEEK_SET) == 0);
    uint32_t switches = node_switches + 1 + random_below(random, 4);
    dprintf(file, "nodes %u-%u\n", switches - node_switches, switches - 1);
    for (uint32_t id = 1; id < switches; id++) {
        for (uint32_t links = from_one_to(random, 2); links > 0; links--) {
            uint32_t peer = id - from_one_to(random, MIN(id, 5));
            dprintf(file, "%u %u %s\n", id, peer, id % 3 ? "" : "global");
        }
    }
    snprintf(path, SETTING_TEXT_BYTES, "/proc/self/fd/%d", file);
}

static struct machine_topology random_topology(struct random *random, uint32_t nodes)
{
    struct machine_topology topology = {
        .kind = from_one_to(random, TOPOLOGY_EDGE_LIST),
        .routing = from_one_to(random, ROUTING_ADAPTIVE),
        .nodes_per_switch = from_one_to(random, 4),
        .taper = NAN,
    };
    if (topology.kind == TOPOLOGY_TORUS || topology.kind == TOPOLOGY_EXPRESS_MESH) {
        topology.gap = topology.kind == TOPOLOGY_TORUS ? 0 : from_one_to(random, 3);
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
    } else if (topology.kind == TOPOLOGY_EDGE_LIST) {
        write_random_graph(random, CEIL_DIV(nodes, topology.nodes_per_switch), topology.file);
    } else if (topology.kind == TOPOLOGY_DRAGONFLY) {
        topology.group_size = from_one_to(random, 4);
        topology.global_links = from_one_to(random, 5);
        topology.routing = from_one_to(random, ROUTING_PROGRESSIVE);
    }
    if (topology.kind != TOPOLOGY_TORUS && random_below(random, 3) == 0) {
        topology.rails = 2 + random_below(random, 2);
        topology.has_card_per_rail = random_below(random, 3) == 0;
        topology.nodes_per_switch *= topology.has_card_per_rail ? topology.rails : 1;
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
    machine.node.scheduler = random_below(random, 3);
    machine.node.rail_select = random_below(random, 2);
    machine.node.rail_limit_bytes = random_below(random, 3) * 500;
    machine.mpi.eager_limit_bytes = random_below(random, 3) * 2000;
    machine.mpi.collectives = random_below(random, 3);
    machine.mpi.progress = random_below(random, 3);
    machine.mpi.send_buffer_bytes = random_below(random, 2) ? 0 : random_below(random, 20000);
    machine.node.eager_limit_bytes =
        random_below(random, 2) ? NAN : machine.mpi.eager_limit_bytes + random_below(random, 9000);
    machine.mpi.rendezvous = random_below(random, 2);
    machine.mpi.overhead_s = 1e-7 * random_below(random, 3);
    machine.mpi.nic_delay_s = 1e-7 * random_below(random, 3);
    machine.conventions.own_rail_first = random_below(random, 2);
    machine.conventions.eager_costs = random_below(random, 2);
    return machine;
}
