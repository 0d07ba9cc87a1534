// SPDX-License-Identifier: BSD-3-Clause
// What the slack policy did in this rank.
#ifndef WATTIF_PROBE_SLACK_DIARY_H
#define WATTIF_PROBE_SLACK_DIARY_H

#include "record/run.h"

// One wait that was acted on. Times are of CLOCK_MONOTONIC.
struct rest {
    int64_t from_ns;
    int64_t until_ns;
    int64_t rested_ns;
    int64_t delay_ns;       // the most that it can have added
    const char *why_asleep; // a literal; NULL if the clock was lowered instead
};

// `why_unhooked` is a literal, or NULL if all calls are covered.
void diary_open(const char *why_unhooked);

// Any thread may call these.
void diary_add(const struct rest *rest);
void diary_report(struct run *piece, struct scope scope);

#endif
