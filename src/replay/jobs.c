// SPDX-License-Identifier: BSD-3-Clause
// What a request and its result say of the jobs together.
#include "replay/replay.h"

#include "base/units.h"

wattif_status replay_check_end(struct workload *const *jobs, size_t count, wattif_error *err)
{
    for (size_t j = 0; j < count; j++) {
        if (!jobs[j]->is_background) {
            return WATTIF_OK;
        }
    }
    return error_set(err, WATTIF_EINPUT,
                     "background traffic never ends by itself; add a job without background=yes");
}

bool replay_has_background(const struct replay_request *request)
{
    for (size_t j = 0; j < request->job_count; j++) {
        if (request->jobs[j]->is_background) {
            return true;
        }
    }
    return false;
}

size_t replay_ranks_before(const struct replay_request *request, size_t job)
{
    size_t ranks = 0;
    for (size_t j = 0; j < job; j++) {
        ranks += request->jobs[j]->ranks;
    }
    return ranks;
}

size_t replay_slowest_job(const struct replay_request *request, const struct replay_result *result)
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

void replay_warn(const struct replay_request *request, const struct replay_result *result,
                 struct notes *notes)
{
    if (request->model == &flow_model && request->job_count > 1) {
        notes_add(notes, "the flow model has no queues, so it understates how much jobs delay each "
                         "other's small messages; check with --model packet");
    }
    for (size_t j = 0; j < request->job_count; j++) {
        const struct job_result *job = &result->jobs[j];
        const char *name = request->jobs[j]->name;
        if (job->is_unfinished && !request->jobs[j]->is_background) {
            notes_add(notes,
                      "job %zu (%s) had not ended when the replay stopped at %s, so its time is "
                      "only a lower bound",
                      j, name, format_seconds(ps_to_seconds(request->end_ps)).text);
        }
        if (job->tasks_not_run > 0) {
            notes_add(notes,
                      "%s: %s task%s never ran, for want of a message that no replayed task sends",
                      name, format_count(job->tasks_not_run).text, plural(job->tasks_not_run));
        }
    }
}
