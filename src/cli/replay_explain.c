// SPDX-License-Identifier: BSD-3-Clause
// Chooses the job and the replay that --explain is about.
#include "cli/replay_explain.h"

#include "replay/noise_effect.h"

wattif_status replay_explain_check(const struct replay_request *request, size_t rows,
                                   wattif_error *err)
{
    if (rows > 1) {
        return error_set(err, WATTIF_EINPUT,
                         "--explain describes one replay, but there are %zu; give one machine and "
                         "one placement",
                         rows);
    }
    return request->team ? error_set(err, WATTIF_EINPUT,
                                     "--explain runs on one process; start it without a launcher")
                         : WATTIF_OK;
}

static size_t slowest_job(const struct replay_request *request, const struct replay_result *result)
{
    size_t slowest = 0;
    for (size_t j = 1; j < request->job_count; j++) {
        if (!request->jobs[j]->is_background &&
            (request->jobs[slowest]->is_background ||
             result->jobs[j].predicted_ps > result->jobs[slowest].predicted_ps)) {
            slowest = j;
        }
    }
    return slowest;
}

wattif_status replay_explain(const struct replay_request *request,
                             const struct replay_result *result, struct explanation *out,
                             struct notes *notes, wattif_error *err)
{
    struct replay_request again = *request;
    again.noise_seed = noise_effect_seed(request, 1);
    out->account.job = slowest_job(request, result);
    if (result->jobs[out->account.job].is_unfinished) {
        return error_set(err, WATTIF_EINPUT,
                         "--explain needs a job that ends, but the replay stopped at its time "
                         "limit; raise that");
    }
    wattif_status status = WATTIF_OK;
    if (!out->account.work_ps) {
        struct replay_result repeated;
        again.account = &out->account;
        status = replay_run(&again, &repeated, err);
        replay_result_clear(&repeated);
    }
    if (status == WATTIF_OK &&
        out->account.critical.end_ps != result->jobs[out->account.job].predicted_ps) {
        notes_add(notes, "the explanation is of the first seed's noise, not of the seeds' mean");
    }
    return status == WATTIF_OK ? explanation_make(&again, out, notes, err) : status;
}
