// SPDX-License-Identifier: BSD-3-Clause
// What interruptions do to each job: a quiet replay, and noisy ones with several seeds.
#ifndef WATTIF_REPLAY_NOISE_EFFECT_H
#define WATTIF_REPLAY_NOISE_EFFECT_H

#include "base/statistics.h"
#include "replay/placement.h"

struct noise_effect {
    ps_t quiet_ps;
    struct moments slowdown; // over the seeds
    double least_slowdown;
    double most_slowdown;
};

// The seeds count from 1.
static inline uint64_t noise_effect_seed(const struct replay_request *request, uint32_t number)
{
    return request->seed << 32 | number;
}

// As slowdown_run, for a request with noise. The seeds change only the noise, not the routes or
// the seats. The jobs' and ranks' times in `out` and `alone_ps` are means over the seeds, and all
// else is the first seed's. `effects` has an entry for each job.
wattif_status noise_effect_run(const struct replay_request *request, uint32_t seeds,
                               struct replay_result *out, ps_t *alone_ps,
                               struct noise_effect *effects, wattif_error *err);

#endif
