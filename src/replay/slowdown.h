// SPDX-License-Identifier: BSD-3-Clause
// How long each of several jobs would take with the machine to itself.
#ifndef WATTIF_REPLAY_SLOWDOWN_H
#define WATTIF_REPLAY_SLOWDOWN_H

#include "replay/placement.h"

// Replays each job alone, on the seats and the machine that `placement` has for them all.
// `alone_ps` has an entry for each job; those of background jobs are left as they are.
wattif_status slowdown_run_alone(const struct replay_request *request,
                                 const struct placement *placement, ps_t *alone_ps,
                                 wattif_error *err);

#endif
