// SPDX-License-Identifier: BSD-3-Clause
// An experiment file, which becomes a plan.
#ifndef WATTIF_CAMPAIGN_SWEEP_EXPERIMENT_H
#define WATTIF_CAMPAIGN_SWEEP_EXPERIMENT_H

#include "campaign/sweep/document.h"
#include "campaign/sweep/plan.h"

// What the command line says instead of the file. Zeroed, it says nothing.
struct experiment_overrides {
    const char *system;
    const char *metric;
    int repeat;
};

// Checks all of it. The caller clears the zeroed plan, also on failure.
wattif_status experiment_read(const char *path, struct experiment_overrides overrides,
                              struct plan *plan, wattif_error *err);

// The same for a document that has been read, and perhaps amended.
wattif_status experiment_plan(const struct entry *root, struct experiment_overrides overrides,
                              struct plan *plan, wattif_error *err);

// Whether a word is spelt like the name of an experiment's file.
bool experiment_has_suffix(const char *word);

// Reads only its name, so that an experiment that is being edited can still be cancelled.
wattif_status experiment_name(const char *path, struct label *name, wattif_error *err);

#endif
