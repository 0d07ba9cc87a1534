// SPDX-License-Identifier: BSD-3-Clause
// Tells a wait from a short call and from a moving transfer, and decides how to spend it.
#ifndef WATTIF_PROBE_SLACK_WAITS_H
#define WATTIF_PROBE_SLACK_WAITS_H

#include <stdatomic.h>
#include <stdint.h>

#include "energy/slack.h"
#include "probe/slack/diary.h"

// So many polls in a row find nothing before the clock is first read.
enum { WAITS_FREE_POLLS = 128 };

// One thread's. Times are of CLOCK_MONOTONIC.
struct waiter {
    unsigned depth; // of calls: MPI-IO makes its own
    unsigned idle_polls;
    unsigned unanswered_polls; // see hooks.c
    bool is_resting;           // the present wait has been acted on
    bool was_hasty;            // the last such wait was too short to be worth it

    unsigned calls_seen;
    unsigned polls_before_nap;
    int64_t since_ns;
    int64_t polled_ns;
    int64_t awake_until_ns;
    int64_t quickest_poll_ns;
    int64_t last_nap_ns;
    int usual_timer_slack_ns;
    struct rest rest;

    // The delay that it may still cause.
    int64_t credit_ns;
    int64_t credited_ns;
};

extern _Thread_local struct waiter this_waiter;
extern bool waits_are_concurrent;
extern atomic_uint waits_calls; // by all threads; counted only if they are concurrent

void waits_configure(const struct slack_options *options, double max_slowdown, int ranks,
                     bool is_concurrent);

void waits_consider(struct waiter *waiter);
void waits_end_rest(struct waiter *waiter);

// A poll found nothing to do. This may sleep.
static inline void waits_idle(struct waiter *waiter)
{
    if (waiter->idle_polls < WAITS_FREE_POLLS) {
        waiter->idle_polls++;
    } else if (waiter->depth > 0) {
        waits_consider(waiter);
    }
}

static inline void waits_progress(struct waiter *waiter)
{
    waiter->idle_polls = 0;
    if (waiter->is_resting) {
        waits_end_rest(waiter);
    }
}

static inline struct waiter *waits_enter(void)
{
    struct waiter *waiter = &this_waiter;
    if (waits_are_concurrent) {
        atomic_fetch_add_explicit(&waits_calls, 1, memory_order_relaxed);
    }
    waiter->depth++;
    waits_progress(waiter);
    return waiter;
}

static inline void waits_leave(struct waiter *waiter)
{
    waiter->depth--;
    waits_progress(waiter);
}

#endif
