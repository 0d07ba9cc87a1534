// SPDX-License-Identifier: BSD-3-Clause
// A site: its scheduler, and what every job there needs.
#ifndef WATTIF_CAMPAIGN_SWEEP_SYSTEM_H
#define WATTIF_CAMPAIGN_SWEEP_SYSTEM_H

#include "store/json.h"

// `word` is "local", "slurm" or a file. The new object has the texts scheduler, partition and
// account, the arrays launcher, modules, sbatch and setup, and the numbers max_submitted (0 for no
// limit) and grace_seconds.
wattif_status system_read(const char *word, json_t **out, wattif_error *err);

#endif
