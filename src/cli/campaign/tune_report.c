// SPDX-License-Identifier: BSD-3-Clause
// Puts a tuning into words, a table and JSON.
#include "cli/campaign/tune_report.h"

#include <math.h>
#include <stdlib.h>

#include "base/shell.h"
#include "campaign/sweep/template.h"
#include "cli/campaign/tracker.h"
#include "cli/command.h"
#include "cli/output.h"

static struct label format_joules(double joules)
{
    return joules < 1e4   ? label_format("%.4g J", joules)
           : joules < 1e7 ? label_format("%.4g kJ", joules / 1e3)
                          : label_format("%.4g MJ", joules / 1e6);
}

static void write_knob(const struct tuning *tuning, size_t axis, FILE *out)
{
    const struct knob *knob = tuning->knobs[axis];
    size_t count = tuning->search.axes[axis].count - 1;
    struct label values = knob_format((struct knob_setting){knob, tuning->values[axis][0]});
    if (count > 1) {
        label_append(&values, " to %s (%zu values)",
                     knob_format((struct knob_setting){knob, tuning->values[axis][count - 1]}).text,
                     count);
    }
    write_line(out, "Knob      %s: %s", knob->name, values.text);
}

void tune_report_survey(const struct tuning *tuning, FILE *out)
{
    const json_t *survey = json_object_get(tuning->state, "survey");
    const json_t *left_out = json_object_get(survey, "left_out");
    const char *covers = text_of(survey, "covers");
    write_line(out, "Host      %s: %s", text_of(survey, "host"), text_of(survey, "host_kind"));
    for (size_t i = 0; i < tuning->search.axis_count; i++) {
        write_knob(tuning, i, out);
    }
    for (size_t i = 0; i < json_array_size(left_out); i++) {
        const json_t *knob = json_array_get(left_out, i);
        write_line(out, "Left out  %s: %s", text_of(knob, "name"), text_of(knob, "why"));
    }
    struct label rest = {""};
    if (tuning->request.base_watts > 0) {
        rest = label_format(", and %.4g W for the rest of each node: an estimate",
                            tuning->request.base_watts);
    } else if (*covers && !json_is_true(json_object_get(survey, "sees_node"))) {
        rest =
            label_format("; not %sthe rest of the node, which --base-power adds",
                         json_is_true(json_object_get(survey, "sees_cpu")) ? "" : "the CPUs or ");
    }
    write_line(out, "Meter     %s%s%s", *covers ? "covers " : "none", covers, rest.text);
    if (*text_of(survey, "shared")) {
        write_line(out, "Shared    %s", text_of(survey, "shared"));
    }
    if (tuning->search.axis_count > 0) {
        write_line(out, "Cost      a warm-up and at most %zu runs, over at most %zu setting%s",
                   search_most_runs(&tuning->search), tuning->search.trials,
                   plural(tuning->search.trials));
    }
    fflush(out);
}

void tune_report_trial(const struct tuning *tuning, const struct trial *trial)
{
    struct reason what = trial->is_warmup
                             ? reason_format("warm-up")
                             : reason_format("run %zu, %s%s", tuning->runs.count + 1,
                                             tuning_describe(tuning, trial->run.setting).text,
                                             trial->step == SEARCH_CONFIRM ? " again" : "");
    if (*trial->failure.text) {
        say("%s: failed, as %s%s", what.text, trial->failure.text,
            search_is_baseline(trial->run.setting) ? "" : "; this setting is avoided");
        return;
    }
    if (*trial->flaw.text) {
        say("%s: does not count", what.text);
        return;
    }
    struct label outlook = {""};
    if (trial->is_warmup) {
        double left = (double)search_most_runs(&tuning->search) - (double)tuning->runs.count;
        outlook = label_format("; at that rate the search costs up to %s and %s",
                               format_seconds(left * trial->run.seconds).text,
                               format_joules(left * trial->run.joules).text);
    }
    say("%s: %s, %s%s", what.text, format_seconds(trial->run.seconds).text,
        format_joules(trial->run.joules).text, outlook.text);
    if (trial->is_warmup) {
        say_warnings(trial->warnings);
    }
}

static void print_table(const struct tuning *tuning, const struct tried_setting *tried,
                        size_t count)
{
    static const char *const headings[] = {"setting", "runs", "time", "change", "energy", "change"};
    struct table table = {0};
    table_columns(&table, "lrrrrr", headings);
    for (size_t i = 0; i < count; i++) {
        const struct search_outcome *outcome = &tried[i].outcome;
        struct label cells[4] = {{"failed"}};
        if (!*tried[i].failure) {
            cells[0] = format_seconds(outcome->seconds);
            cells[2] = format_joules(outcome->joules);
        }
        if (!*tried[i].failure && i > 0) {
            cells[1] =
                label_format("%+.1f%%", 100 * (outcome->seconds / tried[0].outcome.seconds - 1));
            cells[3] =
                label_format("%+.1f%%", 100 * (outcome->joules / tried[0].outcome.joules - 1));
        }
        table_cell(&table, "%s", tuning_describe(tuning, outcome->setting).text);
        table_cell(&table, "%zu", outcome->runs);
        for (size_t cell = 0; cell < COUNT_OF(cells); cell++) {
            table_cell(&table, "%s", cells[cell].text);
        }
    }
    table_print(&table);
}

static struct label why_change_nothing(const struct tuning *tuning, double spread)
{
    struct tried_setting tried[SEARCH_MOST_TRIALS];
    size_t count = tuning_tried(tuning, tried);
    bool wants_energy = tuning->search.goal == SEARCH_ENERGY;
    size_t cheaper = 0;
    size_t in_time = 0;
    for (size_t i = 1; i < count; i++) {
        double time = tried[i].outcome.seconds / tried[0].outcome.seconds;
        double cost = tried[i].outcome.joules / tried[0].outcome.joules * (wants_energy ? 1 : time);
        bool is_cheaper = cost < 1 && !*tried[i].failure;
        cheaper += is_cheaper;
        in_time += is_cheaper && time <= 1 + tuning->search.max_slowdown;
    }
    if (count < 2) {
        return label_format("no other setting was tried");
    }
    if (cheaper == 0) {
        return label_format("no setting that was tried %s",
                            wants_energy ? "used less energy" : "had a lower energy-delay product");
    }
    if (in_time == 0) {
        return label_format("the settings that saved were more than %g%% slower",
                            100 * tuning->search.max_slowdown);
    }
    return label_format("no saving within the limits could be confirmed, with times that vary by "
                        "%.1f%% from run to run",
                        100 * spread);
}

static struct label format_share(struct interval share)
{
    return label_format("%.1f%% (%.1f%% to %.1f%%)", 100 * share.middle, 100 * share.low,
                        100 * share.high);
}

static void print_result(const struct tuning *tuning, const struct search_result *result)
{
    struct tried_setting tried[SEARCH_MOST_TRIALS];
    print_table(tuning, tried, tuning_tried(tuning, tried));
    putchar('\n');
    write_line(stdout, "The energy covers %s%s%s.", text_of(tuning->state, "covers"),
               tuning->request.base_watts > 0 ? " and the base power" : "",
               tuning_is_estimate(tuning) ? ", and is an estimate" : "");
    if (*text_of(tuning->state, "shared")) {
        write_line(stdout, "The meter was shared, as %s.", text_of(tuning->state, "shared"));
    }
    if (result->changes_nothing) {
        write_line(stdout, "Result: change nothing; %s.",
                   why_change_nothing(tuning, result->spread).text);
    } else {
        write_line(stdout,
                   "Result: %s saves %s of the energy at a slowdown of %s, with 90%% intervals.",
                   tuning_describe(tuning, result->best.setting).text,
                   format_share(result->saving).text, format_share(result->slowdown).text);
        char *name = shell_quoted(tuning->plan->name);
        write_line(stdout, "Apply it with: wattif run --name %s --policy tuned -- COMMAND",
                   name ? name : "NAME");
        free(name);
    }
    double payback = tuning_payback_runs(tuning, result);
    printf("The search took %s and %s", format_seconds(tuning_number(tuning, "spent_seconds")).text,
           format_joules(tuning_number(tuning, "spent_joules")).text);
    if (isnan(payback)) {
        puts(", which no later run wins back.");
    } else {
        printf(", and has paid off after %s runs of this size.\n",
               format_count((uint64_t)payback).text);
    }
}

static json_t *outcome_json(const struct tuning *tuning, const struct search_outcome *outcome)
{
    struct knob_settings settings = tuning_settings(tuning, outcome->setting);
    json_t *object = json_object();
    for (size_t i = 0; i < settings.count; i++) {
        json_object_set_new(object, settings.items[i].knob->name,
                            json_text(knob_format(settings.items[i]).text));
    }
    return json_pack("{so so so si}", "seconds", json_number_or_null(outcome->seconds), "joules",
                     json_number_or_null(outcome->joules), "settings", object, "runs",
                     (int)outcome->runs);
}

static json_t *share_json(struct interval share)
{
    return json_pack("{so so so}", "value", json_number_or_null(share.middle), "low",
                     json_number_or_null(share.low), "high", json_number_or_null(share.high));
}

// Until it is done there is no best.
static json_t *result_json(const struct tuning *tuning, const struct search_result *result,
                           bool is_done)
{
    struct tried_setting tried[SEARCH_MOST_TRIALS];
    size_t count = tuning_tried(tuning, tried);
    json_t *trials = json_array();
    for (size_t i = 0; i < count; i++) {
        json_t *trial = outcome_json(tuning, &tried[i].outcome);
        json_object_set_new(trial, "failure",
                            *tried[i].failure ? json_text(tried[i].failure) : json_null());
        json_array_append_new(trials, trial);
    }
    json_t *object =
        json_pack("{so ss so}", "trials", trials, "goal", tune_goal_names[tuning->search.goal],
                  "max_slowdown", json_number_or_null(tuning->search.max_slowdown));
    if (is_done) {
        json_object_update_new(
            object,
            json_pack("{so so sb so so so so so ss ss sb}", "baseline",
                      outcome_json(tuning, &result->baseline), "best",
                      outcome_json(tuning, &result->best), "changes_nothing",
                      result->changes_nothing, "saving", share_json(result->saving), "slowdown",
                      share_json(result->slowdown), "payback_runs",
                      json_quantity(tuning_payback_runs(tuning, result)), "search_seconds",
                      json_number_or_null(tuning_number(tuning, "spent_seconds")), "search_joules",
                      json_number_or_null(tuning_number(tuning, "spent_joules")), "covers",
                      text_of(tuning->state, "covers"), "source",
                      source_names[tuning_is_estimate(tuning) ? SOURCE_ESTIMATED : SOURCE_MEASURED],
                      "shared", *text_of(tuning->state, "shared")));
    }
    return object;
}

static void tell_failure(const struct campaign *campaign, const struct tuning *tuning)
{
    const struct task_record *task = &campaign->ledger.tasks[0];
    const char *fault = text_of(tuning->state, "fault");
    if (task->state == TASK_FAILED && *fault) {
        say("%s", fault);
    } else {
        say("the search is %s: %s", task_state_names[task->state], task->why);
    }
    if (tuning->runs.count > 0) {
        say("tune again to resume after run %zu, or add --new to start over", tuning->runs.count);
    }
}

int tune_report(const struct campaign *campaign, bool as_json)
{
    struct tuning tuning = {0};
    wattif_error err;
    struct tally tally = campaign_tally(campaign);
    wattif_status status = tuning_open(&tuning, &campaign->plan, campaign->folder.text, &err);
    if (status == WATTIF_OK) {
        bool is_done = tally.in_state[TASK_DONE] > 0;
        struct search_result result =
            search_conclude(&tuning.search, tuning.runs.items, tuning.runs.count);
        if (as_json) {
            json_t *object = tracker_json(campaign);
            json_object_update_new(object, result_json(&tuning, &result, is_done));
            status = json_print(object, &err);
        } else if (is_done) {
            print_result(&tuning, &result);
        } else if (tally.open > 0) {
            write_line(stdout, "%s: %s", campaign->plan.name, tracker_headline(campaign).text);
        }
        if (tally.failed > 0) {
            tell_failure(campaign, &tuning);
        }
    }
    tuning_close(&tuning);
    return status == WATTIF_OK && tally.failed > 0 ? EXIT_FAILED : conclude(status, &err);
}
