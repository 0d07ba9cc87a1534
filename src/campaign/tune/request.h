// SPDX-License-Identifier: BSD-3-Clause
// What the user asks of a tuning, and the campaign of one task that carries it out.
#ifndef WATTIF_CAMPAIGN_TUNE_REQUEST_H
#define WATTIF_CAMPAIGN_TUNE_REQUEST_H

#include "analyse/search.h"
#include "campaign/sweep/plan.h"
#include "energy/knobs.h"

struct knob_wish {
    const struct knob *knob;
    double least;
    double most;
};

struct tune_request {
    enum search_goal goal;
    double max_slowdown; // may be INFINITY
    size_t trials;       // 0 for as many as the knobs call for
    double base_watts;   // of each host, beside what its meters see
    bool accepts_shared;
    struct knob_wish wishes[SEARCH_MOST_AXES]; // without any, the survey chooses
    size_t wish_count;
};

extern const char *const tune_goal_names[2];

// `flags` has the text of each flag that was given under its name, and an array under "knob".
wattif_status tune_request_read(const json_t *flags, struct tune_request *request,
                                wattif_error *err);

// `labelled` has the name, command, tags and parameters. `system` may be NULL, and `resources` are
// as in an experiment. The caller clears the zeroed plan, also on failure.
wattif_status tune_plan(const struct run *labelled, json_t *flags, const char *system,
                        const json_t *resources, struct plan *plan, wattif_error *err);

#endif
