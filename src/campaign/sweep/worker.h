// SPDX-License-Identifier: BSD-3-Clause
// The inside of a job: it runs tasks, and leaves a result or a reason for each.
#ifndef WATTIF_CAMPAIGN_SWEEP_WORKER_H
#define WATTIF_CAMPAIGN_SWEEP_WORKER_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

#define WORKER_ALL_TASKS SIZE_MAX

// Runs the job's task at `index`, or all of them in turn. It fails if one of them does. A run's id
// follows from its campaign and task, so the store takes it once however often the task is run.
wattif_status worker_run(const char *folder, size_t job, size_t index, wattif_error *err);

#endif
