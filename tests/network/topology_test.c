// SPDX-License-Identifier: BSD-3-Clause
// Topologies are wired as stated, and their routes arrive.
#include "support/check.h"

#include <stdio.h>
#include <stdlib.h>

#include "network/topology.h"
#include "support/machines.h"

static struct topology build(const struct machine *machine, uint32_t nodes)
{
    struct topology topology;
    wattif_error err;
    assert_ok(topology_build(&machine->topology, nodes, &topology, &err), &err);
    return topology;
}

static uint32_t links_between(const struct topology *topology, uint32_t from, uint32_t to)
{
    uint32_t links = 0;
    for (uint32_t port = 0; port < topology->radix; port++) {
        struct wire wire = topology_wire(topology, from, port);
        links += wire.kind >= LINK_LOCAL && wire.peer == to;
    }
    return links;
}

// On an idle network.
static uint32_t hops(const struct topology *topology, uint32_t from, uint32_t to,
                     struct random *random)
{
    static struct channel idle[256];
    assert_true(topology->radix < COUNT_OF(idle));
    for (size_t i = 0; i <= topology->radix; i++) {
        idle[i] = (struct channel){.credit_at = PS_NEVER, .room = 2};
    }
    struct heading heading = {.to_switch = to};
    uint32_t count = 0;
    for (; from != to; count++) {
        struct router router = {from, 0, 0, idle, random};
        struct hop hop = topology->ops->route(topology, &router, &heading, 0);
        struct wire wire = topology_wire(topology, from, hop.port);
        assert_true(hop.port < topology->radix && hop.virtual_channel < topology->virtual_channels);
        assert_true(wire.kind >= LINK_LOCAL && count < 2 * topology->switches);
        from = wire.peer;
    }
    return count;
}

TEST(links_go_both_ways_and_routes_arrive)
{
    for (uint64_t seed = 0; seed < 300; seed++) {
        struct random random = random_stream(seed, 0);
        uint32_t nodes = 1 + random_below(&random, 40);
        struct machine machine = random_machine(&random, nodes);
        struct topology topology = build(&machine, nodes);
        assert_true(topology.nodes >= nodes);
        for (uint32_t a = 0; a < MIN(topology.switches, 40); a++) {
            for (uint32_t b = 0; b < topology.switches; b++) {
                assert_int_equal(links_between(&topology, a, b), links_between(&topology, b, a));
                if (a < topology.node_switches && b < topology.node_switches) {
                    hops(&topology, a, b, &random);
                }
            }
        }
        topology_clear(&topology);
    }
}

static void check_counts(const char *yaml, uint32_t needed, uint32_t nodes, uint32_t switches,
                         uint64_t cables, uint32_t diameter)
{
    struct machine machine = machine_from(yaml);
    struct topology topology = build(&machine, needed);
    assert_int_equal(topology.nodes, nodes);
    assert_int_equal(topology.switches, switches);
    assert_int_equal(topology_cables(&topology), cables);
    struct random random = random_stream(0, 0);
    uint32_t longest = 0;
    for (uint32_t to = 0; to < topology.node_switches; to++) {
        uint32_t length = hops(&topology, 1, to, &random);
        longest = MAX(longest, length);
    }
    assert_int_equal(longest, diameter);
    topology_clear(&topology);
}

TEST(sizes_follow_the_textbook)
{
    check_counts("topology: {kind: torus}", 512, 512, 512, 3 * 512, 12);
    // A k-ary fat tree has k^3/4 nodes, 5k^2/4 switches and three cables for each node.
    check_counts("topology: {kind: fattree, nodes_per_switch: 4}", 128, 128, 80, 3 * 128, 4);
    check_counts("topology: {kind: fattree}", 512, 512, 32 + 16, 2 * 512, 2);
    check_counts("topology: {kind: fattree, nodes_per_switch: 24, taper: 3}", 768, 768, 32 + 8,
                 768 + 256, 2);
    // The balanced dragonfly with 8 switches in a group.
    check_counts("topology: {kind: dragonfly, nodes_per_switch: 4, group_size: 8}", 1056, 1056, 264,
                 1056 + 33 * 28 + 33 * 16, 3);
    // Hoffman and Singleton's graph has 50 vertices of degree 7.
    check_counts("topology: {kind: slimfly}", 200, 200, 50, 200 + 175, 2);
    // Besta and Hoefler's example has 722 switches with 29 links and 15 nodes.
    check_counts("topology: {kind: slimfly}", 10000, 10830, 722, 10830 + 722 * 29 / 2, 2);
    check_counts("topology: {kind: hyperx}", 512, 512, 512, 512 + 512 * 21 / 2, 3);
    // A row of 8 has 7, 5, 3 and 1 links of the odd lengths, and an even distance takes two.
    check_counts("topology: {kind: express-mesh, dims: 8x8, gap: 2}", 1, 64, 64, 64 + 16 * 16, 4);
}

// Floyd and Warshall's distances, from the wires alone.
static void check_routes_are_shortest(const struct machine *machine, uint32_t nodes)
{
    enum { MOST = 250 };
    static uint16_t distance[MOST][MOST];
    struct topology topology = build(machine, nodes);
    uint32_t count = topology.switches;
    assert_true(count <= MOST);
    for (uint32_t a = 0; a < count; a++) {
        for (uint32_t b = 0; b < count; b++) {
            distance[a][b] = a == b ? 0 : links_between(&topology, a, b) ? 1 : MOST;
        }
    }
    for (uint32_t via = 0; via < count; via++) {
        for (uint32_t a = 0; a < count; a++) {
            for (uint32_t b = 0; b < count; b++) {
                distance[a][b] = MIN(distance[a][b], distance[a][via] + distance[via][b]);
            }
        }
    }
    struct random random = random_stream(0, 0);
    for (uint32_t a = 0; a < topology.node_switches; a++) {
        for (uint32_t b = 0; b < topology.node_switches; b++) {
            assert_int_equal(hops(&topology, a, b, &random), distance[a][b]);
        }
    }
    topology_clear(&topology);
}

TEST(idle_slim_flies_and_graphs_take_shortest_paths)
{
    struct machine machine = machine_from("topology: {kind: slimfly}");
    static const uint32_t primes[] = {2, 3, 5, 7, 11};
    for (size_t i = 0; i < COUNT_OF(primes); i++) {
        machine.topology.q = primes[i];
        check_routes_are_shortest(&machine, 1);
    }
    for (uint64_t seed = 0; seed < 200; seed++) {
        struct random random = random_stream(seed, 0);
        machine = random_machine(&random, 30);
        if (machine.topology.kind == TOPOLOGY_EDGE_LIST &&
            machine.topology.routing != ROUTING_NONMINIMAL) {
            machine.topology.rails = 1;
            check_routes_are_shortest(&machine, 30);
        }
    }
}

static void check_wiring(const char *conf, const char *wiring)
{
    const char *shared = getenv("SHARED");
    FILE *file = fopen(label_format("%s/tracer/data/%s", shared ? shared : "", wiring).text, "r");
    if (!file) {
        print_message("skipped: the public test files are absent\n");
        skip();
    }
    struct machine machine;
    struct notes notes = {0};
    wattif_error err;
    assert_ok(
        machine_load(label_format("%s/tracer/data/%s", shared, conf).text, &machine, &notes, &err),
        &err);
    struct topology topology = build(&machine, 1);
    uint64_t cables = 0;
    for (char line[64], *rest = NULL; fgets(line, sizeof line, file); cables++) {
        uint32_t from = (uint32_t)strtoul(line, &rest, 10);
        assert_true(links_between(&topology, from, (uint32_t)strtoul(rest, NULL, 10)) > 0);
    }
    assert_int_equal(cables, topology_cables(&topology) - topology.nodes);
    fclose(file);
    topology_clear(&topology);
    notes_clear(&notes);
}

TEST(codes_networks_are_wired_as_codes_wires_them)
{
    check_wiring("examples/conf/fattree.conf", "wiring-fattree.txt");
    check_wiring("conf/slimfly-150.conf", "wiring-slimfly-150.txt");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(links_go_both_ways_and_routes_arrive),
        cmocka_unit_test(sizes_follow_the_textbook),
        cmocka_unit_test(idle_slim_flies_and_graphs_take_shortest_paths),
        cmocka_unit_test(codes_networks_are_wired_as_codes_wires_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
