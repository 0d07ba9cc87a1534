// SPDX-License-Identifier: BSD-3-Clause
// Turns tracks into the values, spans and warnings of a piece.
#ifndef WATTIF_PROBE_REGIONS_REPORT_H
#define WATTIF_PROBE_REGIONS_REPORT_H

#include "probe/regions/track.h"

// Their threads may still be running. `start` was read before any region began.
void report_tracks(struct run *piece, struct track *first, struct spool_reading start);

#endif
