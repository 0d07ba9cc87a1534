// SPDX-License-Identifier: BSD-3-Clause
// Stores what a tuning found.
#include "campaign/tune/result.h"

#include <math.h>

#include "campaign/sweep/layout.h"
#include "store/store.h"

static void add_pairs(json_t *object, struct run *run, pairs *list)
{
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        if (!pairs_find(list, json_object_iter_key(at))) {
            run_set_pair(run, list, json_object_iter_key(at),
                         json_string_value(json_object_iter_value(at)));
        }
    }
}

void result_label(const struct tuning *tuning, struct run *run)
{
    const json_t *labels = json_object_get(tuning->plan->json, "tuning");
    run_set_pair(run, &run->tags, TAG_CAMPAIGN, campaign_id(tuning->folder));
    add_pairs(json_object_get(labels, "tags"), run, &run->tags);
    add_pairs(json_object_get(labels, "parameters"), run, &run->parameters);
}

static void put_metered(const struct tuning *tuning, struct run *run, struct scope scope,
                        const char *name, double number)
{
    struct value value = {scope, name, number, SOURCE_MEASURED, ""};
    if (tuning_is_estimate(tuning)) {
        value.source = SOURCE_ESTIMATED;
        value.note = tuning->request.base_watts > 0 ? "it includes the base power that was given"
                                                    : "the meters gave only an estimate";
    }
    if (isfinite(number)) {
        run_put(run, value);
    }
}

static void put_trials(const struct tuning *tuning, struct run *run)
{
    struct tried_setting tried[SEARCH_MOST_TRIALS];
    size_t count = tuning_tried(tuning, tried);
    for (size_t i = 0; i < count; i++) {
        const struct search_outcome *outcome = &tried[i].outcome;
        struct reason settings = tuning_describe(tuning, outcome->setting);
        struct scope scope = scope_part(WHOLE_RUN, PART_TRIAL, settings.text);
        run_measured(run, scope, "runs", (double)outcome->runs);
        if (*tried[i].failure) {
            run_unavailable(run, scope, "wall_seconds", tried[i].failure);
            run_unavailable(run, scope, "energy_joules", tried[i].failure);
        } else {
            run_measured(run, scope, "wall_seconds", outcome->seconds);
            put_metered(tuning, run, scope, "energy_joules", outcome->joules);
        }
    }
}

static void put_choice(const struct tuning *tuning, struct run *run)
{
    const struct tune_request *request = &tuning->request;
    const json_t *survey = json_object_get(tuning->state, "survey");
    struct search_result result =
        search_conclude(&tuning->search, tuning->runs.items, tuning->runs.count);
    run_set_fact(run, "", FACT_CHOICE, tuning_describe(tuning, result.best.setting).text);
    run_set_fact(run, "", FACT_HOST_KIND, text_of(survey, "host_kind"));
    run_set_fact(run, "", FACT_COVERS, text_of(tuning->state, "covers"));
    run_set_fact(run, "", "goal", tune_goal_names[request->goal]);
    if (*text_of(tuning->state, "shared")) {
        run_set_fact(run, "", FACT_SHARED, text_of(tuning->state, "shared"));
    }
    if (isfinite(request->max_slowdown)) {
        run_measured(run, WHOLE_RUN, "allowed_slowdown_percent", 100 * request->max_slowdown);
    }
    if (request->base_watts > 0) {
        put_metered(tuning, run, WHOLE_RUN, "base_power_watts", request->base_watts);
    }
    run_measured(run, WHOLE_RUN, "slowdown_percent", 100 * result.slowdown.middle);
    run_measured(run, WHOLE_RUN, "search_seconds", tuning_number(tuning, "spent_seconds"));
    put_metered(tuning, run, WHOLE_RUN, "saving_percent", 100 * result.saving.middle);
    put_metered(tuning, run, WHOLE_RUN, "search_joules", tuning_number(tuning, "spent_joules"));
    put_metered(tuning, run, WHOLE_RUN, "payback_runs", tuning_payback_runs(tuning, &result));
}

wattif_status result_keep(const struct tuning *tuning, wattif_error *err)
{
    struct run run = {0};
    run_begin(&run, TUNING_KIND);
    snprintf(run.id, sizeof run.id, "%.*s", RUN_ID_LENGTH, campaign_id(tuning->folder));
    memcpy(run.batch, run.id, sizeof run.batch);
    run.name = run_text(&run, tuning->plan->name);
    for (char *const *word = tuning->command; *word; word++) {
        run_add_word(&run, *word);
    }
    result_label(tuning, &run);
    put_choice(tuning, &run);
    put_trials(tuning, &run);
    struct store_receipt receipt;
    wattif_status status = run.is_out_of_memory ? error_no_memory(err)
                                                : store_keep(text_of(tuning->plan->json, "store"),
                                                             &run, &receipt, err);
    run_clear(&run);
    return status;
}
