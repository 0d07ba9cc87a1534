// SPDX-License-Identifier: BSD-3-Clause
// The trail of a critical path against closed forms, also when it is swept and thinned.
#include "support/check.h"

#include "replay/lanes.h"
#include "support/machines.h"
#include "support/program.h"

static const ps_t US = 1000000;

// In each pair a ball goes to and fro, for 3 us of work and 2 us of latency. Only the last pair
// plays all `turns`, so the others' marks are swept away or kept in vain.
static struct lanes *record_games(uint32_t pairs, uint32_t turns)
{
    struct program *program = program_create(2 * pairs);
    for (uint32_t pair = 0; pair < pairs; pair++) {
        for (uint32_t i = 0; i < turns - (pair + 1 < pairs); i++) {
            program_compute(program, 2 * pair + i % 2, 3e-6);
            program_message(program, 2 * pair + i % 2, 2 * pair + 1 - i % 2, 0);
        }
    }
    struct machine machine =
        machine_from("topology: {kind: fattree}\nlink: {bandwidth: 1GB/s, latency: 1us}\n");
    struct workload *job = &program->workload;
    struct replay_request request = {
        .machine = &machine, .model = &flow_model, .jobs = &job, .job_count = 1};
    struct lanes *lanes = NULL;
    wattif_error err;
    struct replay_result result;
    assert_ok(replay_run(&request, &result, &err), &err);
    assert_ok(lanes_record(&request, 0, result.end_ps, &lanes, &err), &err);
    replay_result_clear(&result);
    program_destroy(program);
    return lanes;
}

static void check_trail(const struct lanes *lanes, uint32_t turns)
{
    const struct trail *trail = &lanes->trail;
    for (size_t i = 1; i < trail->marks.count; i++) {
        const struct trail_mark *mark = &trail->marks.items[i];
        assert_int_equal(mark->path.mark, i - 1);
        assert_int_equal(mark->rank, lanes->ranks - 2 + mark->messages % 2);
        assert_int_equal(mark->path.parts[PATH_LATENCY], 2 * US * mark->messages);
    }
    const struct trail_mark *last = &trail->marks.items[trail->marks.count - 1];
    assert_int_equal(last->messages, turns);
    assert_int_equal(last->path.parts[PATH_COMPUTATION], 3 * US * turns);
    assert_int_equal(last->path.end_ps, lanes->end_ps);
}

static void a_short_path_keeps_every_step(void **state)
{
    (void)state;
    struct lanes *lanes = record_games(2, 10);
    check_trail(lanes, 10);
    assert_int_equal(lanes->trail.marks.count - 1, 2 * 10 + 1);
    assert_non_null(lanes->logs[LANE_CALLS].open);
    lanes_destroy(lanes);
}

static void a_long_path_is_thinned_and_the_bins_hold_all_the_work(void **state)
{
    (void)state;
    enum { PAIRS = 2, TURNS = 80000 };
    struct lanes *lanes = record_games(PAIRS, TURNS);
    check_trail(lanes, TURNS);
    assert_in_range(lanes->trail.marks.count - 1, 1000, 3000);
    assert_null(lanes->logs[LANE_CALLS].open);
    double columns = 0;
    for (size_t i = 0; i < (size_t)lanes->rows * lanes->columns; i++) {
        columns += lanes->bins[i];
    }
    assert_near(columns / lanes->columns * (double)lanes->end_ps,
                3.0 * (double)US * (PAIRS * TURNS - 1), 1e-9);
    lanes_destroy(lanes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_short_path_keeps_every_step),
        cmocka_unit_test(a_long_path_is_thinned_and_the_bins_hold_all_the_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
