// SPDX-License-Identifier: BSD-3-Clause
// A plain pool of threads whose workers libwattif moves between two unequal codes.
//   cc share_pool.c -lwattif -pthread && wattif run ./a.out [POLICY]
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <wattif/share.h>

enum { WORKERS = 4, CODES = 2, TERMS = 500000 };

// Each code sums a series for pi, in tasks of TERMS terms. The one with less to do starts with
// three of the four workers.
static struct code {
    const char *name;
    int tasks;
    atomic_int taken;
    atomic_int done;
    double sums[WORKERS];
} codes[CODES] = {{.name = "small", .tasks = 50}, {.name = "large", .tasks = 400}};

static wattif_share *share;
static wattif_error err;
static atomic_int unfinished = CODES;

static void check(wattif_status status)
{
    if (status != WATTIF_OK) {
        fprintf(stderr, "share_pool: %s\n", err.text);
        exit(2);
    }
}

static double run_task(int task)
{
    double sum = 0;
    for (long k = (long)task * TERMS; k < (task + 1L) * TERMS; k++) {
        sum += 8 / ((4.0 * (double)k + 1) * (4.0 * (double)k + 3));
    }
    return sum;
}

static void *work(void *argument)
{
    int worker = *(int *)argument;
    while (unfinished > 0) {
        int context = wattif_share_wait(share, worker, 0.01);
        if (context == WATTIF_PARKED) {
            continue;
        }
        struct code *code = &codes[context];
        int task = code->taken++;
        wattif_share_idle(share, worker, task >= code->tasks, NULL);
        if (task >= code->tasks) {
            nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
            continue;
        }
        code->sums[worker] += run_task(task);
        wattif_share_completed(share, worker, context, TERMS, NULL);
        if (++code->done == code->tasks) {
            unfinished--;
        }
    }
    return NULL;
}

int main(int argc, char **argv)
{
    wattif_share_options options = {.size = sizeof options, .policy = argc > 1 ? argv[1] : NULL};
    check(wattif_share_create(&options, &share, &err));
    for (struct code *code = codes; code < codes + CODES; code++) {
        wattif_context_options limits = {
            .size = sizeof limits, .name = code->name, .total_work = (double)code->tasks * TERMS};
        int context;
        check(wattif_share_add_context(share, &limits, &context, &err));
    }
    int workers[WORKERS];
    for (int i = 0; i < WORKERS; i++) {
        check(
            wattif_share_add_worker(share, WATTIF_WORKER_CPU, i == WORKERS - 1, &workers[i], &err));
    }
    for (int context = 0; context < CODES; context++) {
        for (int task = 0; task < codes[context].tasks; task++) {
            check(wattif_share_pushed(share, context, TERMS, &err));
        }
    }

    pthread_t threads[WORKERS];
    for (int i = 0; i < WORKERS; i++) {
        if (pthread_create(&threads[i], NULL, work, &workers[i]) != 0) {
            fputs("share_pool: cannot start a thread\n", stderr);
            return 1;
        }
    }
    for (int i = 0; i < WORKERS; i++) {
        pthread_join(threads[i], NULL);
    }

    for (const struct code *code = codes; code < codes + CODES; code++) {
        double pi = 0;
        for (int i = 0; i < WORKERS; i++) {
            pi += code->sums[i];
        }
        printf("%s: %d tasks, pi = %.6f\n", code->name, code->done, pi);
    }
    wattif_share_entry entry = {0};
    while (wattif_share_log(share, entry.number, &entry, 1)) {
        printf("%.3f s: moved %d: %s\n", entry.seconds, entry.moves, entry.reason);
    }
    wattif_share_destroy(share);
    return 0;
}
