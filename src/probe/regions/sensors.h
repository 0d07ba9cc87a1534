// SPDX-License-Identifier: BSD-3-Clause
// A program's own quantities over time.
#ifndef WATTIF_PROBE_REGIONS_SENSORS_H
#define WATTIF_PROBE_REGIONS_SENSORS_H

#include "record/run.h"

// Any thread may call these, once a wattif is known to be measuring.
void sensors_sample(const char *name, double value);
// A null `read` stops the watching.
void sensors_watch(const char *name, double (*read)(void *context), void *context);
void sensors_report(struct run *piece);

// For a forked child.
void sensors_forget(void);

#endif
