// SPDX-License-Identifier: BSD-3-Clause
// The hypervisor's calls one by one: the snapshot, moves, heirs, the log and bad input.
#include <stdio.h>
#include <time.h>

#include "base/array.h"
#include "share/policies.h"
#include "support/check.h"

static wattif_share *share;
static wattif_error err;
static double seconds;
static wattif_move wishes[4];
static int wish_count;
static double setting;
static wattif_context_view contexts[2];
static wattif_worker_view workers[4];

#define OK(call) assert_ok(call, &err)
#define REFUSED(call, words) \
    do { \
        assert_int_equal(call, WATTIF_EINPUT); \
        assert_contains(err.text, words); \
    } while (0)
#define LIMITS(...) (&(wattif_context_options){.size = sizeof(wattif_context_options), __VA_ARGS__})

// Keeps what it sees, and asks for the test's wishes once.
static void spy(const wattif_share_snapshot *now, wattif_share_decision *decision)
{
    setting = now->settings[0];
    for (int i = 0; i < 2; i++) {
        contexts[i] = *now->contexts[i];
    }
    for (int i = 0; i < 4; i++) {
        workers[i] = *now->workers[i];
    }
    memcpy(decision->moves, wishes, sizeof wishes);
    decision->count = wish_count;
    wish_count = 0;
    snprintf(decision->reason, sizeof decision->reason, "a wish");
    REFUSED(wattif_share_stop(share, 0, &err), "take no lock");
}

static const wattif_share_policy spy_policy = {sizeof spy_policy, "spy", "", spy, {{"gap", 3}}};
static const wattif_share_policy *const own[] = {&spy_policy, NULL};

static double read_clock(void *user)
{
    (void)user;
    return seconds;
}

// Workers 0 to 2 are in context 0, and worker 3 in context 1.
static void start_with(wattif_share_options options)
{
    wattif_share_destroy(share);
    seconds = 100;
    options.size = sizeof options;
    options.policies = own;
    OK(wattif_share_create(&options, &share, &err));
    int id;
    OK(wattif_share_add_context(share, LIMITS(.name = "a"), &id, &err));
    OK(wattif_share_add_context(share, NULL, &id, &err));
    for (int i = 0; i < 4; i++) {
        OK(wattif_share_add_worker(share, WATTIF_WORKER_CPU, i / 3, &id, &err));
    }
}

static void start(double acknowledge_seconds)
{
    start_with((wattif_share_options){.policy = " Spy: GAP=2.5",
                                      .acknowledge_seconds = acknowledge_seconds,
                                      .clock_seconds = read_clock});
}

static void wish(int worker, int to)
{
    wishes[wish_count++] = (wattif_move){worker, to};
}

static void expect_owners(const char *expected)
{
    char owners[5] = "";
    for (int i = 0; i < 4; i++) {
        owners[i] = "-01"[wattif_share_owner(share, i) + 1];
    }
    assert_string_equal(owners, expected);
}

static wattif_share_entry last_entry(void)
{
    wattif_share_entry entry = {0};
    while (wattif_share_log(share, entry.number, &entry, 1)) {
    }
    return entry;
}

TEST(the_snapshot_adds_up_the_reports)
{
    start(0);
    seconds = 101;
    for (int i = 0; i < 5; i++) {
        OK(wattif_share_pushed(share, 0, 10, &err));
    }
    OK(wattif_share_idle(share, 1, true, &err));
    seconds = 102;
    OK(wattif_share_idle(share, 1, false, &err));
    OK(wattif_share_completed(share, 0, 0, 10, &err));
    OK(wattif_share_completed(share, 3, 0, 10, &err));
    seconds = 102.5;
    OK(wattif_share_idle(share, 1, true, &err));
    seconds = 103;
    wish(2, 1);
    assert_int_equal(wattif_share_decide(share), 1);
    assert_near(setting, 2.5, 0);
    assert_true(contexts[0].is_open && !contexts[1].is_open);
    assert_near(contexts[0].window_seconds, 2, 0);
    assert_near(contexts[0].window_work, 20, 0);
    assert_near(contexts[0].ready_work, 30, 0);
    assert_near(contexts[0].ready_tasks, 3, 0);
    assert_near(workers[0].window_work, 10, 0);
    assert_near(workers[3].window_work, 0, 0);
    assert_near(workers[1].idle_seconds, 1.5, 0);
    assert_near(workers[1].idle_for_seconds, 0.5, 0);

    OK(wattif_share_completed(share, 2, 0, 10, &err));
    OK(wattif_share_completed(share, 2, 1, 7, &err));
    seconds = 104;
    wattif_share_decide(share);
    assert_near(contexts[0].window_seconds, 1, 0);
    assert_near(contexts[0].done_work, 30, 0);
    assert_near(workers[0].window_work, 0, 0);
    assert_near(workers[2].window_work, 7, 0);
    assert_true(workers[2].arrival > workers[3].arrival);
}

TEST(limits_apply_to_the_outcome_of_a_decision)
{
    start(0);
    OK(wattif_share_configure(share, 1, LIMITS(.min_workers = 1, .max_workers = 1), &err));
    wish(0, 1);
    wish(3, 0);
    wish(1, 1);
    wish(77, 0);
    assert_int_equal(wattif_share_decide(share), 2);
    expect_owners("1000");
    assert_int_equal(last_entry().refused, 2);
    assert_string_equal(last_entry().reason, "a wish");
}

TEST(a_starving_context_gets_the_worker_of_least_priority)
{
    start(0);
    OK(wattif_share_move(share, 3, 0, &err));
    OK(wattif_share_set_priority(share, 0, 2, -1, &err));
    OK(wattif_share_pushed(share, 1, 1, &err));
    wattif_share_decide(share);
    expect_owners("0010");
    assert_contains(last_entry().reason, "ready work and no worker");
}

TEST(a_move_is_withdrawn_unless_it_is_acknowledged)
{
    start(1);
    wish(0, 1);
    wish(1, 1);
    wish(2, 1);
    wattif_share_decide(share);
    OK(wattif_share_acknowledge(share, 0, &err));
    OK(wattif_share_completed(share, 1, 1, 1, &err));
    OK(wattif_share_completed(share, 2, 0, 1, &err));
    seconds += 0.5;
    assert_int_equal(wattif_share_decide(share), 0);
    assert_true(!workers[0].is_moving && !workers[1].is_moving && workers[2].is_moving);
    seconds += 0.5;
    assert_int_equal(wattif_share_decide(share), 1);
    expect_owners("1101");
    assert_contains(last_entry().reason, "not acknowledged");
    wish(2, 1);
    assert_int_equal(wattif_share_decide(share), 0);
    seconds += 4;
    wish(2, 1);
    assert_int_equal(wattif_share_decide(share), 1);
}

TEST(an_heir_takes_what_fits_and_numbers_come_again)
{
    start(0);
    OK(wattif_share_pushed(share, 0, 5, &err));
    OK(wattif_share_completed(share, 0, 0, 2, &err));
    OK(wattif_share_configure(share, 1, LIMITS(.max_workers = 3), &err));
    OK(wattif_share_set_heir(share, 0, 1, &err));
    OK(wattif_share_remove_context(share, 0, &err));
    expect_owners("11-1");
    assert_string_equal(last_entry().reason, "a ended");
    int id;
    for (int i = 2; i <= WATTIF_MOST_CONTEXTS; i++) {
        OK(wattif_share_add_context(share, NULL, &id, &err));
        assert_int_equal(id, i % WATTIF_MOST_CONTEXTS);
    }
    REFUSED(wattif_share_add_context(share, NULL, &id, &err), "64 contexts");
    wattif_share_decide(share);
    assert_true(!contexts[0].is_open && contexts[0].done_work == 0 && contexts[0].ready_work == 0);
}

TEST(the_log_keeps_the_last_entries)
{
    start(0);
    for (int i = 1; i <= 300; i++) {
        OK(wattif_share_move(share, 0, i % 2, &err));
    }
    static wattif_share_entry entries[300];
    assert_int_equal(wattif_share_log(share, 0, entries, 300), 256);
    assert_int_equal(entries[0].number, 45);
    assert_int_equal(wattif_share_log(share, 299, entries, 300), 1);
}

TEST(bad_input_changes_nothing)
{
    start(0);
    int id = -7;
    REFUSED(wattif_share_add_context(share, LIMITS(.min_workers = 3, .max_workers = 2), &id, &err),
            "above the maximum");
    REFUSED(wattif_share_add_context(share, LIMITS(.total_work = NAN), &id, &err), "total_work");
    REFUSED(wattif_share_add_context(share, &(wattif_context_options){0}, &id, &err), "size");
    REFUSED(wattif_share_add_worker(share, WATTIF_WORKER_CPU, 2, &id, &err), "no context 2");
    const double bad[] = {-1, NAN, INFINITY};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        REFUSED(wattif_share_pushed(share, 0, bad[i], &err), "number from 0");
        REFUSED(wattif_share_completed(share, 0, 0, bad[i], &err), "number from 0");
    }
    REFUSED(wattif_share_completed(share, 4, 0, 1, &err), "no worker 4");
    REFUSED(wattif_share_pushed(share, 64, 1, &err), "no context 64");
    REFUSED(wattif_share_idle(share, -1, true, &err), "no worker -1");
    REFUSED(wattif_share_set_heir(share, 0, 0, &err), "own heir");
    OK(wattif_share_fix(share, 0, true, &err));
    OK(wattif_share_fix(share, 1, true, &err));
    REFUSED(wattif_share_move(share, 0, 1, &err), "is fixed");
    REFUSED(wattif_share_configure(share, 0, LIMITS(.max_workers = 1), &err), "2 fixed");
    REFUSED(wattif_share_configure(share, 0, LIMITS(.kinds = 2), &err), "leaves out worker 0");
    assert_int_equal(wattif_share_decide(share), 0);
    expect_owners("0001");
    assert_true(id == -7 && !contexts[0].is_open && contexts[0].options.kinds == 3);

    const char *const policies[][2] = {{"spi", "choose from"},
                                       {"spy:gape=1", "it has gap"},
                                       {"spy:gap=-1", "not '-1'"},
                                       {"spy:gap", "a number"}};
    for (size_t i = 0; i < COUNT_OF(policies); i++) {
        wattif_share_options options = {sizeof options, .policy = policies[i][0], .policies = own};
        REFUSED(wattif_share_create(&options, &share, &err), policies[i][1]);
    }
}

static void pause_a_millisecond(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

TEST(reports_wake_the_thread_long_before_its_period)
{
    start_with((wattif_share_options){.policy = share_policies[0]->name, .period_seconds = 3600});
    OK(wattif_share_move(share, 3, WATTIF_PARKED, &err));
    OK(wattif_share_fix(share, 1, true, &err));
    OK(wattif_share_fix(share, 2, true, &err));
    OK(wattif_share_stop(share, 0, &err));
    OK(wattif_share_pushed(share, 0, 1e6, &err));
    for (int i = 0; i < 20; i++) {
        pause_a_millisecond();
    }
    for (int i = 0; i < 100; i++) {
        OK(wattif_share_pushed(share, 1, 1, &err));
    }
    assert_int_equal(wattif_share_wait(share, 3, 60), 1);

    OK(wattif_share_completed(share, 0, 0, 1e6, &err));
    OK(wattif_share_pushed(share, 0, 1e6, &err));
    OK(wattif_share_pushed(share, 0, 1e6, &err));
    OK(wattif_share_pushed(share, 0, 1e6, &err));
    OK(wattif_share_start(share, 0, &err));
    for (int i = 0; i < 20; i++) {
        pause_a_millisecond();
    }
    for (int i = 0; i < 3; i++) {
        OK(wattif_share_completed(share, i, 0, 1e6, &err));
    }
    OK(wattif_share_idle(share, 0, true, &err));
    for (int i = 0; i < 60000 && wattif_share_owner(share, 0) != 1; i++) {
        pause_a_millisecond();
    }
    expect_owners("1001");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_snapshot_adds_up_the_reports),
        cmocka_unit_test(limits_apply_to_the_outcome_of_a_decision),
        cmocka_unit_test(a_starving_context_gets_the_worker_of_least_priority),
        cmocka_unit_test(a_move_is_withdrawn_unless_it_is_acknowledged),
        cmocka_unit_test(an_heir_takes_what_fits_and_numbers_come_again),
        cmocka_unit_test(the_log_keeps_the_last_entries),
        cmocka_unit_test(bad_input_changes_nothing),
        cmocka_unit_test(reports_wake_the_thread_long_before_its_period),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    wattif_share_destroy(share);
    return failures;
}
