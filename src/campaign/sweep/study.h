// SPDX-License-Identifier: BSD-3-Clause
// A noise study: an experiment that is given noise, quiet runs and sets of counters.
#ifndef WATTIF_CAMPAIGN_SWEEP_STUDY_H
#define WATTIF_CAMPAIGN_SWEEP_STUDY_H

#include "campaign/sweep/experiment.h"

// It competes with the program, since noise that moves nothing decides nothing.
#define STUDY_NOISE "memory:50ms cpu:50ms cpus=program"
// The tag of a study's runs that tells where they ran.
#define STUDY_SYSTEM_TAG "system"

// What is NULL or empty is the file's, or else the default.
struct study_request {
    const char *file;
    char *const *command; // if there is no file
    const char *name;
    const char *events;  // with commas between them, or "all"
    const json_t *noise; // an array of patterns
    struct experiment_overrides overrides;
};

// The caller clears the zeroed plan, also on failure.
wattif_status study_plan(const struct study_request *request, struct plan *plan, wattif_error *err);

bool plan_is_study(const struct plan *plan);
// Whether the user need not hear that the event was not counted.
bool study_is_optional(const struct plan *plan, const char *event);

// Divides the array of names into sets that this host counts at once: an experiment's `events`.
wattif_status study_counter_sets(const json_t *events, json_t **sets, wattif_error *err);

#endif
