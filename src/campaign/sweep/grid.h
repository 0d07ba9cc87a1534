// SPDX-License-Identifier: BSD-3-Clause
// An experiment's knobs, which are swept as parameters of the same names.
#ifndef WATTIF_CAMPAIGN_SWEEP_GRID_H
#define WATTIF_CAMPAIGN_SWEEP_GRID_H

#include "campaign/sweep/document.h"

// Adds an array of values to `parameters` for each knob. `section` may be NULL.
wattif_status grid_read(const struct entry *section, json_t *parameters, wattif_error *err);

// Appends the options for wattif run that set one combination of them.
void grid_append_options(const struct entry *section, const json_t *values, json_t *options);

#endif
