// SPDX-License-Identifier: BSD-3-Clause
// Fitting the power model of wattif replay to stored runs.
#ifndef WATTIF_CLI_REPLAY_REPLAY_POWER_H
#define WATTIF_CLI_REPLAY_REPLAY_POWER_H

#include "analyse/power_runs.h"
#include "replay/what_if.h"

// Zeroed, nothing was fitted.
struct replay_power {
    struct power_model model;
    struct label name;       // of the runs
    uint32_t cores_per_rank; // in the traced run; 0 if there is none
    bool was_asked_for;      // and so replaces a machine's own figures
};

// `word` is the value of --power, or NULL; then the runs are those named like the first workload
// that is a stored run, if that has energy.
wattif_status replay_power_load(const char *word, char *const *workloads, struct replay_power *out,
                                struct notes *notes, wattif_error *err);

// Gives the machine the fitted figures if it is to have them, and tells whether it is.
bool replay_power_apply(const struct replay_power *power, struct machine *machine);

// The keys of the settings that the runs left open. Gives how many.
enum { POWER_FITTED_SETTINGS = 6 };
size_t replay_power_undetermined(const struct replay_power *power,
                                 const char *keys[POWER_FITTED_SETTINGS]);

// Says, in lines that start with `indent`, what was fitted to what, and how well.
void replay_power_describe(const struct replay_power *power, const char *indent, FILE *file);

#endif
