// SPDX-License-Identifier: BSD-3-Clause
// What a trace recorded, kept in a run beside what was predicted of it.
#include "cli/replay/prediction.h"
#include "store/run_json.h"

enum { MOST_GROUPS = 64 };

static struct rank_times mean_recorded(const struct workload *job, uint32_t first, uint32_t end)
{
    struct rank_times mean = {0};
    for (uint32_t i = first; i < end; i++) {
        mean.compute_seconds += job->recorded[i].compute_seconds / (end - first);
        mean.mpi_seconds += job->recorded[i].mpi_seconds / (end - first);
    }
    return mean;
}

static struct rank_times mean_predicted(const struct rank_result *ranks, uint32_t first,
                                        uint32_t end)
{
    struct rank_times mean = {0};
    for (uint32_t i = first; i < end; i++) {
        mean.compute_seconds += ps_to_seconds(ranks[i].compute_ps) / (end - first);
        mean.mpi_seconds += ps_to_seconds(ranks[i].end_ps - ranks[i].compute_ps) / (end - first);
    }
    return mean;
}

static json_t *groups_as_json(const struct workload *job, const struct rank_result *ranks)
{
    json_t *groups = json_array();
    uint32_t size = CEIL_DIV(job->ranks, MOST_GROUPS);
    for (uint32_t first = 0; first < job->ranks; first += size) {
        uint32_t end = MIN(first + size, job->ranks);
        struct rank_times recorded = mean_recorded(job, first, end);
        struct rank_times predicted = mean_predicted(ranks, first, end);
        json_array_append_new(groups,
                              json_pack("{s:I, s:I, s:[f, f], s:[f, f]}", "first",
                                        (json_int_t)first, "last", (json_int_t)end - 1, "recorded",
                                        recorded.compute_seconds, recorded.mpi_seconds, "predicted",
                                        predicted.compute_seconds, predicted.mpi_seconds));
    }
    return groups;
}

void prediction_add_recorded(const struct prediction *prediction, size_t j, struct run *run)
{
    const struct workload *job = prediction->request->jobs[j];
    if (!job->recorded) {
        return;
    }
    struct rank_times mean = mean_recorded(job, 0, job->ranks);
    bool is_counted = work_clock_is_counter(&job->clock);
    run_put(run, (struct value){WHOLE_RUN, "recorded_compute_seconds", mean.compute_seconds,
                                is_counted ? SOURCE_ESTIMATED : SOURCE_MEASURED,
                                is_counted ? "from a counter and its rate" : ""});
    run_measured(run, WHOLE_RUN, "recorded_mpi_seconds", mean.mpi_seconds);
    prediction_put(run, WHOLE_RUN, "unmodelled_seconds",
                   prediction->result->jobs[j].unmodelled_seconds);
    run_set_fact(run, "", "trace_clock", work_clock_name(&job->clock));
    if (job->is_edited) {
        run_set_fact(run, "", "trace_edited", "by iterations or directives");
    }
    const struct rank_result *ranks =
        prediction->result->ranks + replay_ranks_before(prediction->request, j);
    run_attach_json(run, "recorded_ranks", groups_as_json(job, ranks));
}
