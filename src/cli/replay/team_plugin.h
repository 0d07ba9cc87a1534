// SPDX-License-Identifier: BSD-3-Clause
// What wattif loads to work as one of several MPI processes. There is a plugin for each MPI ABI,
// so that the executable links no MPI.
#ifndef WATTIF_CLI_REPLAY_TEAM_PLUGIN_H
#define WATTIF_CLI_REPLAY_TEAM_PLUGIN_H

#include "base/team.h"

#define TEAM_PLUGIN_SYMBOL "wattif_team_plugin"

struct team_plugin {
    // Starts MPI. NULL if that fails.
    struct team *(*join)(void);
    // Ends MPI once all members have come here. False if they have not within `patience_s`.
    bool (*leave)(struct team *team, double patience_s);
    void (*abort)(int exit_status);
};

#endif
