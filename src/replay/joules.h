// SPDX-License-Identifier: BSD-3-Clause
// The energy of a finished replay, by the machine's power model.
#ifndef WATTIF_REPLAY_JOULES_H
#define WATTIF_REPLAY_JOULES_H

#include "replay/replay.h"

// A part that the model leaves out is NAN.
struct joules {
    double nodes;   // with their cores
    double network; // switches and cables, for being on
    double traffic; // in a team, only the first process knows it
};

// These add up the parts that are known, and give NAN if none is.
double joules_of_network(struct joules joules);
double joules_total(struct joules joules);

// The request had counts_ranks. `jobs` has an entry for each job, or is NULL; they add up to `all`.
// False when memory runs out.
bool joules_predict(const struct replay_request *request, const struct replay_result *result,
                    struct joules *all, struct joules *jobs);

// When the last job ends that is not in the background.
ps_t joules_span_ps(const struct replay_request *request, const struct replay_result *result);

#endif
