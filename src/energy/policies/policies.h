// SPDX-License-Identifier: BSD-3-Clause
// The live policies that are built in, and what they share.
#ifndef WATTIF_ENERGY_POLICIES_POLICIES_H
#define WATTIF_ENERGY_POLICIES_POLICIES_H

#include <wattif/policy.h>

#include "base/error.h"

enum { POLICY_KNOBS = WATTIF_GPU_POWER + 1, POLICY_STATES = WATTIF_STATE_BUSY + 1 };

// A side that works for less of an interval waits.
#define WAITING_SHARE 0.1

#define POLICY(name) extern const wattif_policy name;
#include "energy/policies/policies.def"
#undef POLICY

extern const wattif_policy *const policies[]; // ends with NULL

struct chosen_policy {
    wattif_policy table;
    const char *options; // within the word that chose it
    void *library;
};

// From "NAME[:OPTIONS]" or "PATH[:OPTIONS]". It checks the options.
wattif_status policy_choose(const char *word, struct chosen_policy *out, wattif_error *err);
void policy_release(struct chosen_policy *chosen); // accepts a zeroed one

// The cores that did more than spin; NAN if the CPUs' use is not known.
double policy_working_cores(const wattif_snapshot *snapshot);
wattif_state policy_classify(const wattif_snapshot *snapshot);
const char *policy_state_words(wattif_state state); // "the GPU is idle"

// The range must have values.
double policy_nearest(const wattif_knob_range *range, double value);

// Asks for the two clocks, and fails if neither can be changed.
wattif_status policy_plan_clocks(const wattif_policy_setup *setup, wattif_policy_plan *plan,
                                 wattif_error *err);

#endif
