// SPDX-License-Identifier: BSD-3-Clause
// A clock for each rank that saves energy and spends only slack.
#ifndef WATTIF_REPLAY_CLOCK_PLAN_H
#define WATTIF_REPLAY_CLOCK_PLAN_H

#include "replay/joules.h"

enum { CLOCK_PLAN_MOST_REPLAYS = 36 };
#define CLOCK_PLAN_TOLERANCE 0.01 // by how much a job may be slower

struct clock_plan {
    double *rank_hertz; // for the ranks of all jobs
    uint32_t replays;   // that were tried
    // Without the plan.
    ps_t baseline_ps;
    struct joules baseline;
};

// Whether the machine says enough for a plan.
wattif_status clock_plan_check(const struct machine *machine, wattif_error *err);

// `baseline` is the result of the request, which has counts_ranks and no rank_hertz. The plan was
// replayed, kept every job's time, and used less energy; or it changes no clock. It is the same on
// any number of processes. The caller frees `rank_hertz`, even after a failure.
wattif_status clock_plan_make(const struct replay_request *request,
                              const struct replay_result *baseline, struct clock_plan *out,
                              wattif_error *err);

#endif
