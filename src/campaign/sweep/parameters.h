// SPDX-License-Identifier: BSD-3-Clause
// The values that an experiment's parameters take.
#ifndef WATTIF_CAMPAIGN_SWEEP_PARAMETERS_H
#define WATTIF_CAMPAIGN_SWEEP_PARAMETERS_H

#include "campaign/sweep/document.h"

// Gives the object an array of texts for each parameter, in the file's order. `section` may be
// NULL.
wattif_status parameters_read(const struct entry *section, json_t *parameters, wattif_error *err);

// How many combinations there are; a real number, since it is not yet known to be small.
double parameters_combinations(const json_t *parameters);

// A new object with one text for each parameter. The last parameter varies fastest.
json_t *parameters_combination(const json_t *parameters, size_t index);

#endif
