// SPDX-License-Identifier: BSD-3-Clause
// Makes every call from many threads at once under each policy, and checks that no report is lost.
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>

#include "base/random.h"
#include "share/policies.h"

enum { WORKERS = 4, CONTEXTS = 2 };

static wattif_share *share;
static const wattif_share_policy *inner;
static atomic_bool is_over;
static atomic_long completed;
static double seen_work;  // under the hypervisor's lock
static double seen_ready; // likewise

static void count_and_decide(const wattif_share_snapshot *now, wattif_share_decision *decision)
{
    seen_work = seen_ready = 0;
    for (int i = 0; i < CONTEXTS && i < now->context_count; i++) {
        seen_work += now->contexts[i]->done_work;
        seen_ready += now->contexts[i]->ready_tasks;
    }
    inner->decide(now, decision);
}

static void *work(void *argument)
{
    int worker = *(int *)argument;
    struct random random = random_stream(1, (uint64_t)worker);
    long tasks = 0;
    while (!is_over) {
        int context = wattif_share_wait(share, worker, 0.001);
        wattif_share_idle(share, worker, random_below(&random, 4) == 0, NULL);
        if (context >= CONTEXTS) {
            wattif_share_acknowledge(share, worker, NULL);
            wattif_share_pushed(share, context, 2, NULL); // it may be gone
            wattif_share_completed(share, worker, context, 2, NULL);
        } else if (context != WATTIF_PARKED) {
            wattif_share_pushed(share, context, 2, NULL);
            wattif_share_completed(share, worker, context, 2, NULL);
            tasks++;
        }
        if (random_below(&random, 16) == 0) {
            nanosleep(&(struct timespec){.tv_nsec = 1000}, NULL);
        }
    }
    completed += tasks;
    return NULL;
}

// Some of these are refused, depending on where the policy has just put the worker.
static void meddle(int round)
{
    int guest;
    wattif_context_options limits = {.size = sizeof limits, .min_workers = round % 2};
    wattif_share_add_context(share, &limits, &guest, NULL);
    wattif_share_set_heir(share, guest, round % CONTEXTS, NULL);
    wattif_share_move(share, round % WORKERS, round % 3 ? guest : WATTIF_PARKED, NULL);
    wattif_share_fix(share, 0, round % 5 == 0, NULL);
    wattif_share_set_priority(share, 0, round % WORKERS, round % 3, NULL);
    (round % 7 ? wattif_share_start : wattif_share_stop)(share, 1, NULL);
    wattif_share_offer(share, round % CONTEXTS, NULL);
    wattif_share_configure(share, 0, &limits, NULL);
    nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
    wattif_share_decide(share);
    wattif_share_entry entry;
    wattif_share_log(share, 0, &entry, 1);
    wattif_share_remove_context(share, guest, NULL);
}

static bool stress(const wattif_share_policy *policy, double acknowledge_seconds, int rounds)
{
    wattif_share_policy counting = *policy;
    counting.decide = count_and_decide;
    inner = policy;
    const wattif_share_policy *own[] = {&counting, NULL};
    wattif_share_options options = {sizeof options, policy->name, own, .period_seconds = 0.0005,
                                    .acknowledge_seconds = acknowledge_seconds};
    if (wattif_share_create(&options, &share, NULL) != WATTIF_OK) {
        return false;
    }
    is_over = false;
    completed = 0;
    int workers[WORKERS];
    pthread_t threads[WORKERS];
    for (int i = 0; i < CONTEXTS; i++) {
        wattif_share_add_context(share, NULL, &(int){0}, NULL);
    }
    for (int i = 0; i < WORKERS; i++) {
        wattif_share_add_worker(share, i == 0, i % CONTEXTS, &workers[i], NULL);
        pthread_create(&threads[i], NULL, work, &workers[i]);
    }
    for (int round = 0; round < rounds; round++) {
        meddle(round);
    }
    is_over = true;
    for (int i = 0; i < WORKERS; i++) {
        pthread_join(threads[i], NULL);
    }
    wattif_share_decide(share);
    wattif_share_destroy(share);
    printf("%s: %ld tasks, %.0f seen, %.0f left\n", policy->name, completed, seen_work / 2,
           seen_ready);
    return seen_work == 2 * (double)completed && seen_ready == 0;
}

int main(void)
{
    bool is_right = true;
    for (int i = 0; share_policies[i]; i++) {
        // The first goes on until the numbers of contexts come again.
        is_right &= stress(share_policies[i], i % 2 * 0.001, i ? 12 : WATTIF_MOST_CONTEXTS + 12);
    }
    return !is_right;
}
