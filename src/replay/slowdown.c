// SPDX-License-Identifier: BSD-3-Clause
// Replays each job without the others.
#include "replay/slowdown.h"

static wattif_status run_alone(const struct replay_request *request, ps_t *alone_ps,
                               wattif_error *err)
{
    struct placement_rule rule = {.fixed = request->placement->fixed};
    struct replay_request alone = *request;
    alone.placement = &rule;
    alone.job_count = 1;
    alone.counts_ranks = false;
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
        alone.rank_hertz = alone.rank_hertz ? alone.rank_hertz + request->jobs[j]->ranks : NULL;
    }
    return status;
}

wattif_status slowdown_run(const struct replay_request *request, struct replay_result *out,
                           ps_t *alone_ps, wattif_error *err)
{
    // Background traffic would hide a deadlock for ever, which the runs alone show.
    bool alone_first = replay_has_background(request);
    wattif_status status = alone_first ? run_alone(request, alone_ps, err) : WATTIF_OK;
    if (status == WATTIF_OK) {
        status = replay_run(request, out, err);
    }
    if (status == WATTIF_OK && !alone_first && request->job_count > 1) {
        status = run_alone(request, alone_ps, err);
    }
    return status;
}
