// SPDX-License-Identifier: BSD-3-Clause
// What each run asks the scheduler for.
#ifndef WATTIF_CAMPAIGN_SWEEP_RESOURCES_H
#define WATTIF_CAMPAIGN_SWEEP_RESOURCES_H

#include <stdio.h>

#include "campaign/sweep/document.h"

// Fills in the placeholders of the section, which may be NULL, and gives the object a checked text
// for each key that is set: time in seconds, memory in MiB.
wattif_status resources_read(const struct entry *section, const json_t *values, json_t *resources,
                             wattif_error *err);

// 0 if they have none.
double resources_time_seconds(const json_t *resources);

// An #SBATCH line for each but the time.
void resources_write_directives(const json_t *resources, FILE *script);

#endif
