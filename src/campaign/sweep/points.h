// SPDX-License-Identifier: BSD-3-Clause
// The points of an experiment: each combination of its parameters, noise and counter sets.
#ifndef WATTIF_CAMPAIGN_SWEEP_POINTS_H
#define WATTIF_CAMPAIGN_SWEEP_POINTS_H

#include "campaign/sweep/document.h"

// All entries but the command may be NULL.
struct point_recipe {
    const struct entry *command;
    const struct entry *events;
    const struct entry *knobs;
    const struct entry *noise;
    const struct entry *resources;
    const struct entry *tags;
    const struct entry *environment;
    const json_t *parameters; // see parameters.h
    const json_t *launcher;   // its words
};

size_t points_counter_sets(const struct entry *events);

// Appends them to the array, as plan.h describes them.
wattif_status points_make(const struct point_recipe *recipe, json_t *points, wattif_error *err);

#endif
