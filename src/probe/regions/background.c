// SPDX-License-Identifier: BSD-3-Clause
// Threads of our own that repeat a small job.
#include "probe/regions/background.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

#include "base/host.h"
#include "base/kernel_file.h"
#include "probe/regions/tracks.h"

struct routine {
    double (*job)(void);
    double pause_seconds;
};

static atomic_long running;

// After pthread_exit in main, a process ends with its last thread, and must not wait for ours.
static bool program_has_ended(void)
{
    struct process_stat stat;
    if (!process_stat_read(PROCESS_SELF, &stat)) {
        return errno == ENOENT;
    }
    return stat.state == 'Z' && stat.threads <= running + 1;
}

static void *repeat(void *argument)
{
    tracks_ignore_thread();
    running++;
    struct routine routine = *(struct routine *)argument;
    double turn_seconds = host_steady_seconds() + routine.pause_seconds;
    double check_seconds = host_steady_seconds() + 1;
    for (;;) {
        double wake_seconds = MIN(turn_seconds, check_seconds);
        time_t whole = (time_t)wake_seconds;
        struct timespec wake = {whole, (long)((wake_seconds - (double)whole) * 1e9)};
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &wake, NULL);
        if (turn_seconds < check_seconds) {
            double pause_seconds = routine.job();
            turn_seconds = host_steady_seconds() + pause_seconds;
        } else if (program_has_ended()) {
            break;
        } else {
            check_seconds = host_steady_seconds() + 1;
        }
    }
    running--;
    free(argument);
    return NULL;
}

bool background_start(double (*job)(void), double first_pause_seconds)
{
    struct routine *routine = malloc(sizeof *routine);
    if (!routine) {
        return false;
    }
    *routine = (struct routine){job, first_pause_seconds};
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    bool has_started = pthread_create(&thread, NULL, repeat, routine) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (has_started) {
        pthread_setname_np(thread, "wattif");
        pthread_detach(thread);
    } else {
        free(routine);
    }
    return has_started;
}

void background_forget(void)
{
    running = 0;
}
