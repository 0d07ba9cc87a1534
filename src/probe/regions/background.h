// SPDX-License-Identifier: BSD-3-Clause
// Threads of our own that repeat a small job, take no signals, and keep no process alive.
#ifndef WATTIF_PROBE_REGIONS_BACKGROUND_H
#define WATTIF_PROBE_REGIONS_BACKGROUND_H

#include <stdbool.h>

// `job` returns the seconds until its next turn. False if no thread can be started.
bool background_start(double (*job)(void), double first_pause_seconds);

// For a forked child, which has none of them.
void background_forget(void);

#endif
