// SPDX-License-Identifier: BSD-3-Clause
// What each link and node carried in a replay, as CSV files.
#ifndef WATTIF_REPLAY_STATISTICS_H
#define WATTIF_REPLAY_STATISTICS_H

#include "replay/replay.h"

extern const char *const statistics_link_kinds[LINK_KINDS];

// Makes the folder if it is missing. Call it before the replay, so that a bad one costs no time.
wattif_status statistics_prepare(const char *folder, wattif_error *err);

// Writes links.csv and nodes.csv, replacing any that are there. The request had counts_nodes.
wattif_status statistics_write(const char *folder, const struct replay_result *result,
                               wattif_error *err);

#endif
