// SPDX-License-Identifier: BSD-3-Clause
// The plugin behind libwattif's replay.
#include "replayer.h"

#include "replay/placement.h"
#include "replay/slowdown.h"
#include "replay/traffic.h"
#include "replay/what_if.h"
#include "workload/patterns/pattern.h"
#include "workload/trace.h"

static wattif_status load(wattif_replay *replay, const char *const *words, wattif_error *err)
{
    replay->workloads = calloc(replay->job_count, sizeof(struct workload *));
    replay->jobs = calloc(replay->job_count, sizeof *replay->jobs);
    wattif_status status = replay->workloads && replay->jobs ? WATTIF_OK : error_no_memory(err);
    for (size_t j = 0; status == WATTIF_OK && j < replay->job_count; j++) {
        status = pattern_is_meant(words[j])
                     ? pattern_create(words[j], &replay->workloads[j], err)
                     : trace_load(words[j], &(struct trace_options){0}, &replay->workloads[j],
                                  &replay->workload_notes, err);
    }
    return status == WATTIF_OK ? replay_check_end(replay->workloads, replay->job_count, err)
                               : status;
}

static void unload(wattif_replay *replay)
{
    for (size_t j = 0; replay->workloads && j < replay->job_count; j++) {
        workload_destroy(replay->workloads[j]);
    }
    free(replay->workloads);
    free(replay->jobs);
}

static wattif_status predict(wattif_replay *replay, const struct replay_request *request,
                             const char *machine_name, wattif_error *err)
{
    struct replay_result result = {0};
    ps_t *alone_ps = calloc(replay->job_count, sizeof *alone_ps);
    // Only the runs alone can show a deadlock that background traffic would hide.
    wattif_status status = !alone_ps ? error_no_memory(err)
                           : replay_has_background(request)
                               ? slowdown_run(request, &result, alone_ps, err)
                               : replay_run(request, &result, err);
    for (size_t j = 0; status == WATTIF_OK && j < replay->job_count; j++) {
        const struct job_result *job = &result.jobs[j];
        replay->jobs[j] = (wattif_job_prediction){
            .ranks = job->ranks,
            .nodes = job->nodes,
            .predicted_seconds = ps_to_seconds(job->predicted_ps),
            .recorded_seconds = replay->workloads[j]->recorded_seconds,
            .compute_seconds = job->compute_seconds,
            .communication_seconds = job->communication_seconds,
            .messages = job->messages,
            .bytes = job->bytes,
        };
    }
    if (status == WATTIF_OK) {
        replay_warn(request, &result, &replay->run_notes);
        traffic_warn(request->machine, &result, machine_name, &replay->run_notes);
    }
    replay_result_clear(&result);
    free(alone_ps);
    return status;
}

static wattif_status run(wattif_replay *replay, const wattif_replay_options *options,
                         wattif_error *err)
{
    struct what_ifs table = {0};
    struct placement_rule rule = {0};
    struct replay_request request = {
        .model = options->model ? network_model_named(options->model) : &packet_model,
        .jobs = replay->workloads,
        .job_count = replay->job_count,
        .placement = options->placement ? &rule : NULL,
        .seed = options->seed ? options->seed : 1,
    };
    if (!request.model) {
        return error_set(err, WATTIF_EINPUT, "there is no model '%s'; use packet or flow",
                         options->model);
    }
    wattif_status status = what_ifs_add_machine(&table, options->machine, &replay->run_notes, err);
    for (size_t i = 0; status == WATTIF_OK && options->settings && options->settings[i]; i++) {
        status = what_ifs_set(&table, options->settings[i], err);
    }
    if (status == WATTIF_OK && options->placement) {
        status =
            placement_rule_parse(options->placement, request.jobs, request.job_count, &rule, err);
    }
    if (status == WATTIF_OK) {
        request.machine = &table.machines.items[0];
        status = predict(replay, &request, options->machine, err);
    }
    placement_rule_clear(&rule);
    what_ifs_clear(&table);
    return status;
}

const struct replayer wattif_replayer_1 = {load, run, unload};
