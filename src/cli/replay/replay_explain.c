// SPDX-License-Identifier: BSD-3-Clause
// Chooses the job and the replay that --explain and --timeline are about.
#include "cli/replay/replay_explain.h"

#include "cli/replay/lanes_json.h"
#include "replay/noise_effect.h"
#include "replay/traffic.h"
#include "workload/otf2/predicted.h"

static struct label name_busiest_link(const struct replay_result *result)
{
    uint32_t port = 0;
    if (traffic_busiest(result, &port, 1) == 0) {
        return (struct label){0};
    }
    return label_format("%s -> %s, at %.0f%%", fabric_name_sender(&result->fabric, port).text,
                        fabric_name_receiver(&result->fabric, port).text,
                        100 * traffic_utilisation(result, port));
}

wattif_status replay_explain(const struct replay_request *request,
                             const struct replay_result *result, struct explanation *out,
                             struct notes *notes, wattif_error *err)
{
    struct replay_request again = *request;
    again.noise_seed = noise_effect_seed(request, 1);
    out->account.job = replay_slowest_job(request, result);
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
    out->busiest_link = name_busiest_link(result);
    if (status == WATTIF_OK && request->noise &&
        out->account.critical.end_ps != result->jobs[out->account.job].predicted_ps) {
        notes_add(notes, "the explanation is of the first seed's noise, not of the seeds' mean");
    }
    return status == WATTIF_OK ? explanation_make(&again, out, notes, err) : status;
}

wattif_status replay_record_lanes(const struct replay_request *request,
                                  struct explanation *explanation, json_t **out, wattif_error *err)
{
    struct replay_request again = *request;
    again.noise_seed = noise_effect_seed(request, 1);
    const struct account *account = &explanation->account;
    struct lanes *lanes = NULL;
    wattif_status status =
        lanes_record(&again, account->job, account->critical.end_ps, &lanes, err);
    explanation->replays++;
    if (status == WATTIF_OK && !(*out = lanes_as_json(lanes, request->jobs[account->job]))) {
        status = error_no_memory(err);
    }
    lanes_destroy(lanes);
    return status;
}

wattif_status replay_write_timeline(const struct replay_request *request,
                                    const struct replay_result *result, const char *folder,
                                    wattif_error *err)
{
    struct replay_request again = *request;
    again.noise_seed = noise_effect_seed(request, 1);
    again.timeline_job = replay_slowest_job(request, result);
    const struct workload *job = request->jobs[again.timeline_job];
    struct timed_rank *ranks = again.timeline = calloc(job->ranks, sizeof *ranks);
    if (!ranks) {
        return error_no_memory(err);
    }
    struct replay_result repeated;
    wattif_status status = replay_run(&again, &repeated, err);
    replay_result_clear(&repeated);
    for (uint32_t i = 0; status == WATTIF_OK && i < job->ranks; i++) {
        size_t count = ranks[i].ops.count;
        if (count == 0 || ranks[i].ops.items[count - 1].op.kind != OP_END) {
            status = error_set(err, WATTIF_EINPUT,
                               "--timeline needs an MPI program that ends, but %s is a task graph "
                               "or was stopped by a time limit",
                               job->name);
        }
    }
    if (status == WATTIF_OK) {
        status = predicted_write(folder, job, ranks, err);
    }
    for (uint32_t i = 0; i < job->ranks; i++) {
        free(ranks[i].ops.items);
    }
    free(ranks);
    return status;
}
