// SPDX-License-Identifier: BSD-3-Clause
// The adapter on real StarPU, with four CPU workers.
#include <starpu.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include <wattif/share_policy.h>
#include <wattif/starpu.h>

#include "base/random.h"
#include "support/check.h"

enum { WORKERS = 4, CONTEXTS = 3 };

static wattif_error err;
static unsigned contexts[CONTEXTS];

static void start(const wattif_share_options *options)
{
    assert_ok(wattif_starpu_start(options, &err), &err);
    for (int c = 0; c < CONTEXTS; c++) {
        assert_ok(wattif_starpu_add_context(NULL, &contexts[c], &err), &err);
    }
}

static int stop(void **state __attribute__((unused)))
{
    wattif_starpu_stop();
    return 0;
}

static void move(int worker, int c)
{
    int to = c == WATTIF_PARKED ? c : wattif_starpu_context(contexts[c]);
    assert_ok(wattif_share_move(wattif_starpu_share(), worker, to, &err), &err);
}

static double seconds_of(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static double steady_clock(void *user __attribute__((unused)))
{
    return seconds_of(CLOCK_MONOTONIC);
}

// With a clock of ours, nothing moves unless the test says so.
static const wattif_share_options BY_HAND = {.size = sizeof BY_HAND, .clock_seconds = steady_clock};

static struct starpu_task *task_of(struct starpu_codelet *codelet, void *argument)
{
    struct starpu_task *task = starpu_task_create();
    task->cl = codelet;
    task->cl_arg = argument;
    return task;
}

static void submit(struct starpu_task *task, int c)
{
    assert_int_equal(starpu_task_submit_to_ctx(task, contexts[c]), 0);
}

struct visit {
    int turn; // from 1
    int worker;
};

static _Atomic int turns;

static void note_visit(void *buffers[] __attribute__((unused)), void *argument)
{
    *(struct visit *)argument = (struct visit){++turns, starpu_worker_get_id()};
}

static int only_last_two(unsigned worker, struct starpu_task *task __attribute__((unused)),
                         unsigned implementation __attribute__((unused)))
{
    return worker >= WORKERS - 2;
}

static struct starpu_codelet visit_any = {.cpu_funcs = {note_visit}};
static struct starpu_codelet visit_picky = {.cpu_funcs = {note_visit},
                                            .can_execute = only_last_two};

enum { CELLS = 48, MOVES = 100000, BATCH = 2000 };

static _Atomic long mixed;

// The result depends on the order, so a task that is lost, repeated or early shows.
static void mix(void *buffers[], void *argument __attribute__((unused)))
{
    // NOLINTBEGIN(performance-no-int-to-ptr)
    uint64_t *target = (uint64_t *)STARPU_VARIABLE_GET_PTR(buffers[0]);
    const uint64_t *source = (uint64_t *)STARPU_VARIABLE_GET_PTR(buffers[1]);
    // NOLINTEND(performance-no-int-to-ptr)
    *target = hash_mix(*target + 3 * *source + 1);
    // Moving from here puts every move among running and waiting tasks.
    uint64_t choice = *target;
    for (int i = 0; i < 4; i++, choice >>= 8) {
        int c = (int)(choice >> 2 & 63) % CONTEXTS;
        wattif_share_move(wattif_starpu_share(), (int)(choice & 3),
                          wattif_starpu_context(contexts[c]), NULL);
    }
    mixed++;
}

static void count_move(void *user, int worker __attribute__((unused)), int from, int to)
{
    *(_Atomic long *)user += from != to;
}

TEST(a_hundred_thousand_moves_lose_no_task)
{
    static _Atomic long moves;
    start(&(wattif_share_options){.size = sizeof(wattif_share_options),
                                  .period_seconds = 1e-4,
                                  .move = count_move,
                                  .user = &moves});
    static struct starpu_codelet codelet = {
        .cpu_funcs = {mix}, .nbuffers = 2, .modes = {STARPU_RW, STARPU_R}};
    static uint64_t values[CELLS];
    uint64_t expected[CELLS] = {0};
    starpu_data_handle_t handles[CELLS];
    for (int i = 0; i < CELLS; i++) {
        starpu_variable_data_register(&handles[i], STARPU_MAIN_RAM, (uintptr_t)&values[i],
                                      sizeof *values);
    }
    struct random random = random_stream(1, 0);
    long tasks = 0;
    while (moves < MOVES) {
        for (int i = 0; i < BATCH; i++, tasks++) {
            uint32_t target = random_below(&random, CELLS);
            uint32_t source = (target + 1 + random_below(&random, CELLS - 1)) % CELLS;
            expected[target] = hash_mix(expected[target] + 3 * expected[source] + 1);
            struct starpu_task *task = task_of(&codelet, NULL);
            task->handles[0] = handles[target];
            task->handles[1] = handles[source];
            task->priority = (int)random_below(&random, 5);
            submit(task, (int)random_below(&random, CONTEXTS));
        }
        starpu_task_wait_for_all();
    }
    for (int i = 0; i < CELLS; i++) {
        starpu_data_unregister(handles[i]);
    }
    print_message("%ld moves among %ld tasks\n", (long)moves, tasks);
    assert_int_equal(mixed, tasks);
    assert_memory_equal(values, expected, sizeof expected);
}

static _Atomic bool is_gate_open;

static void hold_gate(void *buffers[] __attribute__((unused)),
                      void *argument __attribute__((unused)))
{
    while (!is_gate_open) {
        usleep(1000);
    }
}

TEST(the_owner_runs_tasks_by_priority_and_then_in_order)
{
    enum { TASKS = 300 };
    start(&BY_HAND);
    static struct visit visits[TASKS];
    int priorities[TASKS];
    struct random random = random_stream(2, 0);
    static struct starpu_codelet gate = {.cpu_funcs = {hold_gate}};
    move(3, 1);
    struct starpu_task *first = task_of(&gate, NULL);
    first->priority = 100;
    submit(first, 1);
    for (int i = 0; i < TASKS; i++) {
        struct starpu_task *task = task_of(i % 3 ? &visit_any : &visit_picky, &visits[i]);
        task->priority = priorities[i] = (int)random_below(&random, 9) - 4;
        submit(task, 1);
    }
    is_gate_open = true;
    starpu_task_wait_for_all();
    for (int i = 0; i < TASKS; i++) {
        assert_int_equal(visits[i].worker, 3);
        for (int j = i + 1; j < TASKS; j++) {
            assert_int_equal(visits[i].turn < visits[j].turn, priorities[i] >= priorities[j]);
        }
    }
}

TEST(a_task_that_its_context_cannot_run_is_run_by_another_worker)
{
    start(&BY_HAND);
    move(0, 0);
    struct visit visits[3] = {0};
    submit(task_of(&visit_picky, &visits[0]), 0);
    submit(task_of(&visit_any, &visits[1]), 0);
    struct starpu_task *tied = task_of(&visit_any, &visits[2]);
    tied->execute_on_a_specific_worker = 1;
    tied->workerid = 1;
    submit(tied, 0);
    starpu_task_wait_for_all();
    assert_in_range(visits[0].worker, 2, 3);
    assert_true(visits[1].turn > 0 && visits[1].worker == 0);
    assert_int_equal(visits[2].worker, 1);
}

static wattif_context_view seen_contexts[2];
static wattif_worker_view seen_worker;

static void watch(const wattif_share_snapshot *now, wattif_share_decision *decision)
{
    (void)decision;
    seen_contexts[0] = *now->contexts[0];
    seen_contexts[1] = *now->contexts[1];
    seen_worker = *now->workers[0];
}

TEST(policies_see_flops_or_else_tasks_and_idle_workers)
{
    static const wattif_share_policy watcher = {
        .size = sizeof watcher, .name = "watch", .summary = "watches", .decide = watch};
    static const wattif_share_policy *const policies[] = {&watcher, NULL};
    wattif_share_options options = BY_HAND;
    options.policy = "watch";
    options.policies = policies;
    start(&options);
    move(0, 0);
    move(1, 1);
    struct visit visits[10];
    for (int i = 0; i < 10; i++) {
        struct starpu_task *task = task_of(&visit_any, &visits[i]);
        task->flops = i % 2 ? 0 : 1e6;
        submit(task, i % 2);
    }
    starpu_task_wait_for_all();
    do {
        usleep(1000);
        wattif_share_decide(wattif_starpu_share());
    } while (seen_contexts[0].ready_tasks + seen_contexts[1].ready_tasks > 0 ||
             seen_worker.idle_for_seconds == 0);
    assert_near(seen_contexts[0].done_work, 5e6, 0);
    assert_near(seen_contexts[1].done_work, 5, 0);
}

// Workers that poll would use all the time that they are given.
TEST(parked_workers_sleep)
{
    start(&BY_HAND);
    usleep(20000);
    double before = seconds_of(CLOCK_PROCESS_CPUTIME_ID);
    usleep(300000);
    double used = seconds_of(CLOCK_PROCESS_CPUTIME_ID) - before;
    print_message("four parked workers used %.2f ms of CPU in 300 ms\n", used * 1e3);
    assert_true(used < 0.05);
}

TEST(every_policy_completes_the_tasks_while_contexts_come_and_go)
{
    static const char *const names[] = {"finish",     "energy",      "ispeed", "idle",
                                        "app_driven", "gflops_rate", "feft",   "teft",
                                        "ispeed_lp",  "throughput"};
    for (size_t p = 0; p < sizeof names / sizeof *names; p++) {
        start(&(wattif_share_options){
            .size = sizeof(wattif_share_options), .policy = names[p], .period_seconds = 1e-3});
        static struct visit visits[60];
        turns = 0;
        for (int i = 0; i < 60; i++) {
            if (i == 30) {
                assert_ok(wattif_starpu_remove_context(contexts[0], &err), &err);
                assert_ok(wattif_starpu_add_context(NULL, &contexts[0], &err), &err);
            }
            submit(task_of(&visit_any, &visits[i]), i % CONTEXTS);
        }
        wattif_starpu_stop();
        assert_int_equal(turns, 60);
    }
}

TEST(mistakes_are_refused)
{
    unsigned context = 0;
    assert_int_equal(wattif_starpu_add_context(NULL, &context, &err), WATTIF_EINPUT);
    assert_contains(err.text, "wattif_starpu_start");
    start(NULL);
    assert_int_equal(wattif_starpu_start(NULL, NULL), WATTIF_EINPUT);
    assert_int_equal(wattif_starpu_remove_context(0, &err), WATTIF_EINPUT);
    assert_int_equal(wattif_share_move(wattif_starpu_share(), 0, wattif_starpu_context(99), &err),
                     WATTIF_EINPUT);
    wattif_context_options options = {.size = sizeof options, .min_workers = 3, .max_workers = 2};
    assert_int_equal(wattif_starpu_add_context(&options, &context, &err), WATTIF_EINPUT);
    int count = CONTEXTS;
    while (wattif_starpu_add_context(NULL, &context, &err) == WATTIF_OK) {
        count++;
    }
    assert_int_equal(count, STARPU_NMAX_SCHED_CTXS - 1);
    assert_contains(err.text, "no more contexts");
}

int main(void)
{
    if (wattif_starpu_start(NULL, &err) != WATTIF_EINPUT || starpu_init(NULL) != 0 ||
        starpu_worker_get_count() != WORKERS) {
        fprintf(stderr, "the adapter started without StarPU, or StarPU lacks four workers\n");
        return 1;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(the_owner_runs_tasks_by_priority_and_then_in_order, stop),
        cmocka_unit_test_teardown(a_task_that_its_context_cannot_run_is_run_by_another_worker,
                                  stop),
        cmocka_unit_test_teardown(policies_see_flops_or_else_tasks_and_idle_workers, stop),
        cmocka_unit_test_teardown(parked_workers_sleep, stop),
        cmocka_unit_test_teardown(every_policy_completes_the_tasks_while_contexts_come_and_go,
                                  stop),
        cmocka_unit_test_teardown(mistakes_are_refused, stop),
        cmocka_unit_test_teardown(a_hundred_thousand_moves_lose_no_task, stop),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    starpu_shutdown();
    return failures;
}
