// SPDX-License-Identifier: BSD-3-Clause
// Finding the machine whose replay gives the timings, and writing it down.
#ifndef WATTIF_CAMPAIGN_CALIBRATE_FIT_H
#define WATTIF_CAMPAIGN_CALIBRATE_FIT_H

#include "campaign/calibrate/timings.h"
#include "network/machine.h"

// With no pair across nodes, the links are made like the inside of a node.
wattif_status fit_machine(const struct timings *timings, struct machine *machine,
                          wattif_error *err);

// Whether the fit has used that size's timing for that traffic.
bool fit_uses(const struct pair_timings *pair, size_t size, enum traffic traffic);

struct fit_check {
    double predicted_seconds[MOST_TIMED_SIZES][TRAFFIC_KINDS];
    // Relative, of the timings that the fit has not used.
    double median_error;
    double worst_error;
};

wattif_status fit_check(const struct machine *machine, const struct pair_timings *pair,
                        bool within_node, struct fit_check *check, wattif_error *err);

// Commented YAML that the caller frees, or NULL when memory runs out.
char *fit_as_yaml(const struct timings *timings, const struct machine *machine);

#endif
