// SPDX-License-Identifier: BSD-3-Clause
// A prediction as a run for the store.
#include <math.h>
#include <string.h>

#include "cli/replay/prediction.h"

void prediction_put(struct run *run, struct scope scope, const char *name, double number)
{
    if (isfinite(number)) {
        run_put(run, (struct value){scope, name, number, SOURCE_PREDICTED, ""});
    }
}

static void add_job(struct run *run, struct scope scope, const struct prediction *prediction,
                    size_t j)
{
    const struct workload *workload = prediction->request->jobs[j];
    const struct job_result *job = &prediction->result->jobs[j];
    prediction_put(run, scope, "predicted_seconds", ps_to_seconds(job->predicted_ps));
    prediction_put(run, scope, "compute_seconds", job->compute_seconds);
    prediction_put(run, scope, "communication_seconds", job->communication_seconds);
    prediction_put(run, scope, "messages", (double)job->messages);
    prediction_put(run, scope, "message_bytes", (double)job->bytes);
    if (isfinite(workload->recorded_seconds)) {
        run_measured(run, scope, "recorded_seconds", workload->recorded_seconds);
    }
    if (prediction->noise) {
        prediction_add_noise_values(prediction, j, scope, run);
    }
}

static void add_parameters(const struct prediction *prediction, struct run *run)
{
    run_set_pair(run, &run->tags, "machine", prediction->what_if->name);
    run_set_pair(run, &run->tags, "model", prediction->request->model->name);
    if (prediction->placement) {
        run_set_pair(run, &run->tags, "placement", prediction->placement);
    }
    for (size_t i = 0; i < prediction->table->varied_count; i++) {
        run_set_pair(run, &run->parameters, prediction->table->varied[i].setting->key,
                     prediction->what_if->values[i]);
    }
    run_set_fact(run, "", "network", prediction->result->fabric.topology.summary.text);
}

void prediction_as_run(const struct prediction *prediction, struct run *run)
{
    const struct replay_request *request = prediction->request;
    const struct job_result *jobs = prediction->result->jobs;
    run_begin(run, "replay");
    // A name of its own, so that the traced run's stays that run's.
    const char *name = request->jobs[0]->name;
    size_t length = strcspn(name, ":");
    while (length > 1 && name[length - 1] == '/') {
        length--;
    }
    run->name = run_text(
        run,
        label_format("replay-%s", basename(label_format("%.*s", (int)length, name).text)).text);
    add_parameters(prediction, run);
    prediction_attach_network(prediction, run);

    size_t slowest = replay_slowest_job(request, prediction->result);
    prediction_put(run, WHOLE_RUN, "wall_seconds", ps_to_seconds(jobs[slowest].predicted_ps));
    add_job(run, WHOLE_RUN, prediction, slowest);
    prediction_add_recorded(prediction, slowest, run);
    prediction_add_energy_values(prediction, run);
    for (size_t j = 0; request->job_count > 1 && j < request->job_count; j++) {
        struct label part = label_format("%zu: %s", j, request->jobs[j]->name);
        struct scope scope = scope_part(WHOLE_RUN, PART_JOB, part.text);
        prediction_add_joules(prediction->energy->jobs[j], scope, run);
        if (!request->jobs[j]->is_background) {
            add_job(run, scope, prediction, j);
            prediction_put(run, scope, "alone_seconds", ps_to_seconds(prediction->alone_ps[j]));
        }
    }
}
