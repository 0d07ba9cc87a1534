// SPDX-License-Identifier: BSD-3-Clause
// Replays each job without the others.
#include "replay/slowdown.h"

wattif_status slowdown_run_alone(const struct replay_request *request,
                                 const struct placement *placement, ps_t *alone_ps,
                                 wattif_error *err)
{
    struct placement_rule rule = {.fixed = *placement};
    struct replay_request alone = *request;
    alone.placement = &rule;
    alone.job_count = 1;
    wattif_status status = WATTIF_OK;
    for (size_t j = 0; status == WATTIF_OK && j < request->job_count; j++) {
        if (!request->jobs[j]->is_background) {
            alone.jobs = &request->jobs[j];
            struct replay_result result;
            status = replay_run(&alone, &result, err);
            alone_ps[j] = result.end_ps;
            replay_result_clear(&result);
        }
        rule.fixed.seats += request->jobs[j]->ranks;
    }
    return status;
}
