// SPDX-License-Identifier: BSD-3-Clause
// Fitting a power model to stored runs.
#ifndef WATTIF_ANALYSE_POWER_RUNS_H
#define WATTIF_ANALYSE_POWER_RUNS_H

#include "analyse/power_fit.h"
#include "analyse/repetitions.h"
#include "base/text.h"

#define POWER_CLOCK_PARAMETER "cpu.frequency"

struct power_model {
    struct power_fit fit;
    size_t runs;         // that were used
    struct label covers; // their meters
    bool is_shared;      // with other jobs
};

// Whether it ended well, has a measured energy, had no knob but the clock, and none that failed.
bool power_run_is_usable(const struct run *run);

// The cpu.frequency that it was granted or else given, else the limit that its host had, else NAN.
double power_run_hertz(const struct run *run);

// Fits the usable runs that had the meters of the last such run, and notes what it leaves out.
// `nominal_hertz` is as for power_fit. False if no run is usable.
bool power_model_fit(const runs *list, double nominal_hertz, struct power_model *out,
                     struct notes *notes);

#endif
