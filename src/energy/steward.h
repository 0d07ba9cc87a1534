// SPDX-License-Identifier: BSD-3-Clause
// All that wattif does on one host during a run: it sets the knobs, lets the policy work, watches
// the meters, and puts everything back.
#ifndef WATTIF_ENERGY_STEWARD_H
#define WATTIF_ENERGY_STEWARD_H

#include "energy/knobs.h"
#include "record/orders.h"
#include "record/run.h"

struct steward;

struct steward_post {
    const struct energy_orders *orders;
    const char *sysfs;
    const char *spool; // "" without a probe
    bool is_launching; // the program has not started, so a failure can still prevent that
    bool starts_srun;  // it is in the command
};

// It fails only when memory runs out or `is_launching`, and then nothing is left changed.
wattif_status steward_open(const struct steward_post *post, struct steward **out,
                           wattif_error *err);

// Those that srun must be asked for.
const struct knob_settings *steward_left_to_slurm(const struct steward *steward);

// Takes the first sample.
void steward_watch(struct steward *steward, double interval_seconds);

// Gives the seconds until it should be called again.
double steward_tick(struct steward *steward);

// Adds to `piece` what the monitor and the pilot have, puts all back, and frees it. Accepts NULL.
void steward_finish(struct steward *steward, struct run *piece);

#endif
