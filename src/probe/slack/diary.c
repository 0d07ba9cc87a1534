// SPDX-License-Identifier: BSD-3-Clause
// Adds up a rank's rests by their reason, and keeps the longest for the timeline.
#include "probe/slack/diary.h"

#include <pthread.h>

#include "base/host.h"
#include "probe/clock.h"

enum { MOST_KEPT = 32, MOST_REASONS = 16 };

struct total {
    const char *why_asleep;
    uint64_t count;
    int64_t rested_ns;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const char *unhooked;
static struct total totals[MOST_REASONS];
static struct rest kept[MOST_KEPT];
static int64_t delay_ns;

void diary_open(const char *why_unhooked)
{
    unhooked = why_unhooked;
}

static int64_t length_ns(const struct rest *rest)
{
    return rest->until_ns - rest->from_ns;
}

void diary_add(const struct rest *rest)
{
    pthread_mutex_lock(&lock);
    struct total *total = totals;
    while (total < totals + MOST_REASONS - 1 && total->count > 0 &&
           total->why_asleep != rest->why_asleep) {
        total++;
    }
    *total = (struct total){rest->why_asleep, total->count + 1, total->rested_ns + rest->rested_ns};
    delay_ns += rest->delay_ns;

    struct rest *shortest = kept;
    for (struct rest *other = kept; other < kept + MOST_KEPT; other++) {
        shortest = length_ns(other) < length_ns(shortest) ? other : shortest;
    }
    if (length_ns(rest) > length_ns(shortest)) {
        *shortest = *rest;
    }
    pthread_mutex_unlock(&lock);
}

static struct scope decision(struct run *piece, struct scope scope, const char *why_asleep)
{
    const char *text = why_asleep ? run_text(piece, label_format("sleep: %s", why_asleep).text)
                                  : "lowest clock: the rank has its core to itself";
    return scope_part(scope, PART_DECISION, text);
}

static void report_totals(struct run *piece, struct scope scope)
{
    uint64_t count = 0;
    int64_t slept_ns = 0;
    int64_t slowed_ns = 0;
    for (const struct total *total = totals; total < totals + MOST_REASONS && total->count > 0;
         total++) {
        struct scope part = decision(piece, scope, total->why_asleep);
        run_measured(piece, part, "visits", (double)total->count);
        run_measured(piece, part, "wall_seconds", (double)total->rested_ns * 1e-9);
        count += total->count;
        *(total->why_asleep ? &slept_ns : &slowed_ns) += total->rested_ns;
    }
    run_measured(piece, scope, "slack_waits", (double)count);
    run_measured(piece, scope, "slack_slept_seconds", (double)slept_ns * 1e-9);
    run_measured(piece, scope, "slack_slowed_seconds", (double)slowed_ns * 1e-9);
    run_put(piece, (struct value){scope, "slack_delay_seconds", (double)delay_ns * 1e-9,
                                  SOURCE_ESTIMATED, "the most that the rests can have added"});
}

void diary_report(struct run *piece, struct scope scope)
{
    double boot_seconds = host_date_seconds() - (double)clock_ns(CLOCK_MONOTONIC) * 1e-9;
    pthread_mutex_lock(&lock);
    report_totals(piece, scope);
    for (const struct rest *rest = kept; rest < kept + MOST_KEPT; rest++) {
        if (length_ns(rest) > 0) {
            run_add_span(piece, (struct span){decision(piece, scope, rest->why_asleep),
                                              boot_seconds + (double)rest->from_ns * 1e-9,
                                              boot_seconds + (double)rest->until_ns * 1e-9});
        }
    }
    pthread_mutex_unlock(&lock);
    if (unhooked) {
        notes_add(&piece->notes,
                  "slack acted only in MPI_Recv, probes and the MPI_Wait family, because %s",
                  unhooked);
    }
}
