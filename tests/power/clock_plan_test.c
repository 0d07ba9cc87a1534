// SPDX-License-Identifier: BSD-3-Clause
// Clock plans against closed forms, and what holds of them for seeded random programs.
#include "support/check.h"

#include <stdlib.h>

#include "network/machine_power.h"
#include "replay/clock_plan.h"
#include "support/machines.h"
#include "support/program.h"
#include "support/team.h"
#include "workload/patterns/pattern.h"

#define NETWORK "topology: {kind: fattree}\nlink: {bandwidth: 1GB/s, latency: 10ns}\n"
#define POWER \
    "node: {nominal_frequency: 2GHz, min_frequency: 100MHz, frequency_step: 1MHz}\n" \
    "power: {node: 10W, core: 20W, exponent: 3}\n"

enum { MOST_RANKS = 64, CASES = 60 };

struct outcome {
    double hertz[MOST_RANKS];
    double compute_seconds[MOST_RANKS];
    double seconds[2]; // without the plan, and with it
    double joules[2];
    uint32_t replays;
};

// Replays the plan afresh, also in a team, and checks what every plan promises.
static struct outcome plan_and_replay(struct workload *workload, const struct machine *machine)
{
    struct replay_request request = {machine, &packet_model, &workload, 1, .counts_ranks = true};
    struct replay_result results[3];
    struct joules joules[3];
    struct clock_plan plan;
    wattif_error err;
    assert_ok(replay_run(&request, &results[0], &err), &err);
    assert_ok(clock_plan_make(&request, &results[0], &plan, &err), &err);
    assert_true(joules_predict(&request, &results[0], &joules[0], NULL));
    request.rank_hertz = plan.rank_hertz;
    assert_ok(replay_run(&request, &results[1], &err), &err);
    assert_ok(replay_in_team(&request, 2, &results[2], &err), &err);
    assert_true(joules_predict(&request, &results[1], &joules[1], NULL));
    assert_true(joules_predict(&request, &results[2], &joules[2], NULL));
    assert_memory_equal(&joules[1], &joules[2], sizeof *joules);

    struct outcome outcome = {
        .seconds = {ps_to_seconds(results[0].end_ps), ps_to_seconds(results[1].end_ps)},
        .joules = {joules[0].nodes, joules[1].nodes},
        .replays = plan.replays};
    for (uint32_t i = 0; i < workload->ranks; i++) {
        outcome.hertz[i] = plan.rank_hertz[i];
        outcome.compute_seconds[i] = ps_to_seconds(results[0].ranks[i].compute_ps);
        assert_true(outcome.hertz[i] <= machine_hertz(machine));
        assert_true(outcome.hertz[i] >= machine->node.least_hertz);
    }
    assert_true(outcome.seconds[1] <= 1.01 * outcome.seconds[0]);
    assert_true(outcome.joules[1] <= outcome.joules[0]);
    assert_true(plan.replays <= CLOCK_PLAN_MOST_REPLAYS);
    for (size_t i = 0; i < COUNT_OF(results); i++) {
        replay_result_clear(&results[i]);
    }
    free(plan.rank_hertz);
    return outcome;
}

static struct outcome plan_program(struct program *program, const struct machine *machine)
{
    struct outcome outcome = plan_and_replay(&program->workload, machine);
    program_destroy(program);
    return outcome;
}

static struct outcome plan_steps(const double *seconds, size_t steps, uint32_t ranks)
{
    struct program *program = program_create(ranks);
    for (size_t i = 0; i < steps * ranks; i++) {
        uint32_t rank = i % ranks;
        program_compute(program, rank, seconds[i]);
        program_wait(program, rank, program_collective(program, rank, COLLECTIVE_BARRIER, 0, 0));
    }
    struct machine machine = machine_from(NETWORK POWER);
    return plan_program(program, &machine);
}

TEST(an_imbalanced_pattern_saves_what_the_closed_form_says)
{
    struct workload *pattern = NULL;
    wattif_error err;
    assert_ok(pattern_create("barrier:ranks=64,compute=10ms,imbalance=100%", &pattern, &err), &err);
    struct machine machine = machine_from(NETWORK POWER);
    struct outcome outcome = plan_and_replay(pattern, &machine);
    double longest = 0;
    double joules = 0;
    for (size_t i = 0; i < MOST_RANKS; i++) {
        longest = fmax(longest, outcome.compute_seconds[i]);
    }
    for (size_t i = 0; i < MOST_RANKS; i++) {
        double share = outcome.compute_seconds[i] / longest;
        assert_near(outcome.hertz[i], 2e9 * share, 1e-3);
        joules += (10 + 20 * pow(share, 3)) * longest;
    }
    assert_near(outcome.joules[0], MOST_RANKS * 30 * longest, 1e-4);
    assert_near(outcome.joules[1], joules, 1e-3);
    assert_near(outcome.seconds[1], outcome.seconds[0], 1e-4);
    assert_int_equal(outcome.replays, 1);
    workload_destroy(pattern);
}

// Ranks 0 and 1 take turns at being the slowest. Only rank 2 has slack in both steps.
TEST(imbalance_that_moves_is_not_slack)
{
    struct outcome outcome = plan_steps((double[]){4, 1, 1, 2, 4, 1}, 2, 3);
    assert_near(outcome.hertz[0], 2e9, 0);
    assert_near(outcome.hertz[1], 2e9, 0.021);
    assert_near(outcome.hertz[2], 2e9 / 3, 0.25);
}

// Rank 0 works least, but all the others wait for it.
TEST(a_light_rank_on_the_critical_path_does_not_hold_the_others_back)
{
    struct outcome outcome = plan_steps((double[]){1, 0, 0, 0, 0, 0, 8, 4, 4, 2}, 2, 5);
    assert_true(outcome.hertz[0] > 2e9 / 1.09);
    assert_near(outcome.hertz[1], 2e9, 0);
    assert_near(outcome.hertz[2], 1e9, 1e-3);
    assert_near(outcome.hertz[3], 1e9, 1e-3);
    assert_near(outcome.hertz[4], 0.5e9, 1e-3);
}

TEST(a_chain_has_no_slack)
{
    struct program *program = program_create(4);
    for (uint32_t rank = 0; rank < 4; rank++) {
        program_compute(program, rank, 1 + rank);
        if (rank < 3) {
            program_message(program, rank, rank + 1, 8);
        }
    }
    struct machine machine = machine_from(NETWORK POWER);
    struct outcome outcome = plan_program(program, &machine);
    for (uint32_t rank = 0; rank < 4; rank++) {
        assert_true(outcome.hertz[rank] >= 2e9 / (1 + 0.1 / (1 + rank)));
    }
}

TEST(computing_that_overlaps_a_transfer_is_stretched_to_it)
{
    struct program *program = program_create(2);
    for (uint32_t rank = 0; rank < 2; rank++) {
        uint32_t request =
            program_post(program, rank, rank ? OP_RECEIVE : OP_SEND, !rank, 10000000, 0, 0);
        program_compute(program, rank, 0.005);
        program_wait(program, rank, request);
    }
    struct machine machine = machine_from(NETWORK POWER "mpi: {progress: background}");
    struct outcome outcome = plan_program(program, &machine);
    assert_near(outcome.hertz[0], 1e9, 0.01);
    assert_near(outcome.hertz[1], 1e9, 0.01);
}

TEST(any_plan_keeps_the_time_and_costs_no_energy)
{
    size_t savers = 0;
    for (uint64_t seed = 0; seed < CASES; seed++) {
        struct random random = random_stream(seed, 0);
        uint32_t ranks = 2 + random_below(&random, 14);
        struct machine machine = random_machine(&random, ranks);
        wattif_error err;
        assert_ok(machine_read_yaml("power", POWER "power.nanojoules_per_byte: 1", &machine, &err),
                  &err);
        machine.node.clocked_share = random_below(&random, 11) / 10.0;
        machine.node.step_hertz = seed % 2 ? 1e6 : 1e8;
        machine.power.node_watts = random_below(&random, 200);
        machine.power.waiting_watts = random_below(&random, 21);
        struct program *program = program_create(ranks);
        for (uint32_t step = 1 + random_below(&random, 40); step-- > 0;) {
            uint32_t from = random_below(&random, ranks);
            program_compute(program, random_below(&random, ranks),
                            1e-5 * random_below(&random, 100));
            program_message(program, from, (from + 1 + random_below(&random, ranks - 1)) % ranks,
                            random_below(&random, 2000));
        }
        struct outcome outcome = plan_program(program, &machine);
        savers += outcome.joules[1] < outcome.joules[0];
    }
    assert_true(savers > CASES / 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_imbalanced_pattern_saves_what_the_closed_form_says),
        cmocka_unit_test(imbalance_that_moves_is_not_slack),
        cmocka_unit_test(a_light_rank_on_the_critical_path_does_not_hold_the_others_back),
        cmocka_unit_test(a_chain_has_no_slack),
        cmocka_unit_test(computing_that_overlaps_a_transfer_is_stretched_to_it),
        cmocka_unit_test(any_plan_keeps_the_time_and_costs_no_energy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
