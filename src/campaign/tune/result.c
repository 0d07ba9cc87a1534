// SPDX-License-Identifier: BSD-3-Clause
// Stores what a tuning found, and looks it up for a later run.
#include "campaign/tune/result.h"

#include <math.h>
#include <stdlib.h>

#include "campaign/sweep/campaign.h"
#include "campaign/sweep/layout.h"
#include "campaign/tune/survey.h"
#include "store/database.h"
#include "store/run_file.h"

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

struct lookup {
    struct label kind;
    struct label other_kind; // for which there is a result
    double newest_seconds;
    struct reason choice;
};

static bool offer(void *context, const struct run *run)
{
    struct lookup *lookup = context;
    const char *kind = run_fact(run, "", FACT_HOST_KIND);
    const char *choice = run_fact(run, "", FACT_CHOICE);
    if (!kind || !choice) {
        return false;
    }
    if (strcmp(kind, lookup->kind.text) != 0) {
        lookup->other_kind = label_format("%s", kind);
    } else if (run->started_seconds >= lookup->newest_seconds) {
        lookup->newest_seconds = run->started_seconds;
        lookup->choice = reason_format("%s", choice);
    }
    return false;
}

// A cluster job leaves its result there. The campaigns of that name tell which files to look for.
static void look_in_inbox(const char *name, struct lookup *lookup)
{
    struct listing campaigns = sysfs_list(campaign_home(name).text, "????????????");
    for (size_t i = 0; i < campaigns.count; i++) {
        char *file = text_format("%s" INBOX_SUFFIX "/wattif-%s.json", store_path().text,
                                 campaigns.entries[i]->d_name);
        if (file) {
            run_file_read(file, offer, lookup, &(wattif_error){0});
        }
        free(file);
    }
    listing_clear(&campaigns);
}

static wattif_status look_in_store(const char *name, struct lookup *lookup, wattif_error *err)
{
    struct store *store = NULL;
    run_ids ids = {0};
    struct run_filter filter = {.names = &name,
                                .name_count = 1,
                                .where = &(struct pair){"kind", TUNING_KIND},
                                .where_count = 1};
    wattif_status status = store_open_unmerged(store_path().text, &store, err);
    if (status == WATTIF_OK) {
        status = store_find(store, &filter, &ids, err);
    }
    for (size_t i = 0; status == WATTIF_OK && i < ids.count; i++) {
        struct run run = {0};
        if ((status = store_load(store, ids.items[i].text, DETAIL_SUMMARY, &run, err)) ==
            WATTIF_OK) {
            offer(lookup, &run);
        }
        run_clear(&run);
    }
    free(ids.items);
    store_close(store);
    return status;
}

wattif_status result_find(const char *name, char settings[KNOB_TEXT_BYTES], wattif_error *err)
{
    struct lookup lookup = {.kind = survey_host_kind()};
    // In this order, a result that is being merged meanwhile is not missed.
    look_in_inbox(name, &lookup);
    wattif_status status = look_in_store(name, &lookup, err);
    if (status == WATTIF_OK && !*lookup.choice.text) {
        error_format(err, "'%.80s' has not been tuned on %s", name, lookup.kind.text);
        if (*lookup.other_kind.text) {
            error_append(err, ", only on %s", lookup.other_kind.text);
        }
        error_append(err,
                     "; tune a short input here first, with 'wattif tune --name %.80s -- "
                     "COMMAND'",
                     name);
        return WATTIF_EINPUT;
    }
    snprintf(settings, KNOB_TEXT_BYTES, "%s",
             strcmp(lookup.choice.text, "baseline") == 0 ? "" : lookup.choice.text);
    return status;
}
