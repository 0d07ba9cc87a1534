// SPDX-License-Identifier: BSD-3-Clause
// The five states, EnergyManager's rules, the log of decisions and the board of waits.
#include "support/check.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/files.h"
#include "base/host.h"
#include "base/process.h"
#include "energy/pilot_log.h"
#include "energy/pilot_waits.h"
#include "energy/policies/policies.h"

static wattif_snapshot seeing(double cores, double spinning, double gpu_share)
{
    wattif_snapshot snapshot = {.interval_seconds = 0.05,
                                .cpu_cores = cores,
                                .spinning_cores = spinning,
                                .waiting_threads = spinning,
                                .gpu_share = gpu_share};
    snapshot.state = policy_classify(&snapshot);
    return snapshot;
}

TEST(intervals_fall_into_five_states)
{
    assert_int_equal(seeing(0.05, NAN, 0.05).state, WATTIF_STATE_IDLE);
    assert_int_equal(seeing(0.05, NAN, 0.9).state, WATTIF_STATE_CPU_IDLE);
    assert_int_equal(seeing(1, NAN, 0).state, WATTIF_STATE_GPU_IDLE);
    assert_int_equal(seeing(1, 1, 1).state, WATTIF_STATE_CPU_SPINNING);
    assert_int_equal(seeing(1, 1, 0).state, WATTIF_STATE_CPU_SPINNING);
    assert_int_equal(seeing(2, 1, 1).state, WATTIF_STATE_BUSY);
    assert_int_equal(seeing(NAN, NAN, NAN).state, WATTIF_STATE_BUSY);
}

// Both clocks run from 1 to 9. 0 stands for one that is left alone.
static void expect_clocks(const char *word, wattif_snapshot snapshot, int intervals, double cpu,
                          double gpu)
{
    static const double values[] = {1, 9};
    const wattif_knob_range range = {sizeof range, "clock", values, 2, 9, ""};
    const wattif_knob_range *knobs[POLICY_KNOBS] = {
        [WATTIF_CPU_FREQUENCY] = &range, [WATTIF_GPU_FREQUENCY] = &range};
    double settings[POLICY_KNOBS] = {[WATTIF_CPU_FREQUENCY] = NAN, [WATTIF_GPU_FREQUENCY] = NAN};
    struct chosen_policy chosen;
    wattif_error err;
    assert_ok(policy_choose(word, &chosen, &err), &err);
    wattif_policy_setup setup = {sizeof setup, chosen.options, 0.05, knobs, POLICY_KNOBS, ""};
    wattif_policy_plan plan = {0};
    assert_ok(chosen.table.start(&setup, &plan, &err), &err);
    for (int i = 0; i < intervals; i++) {
        chosen.table.decide(plan.self, &snapshot, &(wattif_decision){.settings = settings});
    }
    chosen.table.finish(plan.self, NULL);
    assert_near(fmax(settings[WATTIF_CPU_FREQUENCY], 0), cpu, 1e-12);
    assert_near(fmax(settings[WATTIF_GPU_FREQUENCY], 0), gpu, 1e-12);
}

TEST(the_rules_set_the_clocks_of_their_tables)
{
    expect_clocks("minmax", seeing(1, 1, 1), 1, 4.5, 9);
    expect_clocks("MinMax", seeing(0, 0, 0), 4, 1, 1);
    expect_clocks("system", seeing(1, 0, 0), 2, 0, 2.25);
    expect_clocks("system", seeing(1, 0, 1), 2, 0, 0);
    expect_clocks("ranked", seeing(0.3, 0, 0), 4, 5, 1);
    expect_clocks("ranked", seeing(16, 0, 0.75), 1, 9, 7);
    expect_clocks("scaled", seeing(0.25, 0, 0.5), 1, 3, 5);
    expect_clocks("maxfreq", seeing(0, 0, 0), 1, 9, 9);
    expect_clocks("static", seeing(1, 0, 1), 1, 6.75, 6.75);
    expect_clocks("static:share=50%", seeing(0, 0, 0), 1, 4.5, 4.5);
}

TEST(the_log_is_bounded_and_its_totals_are_whole)
{
    enum { DECISIONS = LOG_MOST_SPANS + 7 };
    struct decision_log log = {0};
    for (int i = 0; i < 2 * DECISIONS; i++) {
        log_decision(&log, label_format("number %d", i / 2).text, i);
    }
    struct run piece = {0};
    log_finish(&log, 2 * DECISIONS, "a", &piece);
    struct scope host = scope_of_host("a");
    assert_int_equal(piece.spans.count, LOG_MOST_SPANS);
    assert_near(piece.spans.items[3].start_seconds, 6, 0);
    assert_near(run_number(&piece, host, "policy_decisions"), DECISIONS, 0);
    assert_near(run_number(&piece, host, "policy_dropped_decisions"), 7, 0);
    assert_near(
        run_number(&piece, scope_part(host, PART_DECISION, "other decisions"), "wall_seconds"),
        2 * (DECISIONS - LOG_MOST_TEXTS), 0);
    run_clear(&piece);
}

static double cpu_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

TEST(the_board_tells_spinning_from_sleeping_and_forgets_the_dead)
{
    struct path spool = path_join(host_temporary_folder(), "board-XXXXXX");
    assert_non_null(mkdtemp(spool.text));
    struct board *board = board_open(spool.text);
    assert_true(files_remove_tree(spool.text));
    struct board_reader reader = {0};
    assert_false(board_read(board, &reader, 1).has_threads);
    if (fork() == 0) {
        board_begin_wait(board_take_seat(board));
        _exit(0);
    }
    wait(NULL);
    board_read(board, &reader, 1);
    assert_near(board_read(board, &reader, 1).waited_seconds, 0, 0);

    struct board_seat *seat = board_take_seat(board);
    assert_ptr_equal(seat, &board->seats[0]);
    board_begin_wait(seat);
    board_read(board, &reader, 1);
    process_sleep(0.06);
    struct board_news asleep = board_read(board, &reader, 0.06);
    assert_near(asleep.waited_seconds, 0.06, 1e-6);
    assert_true(asleep.spun_seconds < 0.02);

    double start_seconds = host_steady_seconds();
    for (double until = cpu_seconds() + 0.06; cpu_seconds() < until;) {
    }
    double seconds = host_steady_seconds() - start_seconds;
    board_end_wait(seat);
    struct board_news spinning = board_read(board, &reader, seconds);
    assert_near(spinning.spun_seconds, 0.06, 0.4);
    assert_near(spinning.finished, 1, 0);
    board_close(board);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(intervals_fall_into_five_states),
        cmocka_unit_test(the_rules_set_the_clocks_of_their_tables),
        cmocka_unit_test(the_log_is_bounded_and_its_totals_are_whole),
        cmocka_unit_test(the_board_tells_spinning_from_sleeping_and_forgets_the_dead),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
