// SPDX-License-Identifier: BSD-3-Clause
// Replays each row of a study, and prints the predictions.
#include "cli/replay/replay_rows.h"

#include "cli/labels.h"
#include "cli/replay/parallel.h"
#include "cli/replay/replay_explain.h"
#include "replay/map_files.h"
#include "replay/slowdown.h"
#include "replay/statistics.h"
#include "replay/traffic.h"
#include "store/run_json.h"

size_t replay_rows_count(const struct study *study)
{
    return what_ifs_count(&study->table) * MAX(study->placements.count, 1);
}

// A row of the table, as messages name it.
static struct label name_of(const struct study *study, const struct prediction *prediction)
{
    const struct what_if *what_if = prediction->what_if;
    struct label values = label_format("%s", what_if->name);
    for (size_t i = 0; i < study->table.varied_count; i++) {
        label_append(&values, "%s %s=%s", i ? "," : " with", study->table.varied[i].setting->key,
                     what_if->values[i]);
    }
    if (prediction->placement) {
        label_append(&values, ", placed by %s", prediction->placement);
    }
    return values;
}

static const struct workload *explained_job(const struct study *study)
{
    return study->request.jobs[study->explanation.account.job];
}

// Scripts find the first prediction's keys at the top, whether or not there are more.
static wattif_status print_json(const struct study *study, json_t *predictions, wattif_error *err)
{
    json_t *top = json_copy(json_array_get(predictions, 0));
    if (json_array_size(predictions) > 1) {
        json_object_set(top, "what_ifs", predictions);
    }
    if (study->explains) {
        json_object_set_new(top, "explanation",
                            explanation_as_json(&study->explanation, explained_job(study)));
    }
    json_object_set_new(top, "warnings", json_notes(&study->notes));
    return json_print(top, err);
}

// Replaces the result by that of the plan.
static wattif_status plan_clocks(struct study *study, struct replay_request *request,
                                 struct replay_result *result, ps_t *alone_ps, wattif_error *err)
{
    wattif_status status = clock_plan_make(request, result, &study->energy.plan, err);
    study->request.rank_hertz = request->rank_hertz = study->energy.plan.rank_hertz;
    if (status != WATTIF_OK || study->energy.plan.replays == 0) {
        return status;
    }
    replay_result_clear(result);
    return slowdown_run(request, result, alone_ps, err);
}

// The seats are found first where the map files or further replays need them too.
static wattif_status replay_row(struct study *study, struct replay_result *result, ps_t *alone_ps,
                                struct noise_effect *effects, wattif_error *err)
{
    struct replay_request request = study->request;
    if (request.job_count == 1 && !study->map_folder && !request.noise &&
        !study->energy.plans_clocks) {
        request.account = study->explains ? &study->explanation.account : NULL;
        return replay_run(&request, result, err);
    }
    struct placement_rule seated = {0};
    wattif_status status = placement_find(&request, &seated.fixed, err);
    request.placement = &seated;
    if (status == WATTIF_OK && study->map_folder && parallel_is_first()) {
        status =
            map_files_write(study->map_folder, &seated.fixed, request.jobs, request.job_count, err);
    }
    status = team_agree(request.team, status, err);
    if (status == WATTIF_OK) {
        status = request.noise ? noise_effect_run(&request, study->noise.seeds, result, alone_ps,
                                                  effects, err)
                               : slowdown_run(&request, result, alone_ps, err);
    }
    if (status == WATTIF_OK && study->energy.plans_clocks) {
        status = plan_clocks(study, &request, result, alone_ps, err);
    }
    free(seated.fixed.seats);
    return status;
}

static wattif_status price_row(struct study *study, struct replay_result *result, ps_t *alone_ps,
                               struct noise_effect *effects, wattif_error *err)
{
    size_t machine = study->row / (replay_rows_count(study) / study->table.machines.count);
    wattif_status status =
        replay_energy_prepare(&study->energy, machine, &study->request, &study->notes, err);
    if (status == WATTIF_OK) {
        status = replay_row(study, result, alone_ps, effects, err);
    }
    if (status == WATTIF_OK && study->timeline_folder) {
        status = replay_write_timeline(&study->request, result, study->timeline_folder, err);
    }
    if (status == WATTIF_OK && study->explains) {
        status = replay_explain(&study->request, result, &study->explanation, &study->notes, err);
    }
    if (status == WATTIF_OK && study->explains) {
        status = replay_record_lanes(&study->request, &study->explanation, &study->lanes, err);
    }
    return status == WATTIF_OK ? replay_energy_finish(&study->energy, &study->request, result, err)
                               : status;
}

static void choose_row(struct study *study, struct what_if *what_if, struct prediction *prediction)
{
    size_t placements = study->placements.count;
    what_ifs_get(&study->table, study->row / MAX(placements, 1), what_if);
    study->request.machine = &what_if->machine;
    if (placements > 0) {
        const struct named_rule *named = &study->placements.items[study->row % placements];
        study->request.placement = &named->rule;
        prediction->placement = named->name;
    }
}

static wattif_status add_result(struct study *study, const struct prediction *prediction,
                                wattif_error *err)
{
    if (!ARRAY_RESERVE(study->results, study->results.count + 1)) {
        return error_no_memory(err);
    }
    struct run *run = &study->results.items[study->results.count++];
    prediction_as_run(prediction, run);
    if (study->explains) {
        explanation_add_values(&study->explanation, run);
        run_attach_json(run, "timeline", json_incref(study->lanes));
        explanation_attach(&study->explanation, explained_job(study), run);
    }
    if (replay_rows_count(study) > 1) {
        run_set_fact(run, "", FACT_WHAT_IFS, study->results.items[0].id);
    }
    run_add_word(run, "wattif");
    for (char *const *word = study->arguments->all; *word; word++) {
        run_add_word(run, *word);
    }
    return labels_apply(study->arguments, study->first_label_flag, run, err);
}

wattif_status replay_rows_predict(struct study *study, bool as_json, wattif_error *err)
{
    size_t rows = replay_rows_count(study);
    struct table table = {0};
    json_t *predictions = json_array();
    ps_t *first_ps = calloc(study->jobs.count + 1, sizeof *first_ps);
    ps_t *alone_ps = calloc(study->jobs.count + 1, sizeof *alone_ps);
    struct noise_effect *effects = calloc(study->jobs.count + 1, sizeof *effects);
    wattif_status status =
        first_ps && alone_ps && effects && predictions ? WATTIF_OK : error_no_memory(err);
    struct what_if what_if;
    struct replay_result result = {0};
    struct prediction prediction = {&study->table,
                                    &what_if,
                                    &study->request,
                                    &result,
                                    alone_ps,
                                    NULL,
                                    study->request.noise ? &study->noise : NULL,
                                    effects,
                                    &study->energy};
    for (study->row = 0; status == WATTIF_OK && study->row < rows; study->row++) {
        choose_row(study, &what_if, &prediction);
        replay_result_clear(&result);
        if ((status = price_row(study, &result, alone_ps, effects, err)) != WATTIF_OK) {
            error_prefix(err, "on %s: ", name_of(study, &prediction).text);
            break;
        }
        if (study->statistics_folder) {
            status = statistics_write(study->statistics_folder, &result, err);
        }
        replay_warn(&study->request, &result, &study->notes);
        traffic_warn(&what_if.machine, &result, name_of(study, &prediction).text, &study->notes);
        json_array_append_new(predictions, prediction_as_json(&prediction));
        prediction_add_rows(&prediction, first_ps, &table);
        status = status == WATTIF_OK ? add_result(study, &prediction, err) : status;
    }
    progress_end(&study->progress);
    if (status == WATTIF_OK && rows == 1 && parallel_is_first()) {
        status = replay_energy_write(&study->energy, &what_if, err);
    }
    if (status == WATTIF_OK) {
        say_warnings(&study->notes);
        if (as_json) {
            status = print_json(study, predictions, err);
        } else if (rows > 1) {
            table_print(&table);
            prediction_print_energy_source(&prediction);
        } else {
            prediction_print(&prediction);
        }
        if (study->explains && !as_json) {
            explanation_print(&study->explanation, explained_job(study));
        }
    }
    study->request.machine = NULL;
    replay_result_clear(&result);
    table_clear(&table);
    json_decref(study->lanes);
    json_decref(predictions);
    free(first_ps);
    free(alone_ps);
    free(effects);
    return status;
}
