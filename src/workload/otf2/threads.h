// SPDX-License-Identifier: BSD-3-Clause
// Reads the locations of one rank into the translator, merging its threads by time.
#ifndef WATTIF_WORKLOAD_OTF2_THREADS_H
#define WATTIF_WORKLOAD_OTF2_THREADS_H

#include "workload/otf2/events.h"
#include "workload/otf2/translator.h"

// The first location is the rank's main thread.
wattif_status threads_read(struct event_reading *reading, struct translator *translator,
                           const struct location *locations, size_t count, wattif_error *err);

#endif
