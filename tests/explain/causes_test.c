// SPDX-License-Identifier: BSD-3-Clause
// Programs that are built to have one cause, with answers worked out by hand.
#include "support/check.h"

#include "replay/explanation.h"
#include "support/machines.h"
#include "support/program.h"

// One switch, so a message crosses two links: 2 us, and 1 ns for each byte.
#define STAR "topology: {kind: fattree}\nlink: {bandwidth: 1GB/s, latency: 1us}\n"

static const ps_t NS = 1000;
static const ps_t US = 1000000;
static const ps_t MS = 1000000000;
static const struct network_model *const models[] = {&packet_model, &flow_model};

static struct explanation explain(struct program *program, const char *yaml,
                                  const struct network_model *model)
{
    struct machine machine = machine_from(yaml);
    struct workload *job = &program->workload;
    struct explanation explanation = {0};
    struct replay_request request = {.machine = &machine,
                                     .model = model,
                                     .jobs = &job,
                                     .job_count = 1,
                                     .account = &explanation.account};
    struct replay_result result;
    struct notes notes = {0};
    wattif_error err;
    assert_ok(replay_run(&request, &result, &err), &err);
    assert_ok(explanation_make(&request, &explanation, &notes, &err), &err);
    assert_int_equal(notes.lines.count, 0);
    ps_t sum = 0;
    for (size_t i = 0; i < CAUSES; i++) {
        sum += explanation.causes[i].ps;
    }
    assert_int_equal(sum, result.end_ps);
    replay_result_clear(&result);
    program_destroy(program);
    return explanation;
}

static double seconds_with(const struct explanation *explanation, const char *key)
{
    for (size_t i = 0; i < explanation->remedy_count; i++) {
        if (strcmp(explanation->remedies[i].key, key) == 0) {
            return ps_to_seconds(explanation->remedies[i].predicted_ps);
        }
    }
    return NAN;
}

static void check_path(const struct explanation *explanation, const ps_t expected[PATH_PARTS])
{
    for (size_t part = 0; part < PATH_PARTS; part++) {
        assert_near((double)explanation->account.critical.parts[part], (double)expected[part],
                    part == PATH_BANDWIDTH ? 2e-4 : 0);
    }
}

static struct program *ping_pong(uint32_t messages, uint64_t bytes)
{
    struct program *program = program_create(2);
    for (uint32_t i = 0; i < messages; i++) {
        program_message(program, i % 2, 1 - i % 2, bytes);
    }
    return program;
}

TEST(small_messages_are_bound_by_latency)
{
    for (size_t m = 0; m < COUNT_OF(models); m++) {
        struct explanation found =
            explain(ping_pong(10, 8), STAR "mpi: {overhead: 100ns, nic_delay: 50ns}", models[m]);
        const ps_t expected[PATH_PARTS] = {
            [PATH_LATENCY] = 20 * US, [PATH_BANDWIDTH] = 80 * NS, [PATH_OVERHEAD] = 3 * US};
        check_path(&found, expected);
        assert_int_equal(found.causes[0].kind, PATH_LATENCY);
        assert_string_equal(found.remedies[1].key, "half_latency");
        assert_near(seconds_with(&found, "half_latency"), 13.08e-6, 1e-5);
        assert_true(isnan(seconds_with(&found, "no_eager_limit")));
        assert_near(found.tolerated_latency_s, 0.05 * 23.08e-6 / 20, 0.02);
        account_clear(&found.account);
    }
}

TEST(large_messages_are_bound_by_bandwidth)
{
    for (size_t m = 0; m < COUNT_OF(models); m++) {
        struct explanation found = explain(ping_pong(1, 1000000), STAR, models[m]);
        const ps_t expected[PATH_PARTS] = {
            [PATH_LATENCY] = 6 * US, [PATH_BANDWIDTH] = MS + 32 * NS};
        check_path(&found, expected);
        assert_int_equal(found.causes[0].kind, PATH_BANDWIDTH);
        assert_string_equal(found.remedies[1].key, "double_bandwidth");
        if (models[m] == &flow_model) {
            assert_true(isnan(seconds_with(&found, "no_eager_limit")));
        } else {
            assert_near(seconds_with(&found, "no_eager_limit"), 1.002e-3, 1e-5);
        }
        account_clear(&found.account);
    }
}

TEST(the_eager_limit_is_lifted_only_where_a_message_exceeds_it)
{
    struct program *unwaited = program_create(2);
    program_post(unwaited, 0, OP_SEND, 1, 1000000, 0, 0);
    program_wait(unwaited, 1, program_post(unwaited, 1, OP_RECEIVE, 0, 1000000, 0, 0));
    struct explanation found = explain(unwaited, STAR, &packet_model);
    assert_near(seconds_with(&found, "no_eager_limit"), 1.002e-3, 1e-5);
    account_clear(&found.account);

    struct program *synchronous = program_create(2);
    program_wait(synchronous, 0, program_post(synchronous, 0, OP_SEND, 1, 8, 0, OP_SYNCHRONOUS));
    program_wait(synchronous, 1, program_post(synchronous, 1, OP_RECEIVE, 0, 8, 0, 0));
    found = explain(synchronous, STAR, &packet_model);
    assert_true(isnan(seconds_with(&found, "no_eager_limit")));
    account_clear(&found.account);
}

TEST(one_shared_link_is_contention)
{
    enum { SENDERS = 8 };
    for (size_t m = 0; m < COUNT_OF(models); m++) {
        struct program *program = program_create(SENDERS + 1);
        for (uint32_t i = 1; i <= SENDERS; i++) {
            program_wait(program, i, program_post(program, i, OP_SEND, 0, 1000000, 0, 0));
            program_post(program, 0, OP_RECEIVE, i, 1000000, 0, 0);
        }
        for (uint32_t i = 0; i < SENDERS; i++) {
            program_wait(program, 0, i);
        }
        struct explanation found = explain(program, STAR, models[m]);
        assert_int_equal(found.causes[0].kind, PATH_CONTENTION);
        assert_near(ps_to_seconds(found.causes[0].ps), (SENDERS - 1) * 1e-3, 0.02);
        account_clear(&found.account);
    }
}

static struct program *fan_out(uint32_t receivers, uint64_t bytes)
{
    struct program *program = program_create(receivers + 1);
    for (uint32_t i = 1; i <= receivers; i++) {
        program_post(program, 0, OP_SEND, i, bytes, 0, 0);
        program_wait(program, i, program_post(program, i, OP_RECEIVE, 0, bytes, 0, 0));
    }
    for (uint32_t i = 0; i < receivers; i++) {
        program_wait(program, 0, i);
    }
    return program;
}

static void check_first_cause(struct explanation found, enum path_part part, double seconds)
{
    assert_int_equal(found.causes[0].kind, part);
    assert_near(ps_to_seconds(found.causes[0].ps), seconds, 0.01);
    account_clear(&found.account);
}

TEST(a_rank_does_not_contend_with_itself)
{
    for (size_t m = 0; m < COUNT_OF(models); m++) {
        check_first_cause(explain(fan_out(8, 1000000), STAR, models[m]), PATH_BANDWIDTH, 8e-3);
        check_first_cause(explain(fan_out(8, 8), STAR "node: {message_gap: 10us}", models[m]),
                          PATH_OVERHEAD, 80e-6);
    }
}

// Two packets go in each round trip of a credit.
TEST(a_small_buffer_on_a_long_link_is_latency)
{
    check_first_cause(
        explain(ping_pong(1, 1000000),
                "topology: {kind: fattree}\nmpi: {eager_limit: 1MB}\n"
                "link: {bandwidth: 100GB/s, latency: 1ms, packet: 1000B, buffer: 2000B}",
                &packet_model),
        PATH_LATENCY, 500 * 2e-3);
}

TEST(one_slow_rank_is_imbalance_and_is_blamed)
{
    enum { RANKS = 8, SLOW = 5, STEPS = 3 };
    for (size_t m = 0; m < COUNT_OF(models); m++) {
        struct program *program = program_create(RANKS);
        for (uint32_t i = 0; i < RANKS * STEPS; i++) {
            uint32_t rank = i % RANKS;
            program_compute(program, rank, rank == SLOW ? 3e-3 : 1e-3);
            program_wait(program, rank,
                         program_collective(program, rank, COLLECTIVE_ALLREDUCE, 8, OP_BLOCKING));
        }
        struct explanation found = explain(program, STAR, models[m]);
        assert_int_equal(found.causes[0].kind, CAUSE_IMBALANCE);
        assert_int_equal(found.busiest_rank, SLOW);
        assert_int_equal(found.account.critical.parts[PATH_COMPUTATION], 9 * MS);
        assert_near(found.load_balance, 1.25 / 3, 1e-9);
        assert_near(found.serialisation, 1, 1e-6);
        assert_near(found.account.by_rank[SLOW].seconds[WAIT_COLLECTIVE], 7 * STEPS * 2e-3, 0.01);
        assert_string_equal(found.remedies[0].key, "perfect_balance");
        assert_near(seconds_with(&found, "perfect_balance"), STEPS * 1.25e-3, 0.01);
        account_clear(&found.account);
    }
}

TEST(ranks_that_take_turns_are_serialised_by_late_senders)
{
    struct program *program = program_create(2);
    program_compute(program, 0, 1e-3);
    program_message(program, 0, 1, 8);
    program_compute(program, 1, 1e-3);
    struct explanation found = explain(program, STAR, &packet_model);
    assert_int_equal(found.causes[0].kind, CAUSE_SERIALISATION);
    assert_near(found.serialisation, 0.5, 1e-6);
    assert_near(found.transfer, 2000 / 2002.008, 1e-6);
    assert_near(found.account.by_rank[0].seconds[WAIT_LATE_SENDER], 1e-3, 1e-9);
    account_clear(&found.account);
}

TEST(a_receiver_that_computes_before_it_answers_is_late)
{
    struct program *program = program_create(2);
    program_wait(program, 0, program_post(program, 0, OP_SEND, 1, 1000000, 0, OP_BLOCKING));
    uint32_t request = program_post(program, 1, OP_RECEIVE, 0, 1000000, 0, 0);
    program_compute(program, 1, 5e-3);
    program_wait(program, 1, request);
    struct explanation found = explain(program, STAR, &packet_model);
    const ps_t expected[PATH_PARTS] = {5 * MS, 4 * US, MS + 16 * NS};
    check_path(&found, expected);
    assert_near(found.account.by_rank[1].seconds[WAIT_LATE_RECEIVER], 5e-3, 1e-9);
    account_clear(&found.account);
}

TEST(the_region_in_which_the_late_rank_computed_is_blamed)
{
    enum { OUTER = 3, INNER = 7 };
    struct program *program = program_create(2);
    struct program_rank *late = &program->ranks[0];
    program_compute(program, 0, 2e-3);
    late->ops.items[late->ops.count - 1].call = INNER;
    program_compute(program, 0, 1e-9);
    program_message(program, 0, 1, 8);
    program_compute(program, 0, 1e-3);
    late->ops.items[late->ops.count - 1].call = OUTER;
    program_message(program, 0, 1, 8);
    struct explanation found = explain(program, STAR, &packet_model);
    assert_near(found.account.by_region[INNER].seconds[WAIT_LATE_SENDER], 2e-3 + 1e-9, 1e-9);
    assert_near(found.account.by_region[OUTER].seconds[WAIT_LATE_SENDER], 1e-3, 0.01);
    account_clear(&found.account);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_messages_are_bound_by_latency),
        cmocka_unit_test(large_messages_are_bound_by_bandwidth),
        cmocka_unit_test(the_eager_limit_is_lifted_only_where_a_message_exceeds_it),
        cmocka_unit_test(one_shared_link_is_contention),
        cmocka_unit_test(a_rank_does_not_contend_with_itself),
        cmocka_unit_test(a_small_buffer_on_a_long_link_is_latency),
        cmocka_unit_test(one_slow_rank_is_imbalance_and_is_blamed),
        cmocka_unit_test(ranks_that_take_turns_are_serialised_by_late_senders),
        cmocka_unit_test(a_receiver_that_computes_before_it_answers_is_late),
        cmocka_unit_test(the_region_in_which_the_late_rank_computed_is_blamed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
