// SPDX-License-Identifier: BSD-3-Clause
// Small programs whose time can be worked out by hand.
#include "support/check.h"

#include "support/machines.h"
#include "support/program.h"

#define SWITCH "topology: {kind: fattree}\nlink: {bandwidth: 1GB/s, latency: 1us, packet: 1000}\n"
#define EAGER "mpi.eager_limit: 1GB\n"

static const double US = 1e-6;

// Each test runs under the model it is listed for.
static const struct network_model *model;

// Destroys the program.
static double predict(struct program *program, const char *yaml)
{
    struct machine machine = machine_from(yaml);
    struct replay_result result;
    wattif_error err;
    assert_ok(program_replay(program, &machine, model, &result, &err), &err);
    double seconds = ps_to_seconds(result.end_ps);
    replay_result_clear(&result);
    program_destroy(program);
    return seconds;
}

static struct program *one_message(uint32_t to, uint64_t bytes)
{
    struct program *program = program_create(to + 1);
    program_message(program, 0, to, bytes);
    return program;
}

TEST(a_message_takes_its_hops_and_its_bytes)
{
    assert_near(predict(one_message(1, 10000), SWITCH), (2 + 10) * US, 1e-5);
    assert_near(predict(one_message(16, 10000), SWITCH), (4 + 10) * US, 1e-5);
    assert_near(predict(one_message(1, 0), SWITCH), 2 * US, 1e-5);
    assert_near(predict(one_message(16, 10000), SWITCH "link.switching: store-and-forward"),
                (4 + 10 + 3) * US, 1e-5);
    assert_near(predict(one_message(1, 10000), SWITCH "link.header: 100"), (2 + 11) * US, 1e-5);
    assert_near(predict(one_message(1, 10000), SWITCH "node.injection: 500MB/s"), (2 + 20) * US,
                1e-5);
}

TEST(efficiency_stretches_a_message_by_its_size)
{
#define CURVED SWITCH "link.efficiency: [1000=0.25, 9000=0.75]\n"
    assert_near(predict(one_message(1, 500), CURVED), (2 + 2) * US, 1e-5);
    assert_near(predict(one_message(1, 5000), CURVED), (2 + (4.0 + 12) / 2) * US, 1e-5);
    assert_near(predict(one_message(1, 30000), CURVED), (2 + 40) * US, 1e-5);
}

TEST(a_node_can_have_its_own_costs)
{
#define NODE \
    SWITCH "mpi: {overhead: 9us, nic_delay: 9us}\nnode: {ranks: 2, overhead: 1us, " \
           "memory_bandwidth: 1GB/s, memory_latency: 3us, memory_efficiency: 1=0.5}\n"
    assert_near(predict(one_message(1, 1000), NODE), (1 + 2 + 3 + 1) * US, 1e-5);
    assert_near(predict(one_message(1, 1000), NODE "node.eager_limit: 999"),
                (1 + 2 * 3.032 + 2 + 3 + 1) * US, 1e-5);
    assert_near(predict(one_message(2, 1000), NODE "node.eager_limit: 999"), (4 * 9 + 2 + 1) * US,
                1e-5);
}

static struct program *send_then_compute(void)
{
    struct program *program = one_message(1, 1000000);
    program_compute(program, 0, 2000 * US);
    return program;
}

TEST(a_send_buffer_lets_the_sender_go_on_early)
{
    assert_near(predict(send_then_compute(), SWITCH), (4 + 1000 + 2000) * US, 1e-3);
    assert_near(predict(send_then_compute(), SWITCH "mpi.send_buffer: 300kB"),
                (4 + 700 + 2000) * US, 1e-3);
    assert_near(predict(send_then_compute(), SWITCH "mpi.send_buffer: 1MB"), (4 + 2000) * US, 1e-3);
    assert_near(predict(one_message(1, 1000000), SWITCH "mpi.send_buffer: 300kB"), (6 + 1000) * US,
                1e-2);
}

// Rank 1 posts its receive when the question has long been there, and then computes.
static struct program *late_receive(void)
{
    struct program *program = program_create(2);
    program_wait(program, 0, program_post(program, 0, OP_SEND, 1, 100000, 0, OP_BLOCKING));
    program_compute(program, 1, 50 * US);
    uint32_t request = program_post(program, 1, OP_RECEIVE, 0, 100000, 0, 0);
    program_compute(program, 1, 500 * US);
    program_wait(program, 1, request);
    return program;
}

TEST(progress_in_waits_leaves_a_question_unread)
{
    assert_near(predict(late_receive(), SWITCH), (50 + 500) * US, 1e-3);
    assert_near(predict(late_receive(), SWITCH "mpi.progress: in-waits"), (50 + 500 + 4 + 100) * US,
                1e-3);
}

// The four nodes of one switch send to those of the next, over one link unless they take detours.
static double between_neighbours(const char *topology, const char *routing)
{
    struct program *program = program_create(8);
    for (uint32_t rank = 0; rank < 4; rank++) {
        program_message(program, rank, rank + 4, 1000000);
    }
    return predict(program, label_format("topology: {%s, nodes_per_switch: 4, routing: %s}\n"
                                         "link.bandwidth: 1GB/s\n" EAGER,
                                         topology, routing)
                                .text);
}

TEST(detours_relieve_a_slim_flys_or_a_hyperxs_direct_link)
{
    assert_near(between_neighbours("kind: slimfly, q: 5", "static"), 4000 * US, 1e-2);
    // A flow keeps the routes it started with, so it adapts less well.
    assert_true(between_neighbours("kind: slimfly, q: 5", "adaptive") <
                (model == &flow_model ? 2500 : 1100) * US);
    assert_true(between_neighbours("kind: slimfly, q: 5", "nonminimal") < 1500 * US);
    assert_near(between_neighbours("kind: hyperx, dims: 16", "static"), 4000 * US, 1e-2);
    assert_near(between_neighbours("kind: hyperx, dims: 16", "nonminimal"), 1000 * US, 0.1);
}

// 1,000 packets of 1 us each, on a path of four links.
TEST(rails_share_a_large_message)
{
    // Flows meet the limit on each rail apart.
    assert_near(
        predict(one_message(16, 1000000), SWITCH EAGER "topology.rails: 4\nnode.injection: 2GB/s"),
        (4 + (model == &flow_model ? 250 : 500)) * US, 2e-3);
    assert_near(predict(one_message(16, 1000000), SWITCH EAGER "topology.rails: 4"), (4 + 250) * US,
                1e-5);
    assert_near(
        predict(one_message(16, 1000000), SWITCH EAGER "topology.rails: 4\nnode.rail_limit: 1MB"),
        (4 + 1000) * US, 1e-5);
    assert_near(predict(one_message(16, 1000000),
                        SWITCH EAGER "topology.rails: 4\nnode.rail_select: dedicated"),
                (4 + 1000) * US, 1e-5);
}

// Two ranks of one node send 100 packets each, and only the first message is answered.
static double first_of_two_answered(const char *scheduler)
{
    struct program *program = program_create(4);
    program_message(program, 0, 2, 100000);
    program_message(program, 1, 3, 100000);
    program_message(program, 2, 0, 200000);
    return predict(
        program,
        label_format(SWITCH EAGER "link.buffer: 6000\nnode: {ranks: 2, scheduler: %s}", scheduler)
            .text);
}

TEST(under_fcfs_full_queues_take_turns_by_message)
{
    assert_near(first_of_two_answered("fcfs-full"), (102 + 202) * US, 1e-5);
    assert_near(first_of_two_answered("fcfs"), (200 + 202) * US, 0.03);
}

TEST(a_faster_link_never_slows_a_message)
{
    assert_near(predict(one_message(16, 1000), SWITCH "link.node_bandwidth: 8GB/s"), (4 + 1) * US,
                1e-5);
    assert_near(predict(one_message(16, 1000), SWITCH "link.global_bandwidth: 8GB/s"), (4 + 1) * US,
                1e-5);
}

TEST(links_to_the_nodes_of_a_torus_are_like_others)
{
#define PAIR "topology: {kind: torus, dims: [2]}\nlink: {bandwidth: 1GB/s, latency: 1us}\n"
    assert_near(predict(one_message(1, 50000), PAIR "link.node_latency: 10us"), (21 + 50) * US,
                1e-5);
    assert_near(predict(one_message(1, 50000), PAIR "topology.nodes_per_switch: 2"), 50 * US, 1e-5);
}

TEST(a_large_message_first_needs_a_round_trip)
{
    assert_near(predict(one_message(1, 100000), SWITCH), (2 * 2.016 + 2 + 100) * US, 1e-5);
    assert_near(predict(one_message(1, 100000), SWITCH "mpi.rendezvous: receiver"),
                (2.016 + 2 + 100) * US, 1e-5);
}

TEST(software_costs_are_paid_at_both_ends)
{
    assert_near(predict(one_message(1, 10000),
                        SWITCH "mpi: {overhead: 3us, nic_delay: 5us, copy_bandwidth: 10GB/s}"),
                (12 + 2 * (3 + 5 + 1)) * US, 1e-5);
}

TEST(a_message_inside_a_node_is_a_copy)
{
    assert_near(predict(one_message(1, 10000),
                        SWITCH "node: {ranks: 2, memory_bandwidth: 5GB/s, memory_latency: 1us}"),
                3 * US, 1e-5);
}

// With one buffer, a packet starts only when the last one's credit is back.
TEST(credits_limit_a_link_with_a_small_buffer)
{
    assert_near(predict(one_message(1, 50000),
                        SWITCH "link.buffer: 1000\nlink.switching: store-and-forward"),
                (49 * 3 + 4) * US, 1e-5);
}

TEST(senders_share_the_receivers_link)
{
    struct program *program = program_create(5);
    for (uint32_t from = 1; from < 5; from++) {
        program_message(program, from, 0, 100000);
    }
    assert_near(predict(program, SWITCH EAGER), (2 + 400) * US, model == &flow_model ? 0.01 : 1e-5);
}

static struct program *overlap(uint64_t bytes, unsigned flags)
{
    struct program *program = program_create(2);
    for (uint32_t rank = 0; rank < 2; rank++) {
        uint32_t request = program_post(program, rank, rank ? OP_RECEIVE : OP_SEND, !rank, bytes, 0,
                                        rank ? 0 : flags);
        program_compute(program, rank, 500 * US);
        program_wait(program, rank, request);
    }
    return program;
}

TEST(a_handshake_waits_for_a_computing_rank_unless_progress_is_in_the_background)
{
    assert_near(predict(overlap(100000, 0), SWITCH), (500 + 2.016 + 102) * US, 1e-5);
    assert_near(predict(overlap(100000, 0), SWITCH "mpi.progress: background"), 500 * US, 1e-5);
    assert_near(predict(overlap(100000, 0), SWITCH "mpi.progress: background\nnode.speed: 2"),
                250 * US, 1e-5);
}

TEST(the_send_mode_overrides_the_eager_limit)
{
    assert_near(predict(overlap(100000, OP_BUFFERED), SWITCH), 500 * US, 1e-5);
    assert_near(predict(overlap(1000, OP_SYNCHRONOUS), SWITCH), (500 + 2.016 + 3) * US, 1e-5);
    assert_near(predict(overlap(1000, OP_SYNCHRONOUS), SWITCH "mpi.rendezvous: receiver"),
                (500 + 2.016 + 3) * US, 1e-5);
}

TEST(a_torus_node_sends_on_all_its_links_at_once)
{
    enum { SIDE = 4, RANKS = SIDE * SIDE * SIDE };
    const char *machines[] = {"node.injection: unlimited", "node.injection: 10GB/s"};
    const double expected[] = {26.2144 + 0.1, 6 * 26.2144 + 0.1};
    for (int m = 0; m < 2; m++) {
        struct program *program = program_create(RANKS);
        for (uint32_t rank = 0; rank < RANKS; rank++) {
            for (uint32_t way = 0; way < 12; way++) {
                uint32_t stride = 1U << way % 6 / 2 * 2;
                uint32_t at = rank / stride % SIDE;
                uint32_t peer = rank + ((at + (way % 2 ? 1 : SIDE - 1)) % SIDE - at) * stride;
                program_post(program, rank, way < 6 ? OP_RECEIVE : OP_SEND, peer, 262144, 0, 0);
            }
            for (uint32_t request = 0; request < 12; request++) {
                program_wait(program, rank, request);
            }
        }
        struct label yaml = label_format("topology: {kind: torus, dims: [4, 4, 4]}\n"
                                         "link: {bandwidth: 10GB/s, latency: 100ns}\n" EAGER "%s",
                                         machines[m]);
        assert_near(predict(program, yaml.text), expected[m] * US, m ? 0.04 : 1e-4);
    }
}

static struct program *shift(uint32_t ranks, uint32_t distance)
{
    struct program *program = program_create(ranks);
    for (uint32_t rank = 0; rank < ranks; rank++) {
        program_post(program, rank, OP_SEND, (rank + distance) % ranks, 1000000, 0, OP_FORGOTTEN);
        program_wait(program, rank,
                     program_post(program, rank, OP_RECEIVE, (rank + ranks - distance) % ranks,
                                  1000000, 0, 0));
    }
    return program;
}

TEST(a_taper_divides_the_bandwidth_between_leaves)
{
    assert_near(predict(shift(64, 32), SWITCH EAGER), 1000 * US, 0.02);
    assert_near(predict(shift(64, 32), SWITCH EAGER "topology.taper: 4"), 4000 * US, 0.02);
    assert_near(predict(shift(64, 32),
                        SWITCH EAGER "topology.routing: static\ntopology.nodes_per_switch: 4"),
                1000 * US, 0.02);
}

// Each group's 8 nodes send to the next group, over one link unless they take detours.
TEST(detours_relieve_a_dragonflys_one_link_between_groups)
{
#define DRAGONFLY \
    "topology: {kind: dragonfly, nodes_per_switch: 2, group_size: 4, groups: 9, global_links: " \
    "1}\n" \
    "link: {bandwidth: 1GB/s, packet: 1000}\n" EAGER
    assert_near(predict(shift(72, 8), DRAGONFLY "topology.routing: static"), 8000 * US, 0.01);
    assert_true(predict(shift(72, 8), DRAGONFLY "topology.routing: nonminimal") < 4000 * US);
    assert_true(predict(shift(72, 8), DRAGONFLY "topology.routing: adaptive") < 4000 * US);
    assert_true(predict(shift(72, 8), DRAGONFLY "topology.routing: progressive") < 4000 * US);
}

TEST(adaptive_routing_uses_both_ways_round_a_ring)
{
#define RING "topology: {kind: torus, dims: [4]}\nlink: {bandwidth: 1GB/s, packet: 1000}\n" EAGER
    assert_near(predict(one_message(2, 1000000), RING), 1000 * US, 0.01);
    assert_near(predict(one_message(2, 1000000), RING "topology.routing: adaptive"), 500 * US,
                0.01);
}

TEST(a_small_allreduce_takes_a_step_for_each_doubling)
{
    struct program *program = program_create(16);
    for (uint32_t rank = 0; rank < 16; rank++) {
        program_wait(program, rank,
                     program_collective(program, rank, COLLECTIVE_ALLREDUCE, 8, OP_BLOCKING));
    }
    assert_near(predict(program, SWITCH), 4 * 2.008 * US, 1e-5);
}

TEST(ranks_that_wait_for_each_other_are_named)
{
    struct program *program = program_create(2);
    for (uint32_t rank = 0; rank < 2; rank++) {
        program_wait(program, rank, program_post(program, rank, OP_SEND, !rank, 1 << 20, 7, 0));
        program_wait(program, rank, program_post(program, rank, OP_RECEIVE, !rank, 1 << 20, 7, 0));
    }
    struct machine machine = machine_from(SWITCH);
    struct replay_result result;
    wattif_error err;
    assert_int_equal(program_replay(program, &machine, model, &result, &err), WATTIF_ESTUCK);
    assert_contains(err.text, "rank 1 waits in MPI_Wait for rank 0 to receive 1 MiB with tag 7");
    assert_contains(err.text, "mpi.eager_limit=1048576");
    replay_result_clear(&result);
    program_destroy(program);
}

TEST(a_time_beyond_the_clock_is_refused)
{
    struct program *program = one_message(1, UINT64_C(1) << 40);
    struct machine machine =
        machine_from("topology: {kind: torus}\nlink: {bandwidth: 1kbit/s, packet: 1MiB}");
    struct replay_result result;
    wattif_error err;
    assert_int_equal(program_replay(program, &machine, model, &result, &err), WATTIF_EINPUT);
    assert_contains(err.text, "26 days");
    replay_result_clear(&result);
    program_destroy(program);
}

// Rank 0's flow to rank 4 shares that rank's link with two others, so it takes a third of its own
// link and leaves two thirds for the flow to rank 5.
TEST(a_flow_takes_what_others_cannot_use)
{
    struct program *program = program_create(6);
    program_post(program, 0, OP_SEND, 4, 1000000, 0, OP_FORGOTTEN);
    program_post(program, 0, OP_SEND, 5, 2000000, 0, OP_FORGOTTEN);
    program_post(program, 2, OP_SEND, 4, 1000000, 0, OP_FORGOTTEN);
    program_post(program, 3, OP_SEND, 4, 1000000, 0, OP_FORGOTTEN);
    program_wait(program, 5, program_post(program, 5, OP_RECEIVE, 0, 2000000, 0, 0));
    assert_near(predict(program, SWITCH EAGER), 3000 * US, 0.011);
}

int main(void)
{
    const struct CMUnitTest packet_tests[] = {
        cmocka_unit_test(under_fcfs_full_queues_take_turns_by_message),
        cmocka_unit_test(credits_limit_a_link_with_a_small_buffer),
        cmocka_unit_test(a_time_beyond_the_clock_is_refused),
    };
    const struct CMUnitTest flow_tests[] = {cmocka_unit_test(a_flow_takes_what_others_cannot_use)};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_message_takes_its_hops_and_its_bytes),
        cmocka_unit_test(detours_relieve_a_slim_flys_or_a_hyperxs_direct_link),
        cmocka_unit_test(rails_share_a_large_message),

        cmocka_unit_test(a_faster_link_never_slows_a_message),
        cmocka_unit_test(links_to_the_nodes_of_a_torus_are_like_others),
        cmocka_unit_test(a_large_message_first_needs_a_round_trip),
        cmocka_unit_test(software_costs_are_paid_at_both_ends),
        cmocka_unit_test(a_message_inside_a_node_is_a_copy),
        cmocka_unit_test(efficiency_stretches_a_message_by_its_size),
        cmocka_unit_test(a_node_can_have_its_own_costs),
        cmocka_unit_test(a_send_buffer_lets_the_sender_go_on_early),
        cmocka_unit_test(progress_in_waits_leaves_a_question_unread),
        cmocka_unit_test(senders_share_the_receivers_link),
        cmocka_unit_test(
            a_handshake_waits_for_a_computing_rank_unless_progress_is_in_the_background),
        cmocka_unit_test(the_send_mode_overrides_the_eager_limit),
        cmocka_unit_test(a_torus_node_sends_on_all_its_links_at_once),
        cmocka_unit_test(a_taper_divides_the_bandwidth_between_leaves),
        cmocka_unit_test(detours_relieve_a_dragonflys_one_link_between_groups),
        cmocka_unit_test(adaptive_routing_uses_both_ways_round_a_ring),
        cmocka_unit_test(a_small_allreduce_takes_a_step_for_each_doubling),
        cmocka_unit_test(ranks_that_wait_for_each_other_are_named),
    };
    model = &packet_model;
    int failures = cmocka_run_group_tests(tests, NULL, NULL) +
                   cmocka_run_group_tests(packet_tests, NULL, NULL);
    model = &flow_model;
    return failures + cmocka_run_group_tests(tests, NULL, NULL) +
           cmocka_run_group_tests(flow_tests, NULL, NULL);
}
