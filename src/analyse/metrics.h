// SPDX-License-Identifier: BSD-3-Clause
// What a metric's name says of it.
#ifndef WATTIF_ANALYSE_METRICS_H
#define WATTIF_ANALYSE_METRICS_H

#include "record/run.h"

// A benchmark's timed part if the run has one, else its whole time.
const char *metric_default(const struct run *run);

// The meters behind the run's value of an energy or a power; else "".
const char *metric_covers(const struct run *run, const char *name);

bool metric_is_better_higher(const char *name);
// Whether it is a time or a rate, so that a worse value means slower.
bool metric_is_speed(const char *name);

#endif
