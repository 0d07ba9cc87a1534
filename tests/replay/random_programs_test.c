// SPDX-License-Identifier: BSD-3-Clause
// Properties that hold for any program on any machine, tried on seeded random ones at the smallest
// legal buffers.
#include "support/check.h"

#include "replay/account.h"
#include "replay/interruption_sources.h"
#include "replay/placement.h"
#include "support/machines.h"
#include "support/program.h"
#include "support/team.h"

enum { CASES = 1200, MOST_RANKS = 48 };

struct message {
    uint32_t from;
    uint32_t to;
    uint64_t bytes;
};

struct example {
    struct program *program;
    struct machine machine;
    ARRAY(struct message) messages;
    uint64_t bytes;
    bool has_collectives;
    uint32_t waited[MOST_RANKS];
    double compute_s[MOST_RANKS];
};

static void wait_for_all(struct example *example, uint32_t rank)
{
    while (example->waited[rank] < example->program->ranks[rank].requests) {
        program_wait(example->program, rank, example->waited[rank]++);
    }
}

static void add_message(struct example *example, struct random *random, uint32_t hot_spot)
{
    uint32_t ranks = example->program->workload.ranks;
    uint32_t from = random_below(random, ranks);
    uint32_t to = random_below(random, 4) ? random_below(random, ranks) : hot_spot;
    uint64_t bytes = random_below(random, 1U << random_below(random, 16));
    uint32_t tag = random_below(random, 2);
    const unsigned modes[] = {0, 0, OP_SYNCHRONOUS, OP_BUFFERED};
    program_post(example->program, from, OP_SEND, to, bytes, tag, modes[random_below(random, 4)]);
    program_post(example->program, to, OP_RECEIVE, from, bytes, tag, 0);
    assert_true(ARRAY_PUSH(example->messages, (struct message){from, to, bytes}));
    example->bytes += bytes;
}

// A rank waits only for what all parties have already posted, so the program cannot deadlock.
static struct example make_example(uint64_t seed)
{
    static const enum collective_kind kinds[] = {
        COLLECTIVE_BARRIER, COLLECTIVE_BCAST,     COLLECTIVE_GATHER,
        COLLECTIVE_SCATTER, COLLECTIVE_ALLGATHER, COLLECTIVE_ALLTOALL,
        COLLECTIVE_REDUCE,  COLLECTIVE_ALLREDUCE, COLLECTIVE_SCAN};
    struct random random = random_stream(seed, 0);
    uint32_t ranks = 2 + random_below(&random, MOST_RANKS - 1);
    struct example example = {
        .program = program_create(ranks),
        .machine = random_machine(&random, ranks),
        .has_collectives = seed % 3 == 0,
    };
    // Programs that seldom wait fill the network.
    uint32_t patience = 4U << random_below(&random, 8);
    for (uint32_t step = random_below(&random, 400); step-- > 0;) {
        add_message(&example, &random, seed % ranks);
        uint32_t rank = random_below(&random, ranks);
        uint32_t draw = random_below(&random, patience);
        if (draw == 0) {
            wait_for_all(&example, rank);
        } else if (draw == 1) {
            double seconds = 1e-7 * random_below(&random, 100);
            program_compute(example.program, rank, seconds);
            example.compute_s[rank] += seconds;
        }
        if (example.has_collectives && step % 100 == 0) {
            enum collective_kind kind = kinds[random_below(&random, COUNT_OF(kinds))];
            uint64_t bytes = kind == COLLECTIVE_BARRIER ? 0 : 8 << random_below(&random, 9);
            for (rank = 0; rank < ranks; rank++) {
                program_collective(example.program, rank, kind, bytes, seed % 2 ? OP_BLOCKING : 0);
            }
        }
    }
    for (uint32_t rank = 0; rank < ranks; rank++) {
        wait_for_all(&example, rank);
    }
    return example;
}

static void check_every_byte_arrives(const struct example *example,
                                     const struct replay_result *result)
{
    const struct job_result *job = result->jobs;
    assert_true(result->bytes_delivered == job->bytes);
    assert_true(example->has_collectives ? job->bytes >= example->bytes
                                         : job->bytes == example->bytes);

    // What enters a switch leaves it, and what the nodes send they receive.
    const struct fabric *fabric = &result->fabric;
    int64_t *balance = test_calloc(fabric->topology.switches, sizeof *balance);
    uint64_t injected = 0;
    for (uint32_t i = 0; i < fabric->port_count; i++) {
        const struct port *port = &fabric->ports[i];
        if (port->kind == LINK_FROM_NODE) {
            injected += port->bytes;
        } else {
            balance[i / fabric->topology.radix] -= (int64_t)port->bytes;
        }
        if (port->kind > LINK_TO_NODE) {
            balance[port->peer] += (int64_t)port->bytes;
        }
        assert_true(port->kind != LINK_NONE || port->bytes == 0);
    }
    for (uint32_t id = 0; id < fabric->topology.switches; id++) {
        assert_true(balance[id] == 0);
    }
    assert_true(injected == result->bytes_between_nodes);
    test_free(balance);
}

static void check_bounds(const struct example *example, const struct network_model *model,
                         const struct replay_result *result)
{
    const struct machine *machine = &example->machine;
    struct workload *job = &example->program->workload;
    struct replay_request request = {.machine = machine, .jobs = &job, .job_count = 1};
    struct fabric fabric = {0};
    struct placement placement = {0};
    wattif_error err;
    assert_ok(placement_make(&request, &fabric, &placement, &err), &err);

    // Times are rounded to picoseconds, packet by packet.
    double seconds = ps_to_seconds(result->end_ps) * (1 + 1e-4);
    bool is_direct = topology_is_direct(&fabric.topology);
    uint32_t slots = fabric.topology.nodes_per_switch;
    double links = is_direct ? fabric.topology.radix - slots : 1;
    double node_rate =
        MIN(machine->link.local.bytes_per_s * links, machine->node.injection_bytes_per_s) *
        fabric.topology.rails;
    double sent[MOST_RANKS * 4] = {0};
    for (size_t i = 0; i < example->messages.count; i++) {
        struct message message = example->messages.items[i];
        uint32_t from = placement.seats[message.from].node;
        uint32_t to = placement.seats[message.to].node;
        uint32_t hops = (from / slots != to / slots) + (is_direct || from == to ? 0 : 2);
        if (hops > 0) {
            sent[from] += (double)message.bytes;
            assert_true(seconds >=
                        hops * machine->link.local.latency_s + (double)message.bytes / node_rate);
            assert_true(seconds >= sent[from] / node_rate);
        }
    }
    for (uint32_t rank = 0; rank < job->ranks; rank++) {
        assert_true(seconds >= example->compute_s[rank]);
    }
    // Flows do not make way for tiny messages, nor at once for each other.
    seconds *= model == &flow_model ? 1.03 : 1;
    // A handshake that came too late to matter may still be under way at the end.
    for (uint32_t i = 0; i < result->fabric.port_count; i++) {
        const struct port *port = &result->fabric.ports[i];
        double bytes = (double)port->bytes - (machine->mpi.rendezvous == RENDEZVOUS_BY_RECEIVER
                                                  ? 16.0 * (double)example->messages.count
                                                  : 0);
        assert_true(seconds * PS_PER_S >= bytes * result->fabric.classes[port->kind].ps_per_byte);
    }
    free(placement.seats);
    fabric_clear(&fabric);
}

static void check_model(const struct network_model *model, uint64_t cases)
{
    for (uint64_t seed = 0; seed < cases; seed++) {
        struct example example = make_example(seed);
        struct replay_result result;
        wattif_error err = {""};
        wattif_status status =
            program_replay(example.program, &example.machine, model, &result, &err);
        error_prefix(&err, "seed %d: ", (int)seed);
        assert_ok(status, &err);
        check_every_byte_arrives(&example, &result);
        check_bounds(&example, model, &result);
        if (seed % 10 == 0) {
            struct replay_result again;
            assert_ok(program_replay(example.program, &example.machine, model, &again, &err), &err);
            assert_true(again.end_ps == result.end_ps && again.events == result.events);
            replay_result_clear(&again);
        }
        replay_result_clear(&result);
        program_destroy(example.program);
        free(example.messages.items);
    }
}

TEST(packets_all_arrive_and_never_beat_the_bounds)
{
    check_model(&packet_model, CASES);
}

TEST(flows_all_arrive_and_never_beat_the_bounds)
{
    check_model(&flow_model, CASES / 3);
}

TEST(the_result_is_the_same_on_any_number_of_processes)
{
    for (uint64_t seed = 0; seed < CASES / 20; seed++) {
        struct example example = make_example(seed);
        struct workload *jobs[] = {&example.program->workload, &example.program->workload};
        bool has_room = example.machine.topology.dims.count == 0 && !*example.machine.topology.file;
        struct replay_request request = {.machine = &example.machine,
                                         .model = &packet_model,
                                         .jobs = jobs,
                                         .job_count = 1 + has_room};
        struct replay_result alone;
        struct replay_result shared;
        wattif_error err;
        assert_ok(replay_run(&request, &alone, &err), &err);
        assert_ok(replay_in_team(&request, 2 + seed % 3, &shared, &err), &err);
        for (size_t j = 0; j < request.job_count; j++) {
            assert_true(alone.jobs[j].predicted_ps == shared.jobs[j].predicted_ps);
            assert_true(alone.jobs[j].communication_seconds ==
                        shared.jobs[j].communication_seconds);
        }
        assert_true(alone.events == shared.events &&
                    alone.bytes_delivered == shared.bytes_delivered);
        for (uint32_t i = 0; i < alone.fabric.port_count; i++) {
            assert_true(alone.fabric.ports[i].free_at == shared.fabric.ports[i].free_at);
            assert_true(alone.fabric.ports[i].bytes == shared.fabric.ports[i].bytes);
        }
        replay_result_clear(&alone);
        replay_result_clear(&shared);
        program_destroy(example.program);
        free(example.messages.items);
    }
}

TEST(the_critical_path_sums_to_the_predicted_time_and_changes_nothing)
{
    struct interruptions noise = {0};
    wattif_error err;
    assert_ok(interruptions_add_described(&noise, "periodic:every=7us,length=1us", &err), &err);
    for (uint64_t seed = 0; seed < CASES / 8; seed++) {
        struct example example = make_example(seed);
        struct workload *job = &example.program->workload;
        struct replay_request request = {.machine = &example.machine,
                                         .model = seed % 4 ? &packet_model : &flow_model,
                                         .jobs = &job,
                                         .job_count = 1,
                                         .noise = seed % 5 ? NULL : &noise};
        struct replay_result plain;
        struct replay_result result;
        struct account account = {0};
        assert_ok(replay_run(&request, &plain, &err), &err);
        request.account = &account;
        assert_ok(replay_run(&request, &result, &err), &err);
        assert_true(result.end_ps == plain.end_ps && result.events == plain.events);
        ps_t sum = 0;
        for (size_t part = 0; part < PATH_PARTS; part++) {
            assert_true(account.critical.parts[part] >= 0);
            sum += account.critical.parts[part];
        }
        assert_true(sum == plain.end_ps);
        assert_true(request.noise || account.critical.parts[PATH_NOISE] == 0);
        account_clear(&account);
        replay_result_clear(&plain);
        replay_result_clear(&result);
        program_destroy(example.program);
        free(example.messages.items);
    }
    interruptions_clear(&noise);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(packets_all_arrive_and_never_beat_the_bounds),
        cmocka_unit_test(flows_all_arrive_and_never_beat_the_bounds),
        cmocka_unit_test(the_result_is_the_same_on_any_number_of_processes),
        cmocka_unit_test(the_critical_path_sums_to_the_predicted_time_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
