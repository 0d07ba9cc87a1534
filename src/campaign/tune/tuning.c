// SPDX-License-Identifier: BSD-3-Clause
// Keeps a tuning's state in its file, and derives the search's view from it.
#include "campaign/tune/tuning.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "campaign/tune/survey.h"

static struct path state_file(const struct tuning *tuning)
{
    return path_join(tuning->folder, "tuning.json");
}

static bool derive_axis(struct tuning *tuning, const json_t *axis)
{
    size_t at = tuning->search.axis_count;
    const json_t *values = json_object_get(axis, "values");
    size_t count = json_array_size(values);
    if (at == SEARCH_MOST_AXES || count < 2 || count > COUNT_OF(tuning->values[0]) ||
        knob_find(text_of(axis, "name"), &tuning->knobs[at], &(wattif_error){0}) != WATTIF_OK) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        tuning->values[at][i] = json_number_value(json_array_get(values, i));
    }
    tuning->search.axes[tuning->search.axis_count++] =
        (struct search_axis){tuning->knobs[at]->choices ? NULL : tuning->values[at], count};
    return true;
}

static bool derive_run(struct tuning *tuning, const json_t *record)
{
    struct search_run run = {.seconds = json_number_of(record, "seconds"),
                             .joules = json_number_of(record, "joules")};
    for (size_t i = 0; i < tuning->search.axis_count; i++) {
        json_int_t steps = json_integer_value(json_array_get(json_object_get(record, "steps"), i));
        if ((size_t)steps >= tuning->search.axes[i].count) {
            return false;
        }
        run.setting.steps[i] = (uint32_t)steps;
    }
    return ARRAY_PUSH(tuning->runs, run);
}

static wattif_status derive(struct tuning *tuning, wattif_error *err)
{
    const struct tune_request *request = &tuning->request;
    const json_t *axes = json_object_get(json_object_get(tuning->state, "survey"), "knobs");
    const json_t *records = json_object_get(tuning->state, "runs");
    tuning->search = (struct search){.goal = request->goal, .max_slowdown = request->max_slowdown};
    tuning->runs.count = 0;
    bool is_sound = json_is_array(records);
    double settings = 1;
    for (size_t i = 0; is_sound && i < json_array_size(axes); i++) {
        is_sound = derive_axis(tuning, json_array_get(axes, i));
        settings *= is_sound ? (double)tuning->search.axes[i].count : 1;
    }
    for (size_t i = 0; is_sound && i < json_array_size(records); i++) {
        is_sound = derive_run(tuning, json_array_get(records, i));
    }
    size_t trials =
        request->trials ? request->trials : search_default_trials(tuning->search.axis_count);
    tuning->search.trials = (size_t)fmin((double)trials, settings);
    return is_sound ? WATTIF_OK
                    : error_set(err, WATTIF_ESYSTEM,
                                "the record of the tuning is damaged; start over with --new");
}

wattif_status tuning_open(struct tuning *tuning, const struct plan *plan, const char *folder,
                          wattif_error *err)
{
    const json_t *words = json_object_get(json_array_get(plan->points, 0), "command");
    tuning->plan = plan;
    tuning->folder = folder;
    tuning->command = calloc(json_array_size(words) + 1, sizeof *tuning->command);
    if (!tuning->command) {
        return error_no_memory(err);
    }
    for (size_t i = 0; i < json_array_size(words); i++) {
        tuning->command[i] = (char *)text_at(words, i);
    }
    tuning->state = folder && access(state_file(tuning).text, F_OK) == 0
                        ? json_load_file(state_file(tuning).text, 0, NULL)
                        : json_pack("{s[]}", "runs");
    wattif_status status = tune_request_read(
        json_object_get(json_object_get(plan->json, "tuning"), "flags"), &tuning->request, err);
    return status == WATTIF_OK ? derive(tuning, err) : status;
}

void tuning_close(struct tuning *tuning)
{
    json_decref(tuning->state);
    free(tuning->command);
    free(tuning->runs.items);
}

wattif_status tuning_save(const struct tuning *tuning, wattif_error *err)
{
    return json_save(state_file(tuning).text, tuning->state, err);
}

static bool surveys_agree(const json_t *a, const json_t *b)
{
    static const char *const keys[] = {"host", "host_kind", "covers", "knobs"};
    bool agree = true;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        agree = agree && json_equal(json_object_get(a, keys[i]), json_object_get(b, keys[i]));
    }
    return agree;
}

wattif_status tuning_survey(struct tuning *tuning, wattif_error *err)
{
    json_t *survey = NULL;
    wattif_status status = survey_make(&tuning->request, tuning->command, &survey, err);
    const json_t *earlier = json_object_get(tuning->state, "survey");
    if (status != WATTIF_OK && tuning->runs.count > 0) {
        json_decref(survey); // the runs may yet be resumed when the cause has gone
        return status;
    }
    if (tuning->runs.count == 0 || !surveys_agree(earlier, survey)) {
        json_array_clear(json_object_get(tuning->state, "runs"));
        json_object_del(tuning->state, "covers");
        json_object_del(tuning->state, "shared");
        json_object_del(tuning->state, "is_estimate");
    }
    json_object_set_new(tuning->state, "survey", survey);
    wattif_status derived = derive(tuning, err);
    return derived == WATTIF_OK ? status : derived;
}

wattif_status tuning_add(struct tuning *tuning, struct search_run run, const char *id,
                         const char *failure, wattif_error *err)
{
    json_t *steps = json_array();
    for (size_t i = 0; i < tuning->search.axis_count; i++) {
        json_array_append_new(steps, json_integer(run.setting.steps[i]));
    }
    json_t *record = json_pack("{ss so so so so}", "id", id, "steps", steps, "seconds",
                               json_number_or_null(run.seconds), "joules",
                               json_number_or_null(run.joules), "failure", json_text(failure));
    return json_array_append_new(json_object_get(tuning->state, "runs"), record) == 0 &&
                   ARRAY_PUSH(tuning->runs, run)
               ? tuning_save(tuning, err)
               : error_no_memory(err);
}

struct knob_settings tuning_settings(const struct tuning *tuning, struct search_setting setting)
{
    struct knob_settings settings = {0};
    for (size_t i = 0; i < tuning->search.axis_count; i++) {
        if (setting.steps[i] > 0) {
            size_t index = tuning->search.axes[i].count - 1 - setting.steps[i];
            settings.items[settings.count++] =
                (struct knob_setting){tuning->knobs[i], tuning->values[i][index]};
        }
    }
    return settings;
}

struct reason tuning_describe(const struct tuning *tuning, struct search_setting setting)
{
    struct knob_settings settings = tuning_settings(tuning, setting);
    char text[KNOB_TEXT_BYTES];
    knob_settings_format(&settings, text);
    return reason_format("%s", settings.count > 0 ? text : "baseline");
}

// Geometric, like the search's.
static double extend_mean(double mean, size_t count, double sample)
{
    return count == 1 ? sample : mean * pow(sample / mean, 1 / (double)count);
}

size_t tuning_tried(const struct tuning *tuning, struct tried_setting tried[SEARCH_MOST_TRIALS])
{
    size_t count = 0;
    for (size_t i = 0; i < tuning->runs.count; i++) {
        const struct search_run *run = &tuning->runs.items[i];
        size_t at = 0;
        while (at < count &&
               memcmp(&tried[at].outcome.setting, &run->setting, sizeof run->setting) != 0) {
            at++;
        }
        if (at == SEARCH_MOST_TRIALS) {
            break;
        }
        if (at == count) {
            tried[count++] = (struct tried_setting){{run->setting, 0, NAN, NAN}, ""};
        }
        struct search_outcome *outcome = &tried[at].outcome;
        if (isnan(run->joules)) {
            tried[at].failure =
                text_of(json_array_get(json_object_get(tuning->state, "runs"), i), "failure");
        } else {
            outcome->runs++;
            outcome->seconds = extend_mean(outcome->seconds, outcome->runs, run->seconds);
            outcome->joules = extend_mean(outcome->joules, outcome->runs, run->joules);
        }
    }
    return count;
}

double tuning_number(const struct tuning *tuning, const char *key)
{
    return json_number_of(tuning->state, key);
}

bool tuning_is_estimate(const struct tuning *tuning)
{
    return tuning->request.base_watts > 0 ||
           json_is_true(json_object_get(tuning->state, "is_estimate"));
}

double tuning_payback_runs(const struct tuning *tuning, const struct search_result *result)
{
    double saved_joules = result->baseline.joules - result->best.joules;
    return saved_joules > 0 ? ceil(tuning_number(tuning, "spent_joules") / saved_joules) : NAN;
}
