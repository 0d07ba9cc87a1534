// SPDX-License-Identifier: BSD-3-Clause
// Which node and core each rank runs on.
#ifndef WATTIF_REPLAY_PLACEMENT_H
#define WATTIF_REPLAY_PLACEMENT_H

#include "replay/replay.h"

struct placement {
    uint32_t cores;     // in each node
    struct seat *seats; // the ranks of all jobs, job after job
};

// Builds the machine's fabric, large enough for the jobs if its size is open, and seats them on
// it. The caller frees `seats` and clears the fabric, even after a failure.
wattif_status placement_make(const struct replay_request *request, struct fabric *fabric,
                             struct placement *out, wattif_error *err);

#endif
