// SPDX-License-Identifier: BSD-3-Clause
// wattif share simulate: compares policies on described contexts with a lower bound.
#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "base/units.h"
#include "base/words.h"
#include "cli/commands.h"
#include "cli/glossaries.h"
#include "cli/output.h"
#include "cli/share/scenario.h"
#include "share/policies.h"

enum { POLICY, SEED, JSON };

static const struct flag flags[] = {
    [POLICY] = {"policy", "POLICY", "Try this, as in ispeed:gap=2 (default all); may be repeated"},
    [SEED] = {"seed", "N", "Seed of the sizes of tasks that have a spread (default 1)"},
    [JSON] = JSON_FLAG,
};

static const char STATIC_SPLIT[] = "static";

struct result {
    const char *policy;
    scenario_outcome outcome;
};

struct comparison {
    share_scenario scenario;
    uint64_t seed;
    double bound_seconds;
    ARRAY(struct result) results;
};

static wattif_status choose_policies(const struct arguments *arguments,
                                     struct comparison *comparison, wattif_error *err)
{
    bool has_room = true;
    for (size_t i = 0; i < arguments->flags.count; i++) {
        struct result result = {.policy = arguments->flags.items[i].value};
        if (arguments->flags.items[i].index == POLICY &&
            strcasecmp(result.policy, STATIC_SPLIT) != 0) {
            has_room = has_room && ARRAY_PUSH(comparison->results, result);
        }
    }
    for (size_t i = 0; !arguments_value(arguments, POLICY) && share_policies[i]; i++) {
        struct result result = {.policy = share_policies[i]->name};
        has_room = has_room && ARRAY_PUSH(comparison->results, result);
    }
    struct result split = {.policy = STATIC_SPLIT};
    return has_room && ARRAY_PUSH(comparison->results, split) ? WATTIF_OK : error_no_memory(err);
}

static wattif_status compare(const char *path, struct comparison *comparison, wattif_error *err)
{
    const share_scenario *scenario = &comparison->scenario;
    wattif_status status = share_scenario_read(path, &comparison->scenario, err);
    if (status != WATTIF_OK) {
        return status;
    }
    comparison->bound_seconds = scenario_bound_seconds(scenario);
    if (comparison->bound_seconds > scenario->period_seconds * SCENARIO_MOST_DECISIONS) {
        return error_set(err, WATTIF_EINPUT,
                         "%s: the run takes at least %s, which is over %s decisions; give a longer "
                         "period, or check the speeds",
                         path, format_seconds(comparison->bound_seconds).text,
                         format_count(SCENARIO_MOST_DECISIONS).text);
    }
    for (size_t i = 0; i < comparison->results.count && status == WATTIF_OK; i++) {
        struct result *result = &comparison->results.items[i];
        status = scenario_run(scenario, result->policy == STATIC_SPLIT ? NULL : result->policy,
                              comparison->seed, &result->outcome, err);
    }
    return status;
}

static json_t *result_json(const struct comparison *comparison, const struct result *result)
{
    const scenario_outcome *outcome = &result->outcome;
    json_t *contexts = json_array();
    for (int c = 0; c < comparison->scenario.context_count; c++) {
        json_array_append_new(
            contexts, json_pack("{so so}", "name", json_text(comparison->scenario.contexts[c].name),
                                "end_seconds", json_number_or_null(outcome->end_seconds[c])));
    }
    return json_pack("{so so so sI so so}", "policy", json_text(result->policy), "makespan_seconds",
                     json_number_or_null(outcome->makespan_seconds), "ratio_to_bound",
                     json_number_or_null(outcome->makespan_seconds / comparison->bound_seconds),
                     "moves", (json_int_t)outcome->moves, "worker_seconds",
                     json_number_or_null(outcome->worker_seconds), "contexts", contexts);
}

static wattif_status print_json(const struct comparison *comparison, wattif_error *err)
{
    json_t *results = json_array();
    for (size_t i = 0; i < comparison->results.count; i++) {
        json_array_append_new(results, result_json(comparison, &comparison->results.items[i]));
    }
    return json_print(json_pack("{sb sI sf so}", "simulated", true, "seed",
                                (json_int_t)comparison->seed, "bound_seconds",
                                comparison->bound_seconds, "policies", results),
                      err);
}

static void print_text(const struct comparison *comparison)
{
    const share_scenario *scenario = &comparison->scenario;
    printf("simulated %d context%s on %d CPU and %d GPU workers; no schedule ends before %s\n\n",
           scenario->context_count, plural((size_t)scenario->context_count),
           scenario->workers[WATTIF_WORKER_CPU], scenario->workers[WATTIF_WORKER_GPU],
           format_seconds(comparison->bound_seconds).text);
    struct table table = {0};
    table_column(&table, 'l', "policy");
    table_column(&table, 'r', "makespan");
    table_column(&table, 'r', "over bound");
    table_column(&table, 'r', "moves");
    table_column(&table, 'r', "worker-seconds");
    for (size_t i = 0; i < comparison->results.count; i++) {
        const scenario_outcome *outcome = &comparison->results.items[i].outcome;
        bool ends = isfinite(outcome->makespan_seconds);
        double excess = fmax(0, outcome->makespan_seconds / comparison->bound_seconds - 1);
        table_cell(&table, "%s", comparison->results.items[i].policy);
        table_cell(&table, "%s", ends ? format_seconds(outcome->makespan_seconds).text : "never");
        table_cell(&table, "%s", ends ? label_format("%.1f%%", 100 * excess).text : "-");
        table_cell(&table, "%s", format_count(outcome->moves).text);
        table_cell(&table, "%s", ends ? label_format("%.1f", outcome->worker_seconds).text : "-");
    }
    table_print(&table);
}

static wattif_status simulate(const struct arguments *arguments, struct comparison *comparison,
                              wattif_error *err)
{
    if (arguments->word_count != 1) {
        return error_set(err, WATTIF_EINPUT, "share simulate needs one file, as in: %s",
                         share_simulate_command.example);
    }
    const char *seed = arguments_value(arguments, SEED);
    wattif_status status =
        word_as_count(seed ? seed : "1", "--seed", 0, INT64_MAX, &comparison->seed, err);
    status = status == WATTIF_OK ? choose_policies(arguments, comparison, err) : status;
    status = status == WATTIF_OK ? compare(arguments->words[0], comparison, err) : status;
    if (status != WATTIF_OK) {
        return status;
    }
    if (arguments_value(arguments, JSON)) {
        return print_json(comparison, err);
    }
    print_text(comparison);
    return WATTIF_OK;
}

static int run(const struct arguments *arguments)
{
    wattif_error err;
    struct comparison *comparison = calloc(1, sizeof *comparison);
    if (!comparison) {
        return conclude(error_no_memory(&err), &err);
    }
    wattif_status status = simulate(arguments, comparison, &err);
    free(comparison->results.items);
    free(comparison);
    return conclude(status, &err);
}

const struct command share_simulate_command = {
    .name = "share simulate",
    .summary = "Compare the policies on described contexts, against a lower bound",
    .usage = "FILE [OPTION...]",
    .example = "wattif share simulate contexts.yaml --policy finish --policy ispeed",
    .details = "FILE gives the workers, and each context's work and its speed on one of them:\n\n"
               "  workers: {cpu: 30, gpu: 2}\n"
               "  contexts:\n"
               "    - {name: cholesky, work: 24000, task_work: 1, speed: {cpu: 40, gpu: 900}}\n"
               "    - {name: stencil, work: 300, task_work: 0.05, speed: {cpu: 5}}",
    .glossaries = {&share_policy_glossary},
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .run = run,
};
