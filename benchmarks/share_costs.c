// SPDX-License-Identifier: BSD-3-Clause
// Times the hypervisor's reports and decisions, and fails if one misses its target.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/array.h"
#include "base/random.h"
#include "share/policies.h"

enum { TASKS = 4000000, THREADS = 2, DECISIONS = 1000, REPEATS = 3, BACKLOG = 4000 };
static const double TASK_TARGET_NS = 50;
static const double DECISION_TARGET_US = 100;

static wattif_share *share;
static double simulated_seconds;

// CPU time, so that other programs on the machine do not count.
static double seconds_of(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static double read_simulated(void *user)
{
    (void)user;
    return simulated_seconds;
}

static void set_up(wattif_share_options options, int contexts, int workers)
{
    wattif_error err;
    options.size = sizeof options;
    if (wattif_share_create(&options, &share, &err) != WATTIF_OK) {
        fprintf(stderr, "%s\n", err.text);
        exit(2);
    }
    int id;
    for (int i = 0; i < contexts; i++) {
        wattif_context_options limits = {.size = sizeof limits, .total_work = 1e7 * (1 + i % 7)};
        wattif_share_add_context(share, &limits, &id, NULL);
    }
    for (int i = 0; i < workers; i++) {
        wattif_share_add_worker(share, i % 17 == 16 ? WATTIF_WORKER_GPU : WATTIF_WORKER_CPU,
                                i % contexts, &id, NULL);
    }
}

struct reporter {
    pthread_t thread;
    int worker;
    double task_ns;
};

static void *report_tasks(void *argument)
{
    struct reporter *reporter = argument;
    double start = seconds_of(CLOCK_THREAD_CPUTIME_ID);
    for (int i = 0; i < TASKS; i++) {
        wattif_share_pushed(share, 0, 1, NULL);
        wattif_share_owner(share, reporter->worker);
        wattif_share_idle(share, reporter->worker, false, NULL);
        wattif_share_completed(share, reporter->worker, 0, 1, NULL);
    }
    reporter->task_ns = (seconds_of(CLOCK_THREAD_CPUTIME_ID) - start) * 1e9 / TASKS;
    return NULL;
}

static bool time_tasks(void)
{
    set_up((wattif_share_options){0}, 1, THREADS);
    struct reporter reporters[THREADS];
    for (int i = 0; i < THREADS; i++) {
        reporters[i].worker = i;
        pthread_create(&reporters[i].thread, NULL, report_tasks, &reporters[i]);
    }
    double task_ns = 0;
    for (int i = 0; i < THREADS; i++) {
        pthread_join(reporters[i].thread, NULL);
        task_ns += reporters[i].task_ns / THREADS;
    }
    printf("a task's push, owner, idle and completion, %d threads in one context: %.1f ns "
           "(target %.0f)\n",
           THREADS, task_ns, TASK_TARGET_NS);
    sleep(1);
    double start = seconds_of(CLOCK_PROCESS_CPUTIME_ID);
    sleep(2);
    printf("with no tasks: %.0f us of CPU time a second\n",
           (seconds_of(CLOCK_PROCESS_CPUTIME_ID) - start) * 1e6 / 2);
    wattif_share_destroy(share);
    return task_ns < TASK_TARGET_NS;
}

// Every worker has news at every decision. One context in eight has no work, and every 100
// decisions it is another.
static void report_period(int decision, struct random *random, int *ready)
{
    for (int context = 0; context < WATTIF_MOST_CONTEXTS; context++) {
        for (; (context + decision / 100) % 8 != 0 && ready[context] < BACKLOG; ready[context]++) {
            wattif_share_pushed(share, context, 1 + context % 5, NULL);
        }
    }
    wattif_share_offer(share, decision % WATTIF_MOST_CONTEXTS, NULL);
    int tasks[WATTIF_MOST_WORKERS] = {0};
    for (int worker = 0; worker < WATTIF_MOST_WORKERS; worker++) {
        int context = wattif_share_owner(share, worker);
        if (context != WATTIF_PARKED) {
            int most = (worker % 17 == 16 ? 6 : 1) + (int)random_below(random, 2);
            tasks[worker] = MIN(most, ready[context]);
            ready[context] -= tasks[worker];
            wattif_share_idle(share, worker, tasks[worker] == 0, NULL);
        }
    }
    simulated_seconds += 0.01;
    for (int worker = 0; worker < WATTIF_MOST_WORKERS; worker++) {
        for (int context = wattif_share_owner(share, worker); tasks[worker] > 0; tasks[worker]--) {
            wattif_share_completed(share, worker, context, 1 + context % 5, NULL);
        }
    }
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// The same decisions come each time, so the least time of each is free of the machine's noise.
static size_t run_decisions(const char *policy, bool is_first, double *times_us)
{
    simulated_seconds = 0;
    set_up((wattif_share_options){.policy = policy, .clock_seconds = read_simulated},
           WATTIF_MOST_CONTEXTS, WATTIF_MOST_WORKERS);
    struct random random = random_stream(1, 0);
    int ready[WATTIF_MOST_CONTEXTS] = {0};
    size_t moves = 0;
    for (int i = 0; i < DECISIONS; i++) {
        report_period(i, &random, ready);
        double start = seconds_of(CLOCK_THREAD_CPUTIME_ID);
        moves += wattif_share_decide(share);
        double time_us = (seconds_of(CLOCK_THREAD_CPUTIME_ID) - start) * 1e6;
        times_us[i] = is_first ? time_us : MIN(time_us, times_us[i]);
    }
    wattif_share_destroy(share);
    return moves;
}

static bool time_decisions(const char *policy)
{
    double times_us[DECISIONS];
    size_t moves = 0;
    for (int i = 0; i < REPEATS; i++) {
        moves = run_decisions(policy, i == 0, times_us);
    }
    qsort(times_us, DECISIONS, sizeof *times_us, ascending);
    double high_us = times_us[DECISIONS * 95 / 100];
    printf("  %-12s %7.1f %7.1f %7.1f %8zu%s\n", policy, times_us[DECISIONS / 2], high_us,
           times_us[DECISIONS * 99 / 100], moves, high_us < DECISION_TARGET_US ? "" : "  MISSED");
    return high_us < DECISION_TARGET_US;
}

int main(void)
{
    bool is_met = time_tasks();
    printf("a decision for %d contexts and %d workers, in us (target %.0f at 95%%)\n",
           WATTIF_MOST_CONTEXTS, WATTIF_MOST_WORKERS, DECISION_TARGET_US);
    printf("  %-12s %7s %7s %7s %8s\n", "policy", "median", "95%", "99%", "moves");
    for (const wattif_share_policy *const *policy = share_policies; *policy; policy++) {
        is_met &= time_decisions((*policy)->name);
    }
    return !is_met;
}
