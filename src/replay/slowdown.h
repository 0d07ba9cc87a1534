// SPDX-License-Identifier: BSD-3-Clause
// How long each of several jobs would take with the machine to itself.
#ifndef WATTIF_REPLAY_SLOWDOWN_H
#define WATTIF_REPLAY_SLOWDOWN_H

#include "replay/placement.h"

// Replays a request whose placement is fixed and, if it has several jobs, each of them alone on its
// seats. `alone_ps` has an entry for each job; those of background jobs are left as they are.
wattif_status slowdown_run(const struct replay_request *request, struct replay_result *out,
                           ps_t *alone_ps, wattif_error *err);

#endif
