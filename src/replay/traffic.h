// SPDX-License-Identifier: BSD-3-Clause
// What a finished replay says of the links.
#ifndef WATTIF_REPLAY_TRAFFIC_H
#define WATTIF_REPLAY_TRAFFIC_H

#include "replay/replay.h"

// The share of the run for which a link was sending.
double traffic_busy_share(const struct replay_result *result, ps_t busy_ps);
double traffic_utilisation(const struct replay_result *result, uint32_t port);

// Fills `ports` with up to `most` of the busiest that carried anything. Returns how many.
size_t traffic_busiest(const struct replay_result *result, uint32_t *ports, size_t most);

// Notes what part of the network the traffic left untried. `name` is the machine's.
void traffic_warn(const struct machine *machine, const struct replay_result *result,
                  const char *name, struct notes *notes);

#endif
