// SPDX-License-Identifier: BSD-3-Clause
// A replay divided among a team of threads.
#ifndef WATTIF_TESTS_SUPPORT_TEAM_H
#define WATTIF_TESTS_SUPPORT_TEAM_H

#include "replay/replay.h"

// Gives the first member's result.
wattif_status replay_in_team(const struct replay_request *request, uint32_t size,
                             struct replay_result *out, wattif_error *err);

#endif
