// SPDX-License-Identifier: BSD-3-Clause
// wattif replay: predicts workloads on one machine, or on each of a table of what-ifs.
#include "analyse/repetitions.h"
#include "cli/commands.h"
#include "cli/explanation.h"
#include "cli/job_list.h"
#include "cli/labels.h"
#include "cli/parallel.h"
#include "cli/prediction.h"
#include "cli/progress.h"
#include "cli/replay_explain.h"
#include "cli/replay_help.h"
#include "replay/map_files.h"
#include "replay/slowdown.h"
#include "replay/statistics.h"
#include "replay/traffic.h"
#include "workload/otf2/predicted.h"

enum {
    FLAG_MACHINE,
    FLAG_SET,
    FLAG_VARY,
    FLAG_PLACEMENT,
    FLAG_WRITE_PLACEMENT,
    FLAG_ITERATIONS,
    FLAG_DIRECTIVE,
    FLAG_STATISTICS,
    FLAG_MODEL,
    FLAG_NOISE,
    FLAG_SEEDS,
    FLAG_SEED,
    FLAG_POWER,
    FLAG_WRITE_MACHINE,
    FLAG_PLAN_CLOCKS,
    FLAG_WRITE_CLOCKS,
    FLAG_CLOCKS,
    FLAG_EXPLAIN,
    FLAG_TIMELINE,
    FLAG_JSON,
    FLAG_SETTINGS,
    FLAG_LABELS
};

static const struct flag flags[] = {
    [FLAG_MACHINE] = {"machine", "FILE|PRESET",
                      "A YAML file, a CODES .conf or a preset; repeat to compare"},
    [FLAG_SET] = {"set", "KEY=VALUE", "Change a setting of every machine"},
    [FLAG_VARY] = {"vary", "KEY=A,B,...", "Replay with each value; repeat for all combinations"},
    [FLAG_PLACEMENT] = {"placement", "NAME|FILE", "Where the ranks run; repeat to compare"},
    [FLAG_WRITE_PLACEMENT] = {"write-placement", "DIR", "Write the placement as TraceR map files"},
    [FLAG_ITERATIONS] = {"iterations", "N", "Run each trace's TRACER_Loop region N times"},
    [FLAG_DIRECTIVE] = {"directive", "TEXT", "Change sizes or times, as in 'M 0 1048576 1024'"},
    [FLAG_STATISTICS] = {"statistics", "DIR", "Write each link's and node's traffic as CSV"},
    [FLAG_MODEL] = {"model", "packet|flow", "How the network is simulated (default packet)"},
    [FLAG_NOISE] = {"noise", "PATTERN|RUN", "Interrupt every rank, and give the slowdown"},
    [FLAG_SEEDS] = {"seeds", "N", "How many replays with noise to average (default 5)"},
    [FLAG_SEED] = {"seed", "N", "Seed of random routing, placement and noise (default 1)"},
    [FLAG_POWER] = {"power", "RUN|none", "Fit the nodes' power to the stored runs of this name"},
    [FLAG_WRITE_MACHINE] = {"write-machine", "FILE",
                            "Write the machine, with what was set or fitted"},
    [FLAG_PLAN_CLOCKS] = {"plan-clocks", NULL, "Find a clock for each rank that spends only slack"},
    [FLAG_WRITE_CLOCKS] = {"write-clocks", "FILE", "Find that plan, and save it"},
    [FLAG_CLOCKS] = {"clocks", "FILE", "Replay with a saved plan"},
    [FLAG_EXPLAIN] = {"explain", NULL, "Say where the time goes, and try what would help"},
    [FLAG_TIMELINE] = {"timeline", "DIR", "Write the predicted run as an OTF2 trace"},
    [FLAG_JSON] = {"json", NULL, "Print the results as JSON"},
    [FLAG_SETTINGS] = {"settings", NULL, "List the settings of a machine, and stop"},
    LABEL_FLAGS(FLAG_LABELS),
};

struct named_rule {
    const char *name;
    struct placement_rule rule;
};

struct study {
    const struct arguments *arguments;
    runs results;
    struct what_ifs table;
    struct job_list jobs;
    ARRAY(struct named_rule) placements;
    const char *map_folder;
    const char *statistics_folder;
    struct replay_request request;
    struct replay_noise noise;
    struct replay_energy energy;
    const char *timeline_folder;
    bool explains;
    struct explanation explanation;
    struct notes notes;
    struct progress progress;
    size_t row;
};

static wattif_status read_machines(const struct arguments *arguments, struct study *study,
                                   wattif_error *err)
{
    if (!arguments_value(arguments, FLAG_MACHINE)) {
        return error_set(
            err, WATTIF_EINPUT,
            "replay needs a machine, such as --machine fattree; see 'wattif replay --help'");
    }
    wattif_status status = WATTIF_OK;
    for (size_t flag = FLAG_MACHINE; flag <= FLAG_VARY; flag++) {
        for (size_t i = 0; status == WATTIF_OK && i < arguments->flags.count; i++) {
            const char *value = arguments->flags.items[i].value;
            if (arguments->flags.items[i].index != flag) {
                continue;
            }
            if (flag == FLAG_MACHINE) {
                status = what_ifs_add_machine(&study->table, value, &study->notes, err);
            } else if ((status = (flag == FLAG_SET ? what_ifs_set : what_ifs_vary)(&study->table,
                                                                                   value, err))) {
                error_prefix(err, "--%s: ", flags[flag].name);
            }
        }
        if (status == WATTIF_OK && flag == FLAG_MACHINE) {
            status = replay_energy_fit(&study->energy, arguments_value(arguments, FLAG_POWER),
                                       arguments->words, &study->table, &study->notes, err);
        }
    }
    return status;
}

static wattif_status read_engine_flags(const struct arguments *arguments, struct study *study,
                                       wattif_error *err)
{
    const char *model = arguments_value(arguments, FLAG_MODEL);
    study->request.model = model ? network_model_named(model) : &packet_model;
    if (!study->request.model) {
        return error_set(err, WATTIF_EINPUT, "--model: there is no model '%s'; use packet or flow",
                         model);
    }
    static const struct setting seed = {"--seed", SETTING_COUNT, .initial = "1",
                                        .most = UINT32_MAX};
    const char *given = arguments_value(arguments, FLAG_SEED);
    uint32_t value = 0;
    wattif_status status = setting_parse(&seed, &value, given ? given : seed.initial, err);
    study->request.seed = value;
    return status == WATTIF_OK
               ? parallel_begin(study->request.model->can_be_divided, &study->request.team, err)
               : status;
}

static wattif_status read_noise(const struct arguments *arguments, struct study *study,
                                wattif_error *err)
{
    size_t given = 0;
    for (size_t i = 0; i < arguments->flags.count; i++) {
        given += arguments->flags.items[i].index == FLAG_NOISE;
    }
    wattif_status status =
        given > 1 ? error_set(err, WATTIF_EINPUT, "give --noise once, with + between its sources")
                  : replay_noise_load(arguments_value(arguments, FLAG_NOISE),
                                      arguments_value(arguments, FLAG_SEEDS), &study->noise,
                                      &study->notes, err);
    study->request.noise = study->noise.name ? &study->noise.interruptions : NULL;
    return team_agree(study->request.team, status, err);
}

static wattif_status read_jobs(const struct arguments *arguments, struct study *study,
                               wattif_error *err)
{
    struct job_list *jobs = &study->jobs;
    wattif_status status = job_list_open(jobs, arguments->words, arguments->word_count, err);
    for (size_t i = 0; status == WATTIF_OK && i < arguments->flags.count; i++) {
        const struct given_flag *flag = &arguments->flags.items[i];
        if (flag->index == FLAG_ITERATIONS) {
            status = job_list_set_iterations(jobs, flag->value, err);
        } else if (flag->index == FLAG_DIRECTIVE) {
            status = job_list_add_directives(jobs, flag->value, err);
        }
    }
    return status == WATTIF_OK
               ? job_list_load(jobs, &study->request, &study->progress, &study->notes, err)
               : status;
}

// Each machine of the table is replayed under each placement.
static size_t count_rows(const struct study *study)
{
    return what_ifs_count(&study->table) * MAX(study->placements.count, 1);
}

static wattif_status read_placements(const struct arguments *arguments, struct study *study,
                                     wattif_error *err)
{
    if (!ARRAY_RESERVE(study->placements, arguments->flags.count)) {
        return error_no_memory(err);
    }
    for (size_t i = 0; i < arguments->flags.count; i++) {
        if (arguments->flags.items[i].index != FLAG_PLACEMENT) {
            continue;
        }
        struct named_rule *named = &study->placements.items[study->placements.count++];
        named->name = arguments->flags.items[i].value;
        wattif_status status = placement_rule_parse(named->name, study->jobs.workloads,
                                                    study->jobs.count, &named->rule, err);
        if (status != WATTIF_OK) {
            error_prefix(err, "--placement: ");
            return status;
        }
    }
    size_t rows = count_rows(study);
    study->map_folder = arguments_value(arguments, FLAG_WRITE_PLACEMENT);
    if (study->map_folder && rows > 1) {
        return error_set(err, WATTIF_EINPUT,
                         "--write-placement writes one placement, but there are %zu replays; give "
                         "one machine and one placement",
                         rows);
    }
    if (rows > WHAT_IF_MOST) {
        return error_set(err, WATTIF_EINPUT, "that makes %zu replays, and the limit is %d", rows,
                         WHAT_IF_MOST);
    }
    return WATTIF_OK;
}

static wattif_status prepare_statistics(const char *folder, struct study *study, wattif_error *err)
{
    if (count_rows(study) > 1) {
        return error_set(err, WATTIF_EINPUT,
                         "--statistics describes one replay, but there are %zu; give one machine "
                         "and one placement",
                         count_rows(study));
    }
    study->request.counts_nodes = true;
    study->statistics_folder = parallel_is_first() ? folder : NULL;
    wattif_status status = parallel_is_first() ? statistics_prepare(folder, err) : WATTIF_OK;
    return team_agree(study->request.team, status, err);
}

static wattif_status prepare_explaining(const struct arguments *arguments, struct study *study,
                                        wattif_error *err)
{
    study->explains = arguments_value(arguments, FLAG_EXPLAIN) != NULL;
    study->timeline_folder = arguments_value(arguments, FLAG_TIMELINE);
    if (!study->explains && !study->timeline_folder) {
        return WATTIF_OK;
    }
    const char *flag = flags[study->explains ? FLAG_EXPLAIN : FLAG_TIMELINE].name;
    wattif_status status = replay_explain_check(flag, &study->request, count_rows(study), err);
    return status == WATTIF_OK && study->timeline_folder
               ? predicted_prepare(study->timeline_folder, err)
               : status;
}

static void show_progress(void *context, ps_t now, double share)
{
    struct study *study = context;
    if (study->explanation.replays > 0) {
        progress_show(&study->progress, share, "trying change %u", study->explanation.replays + 1);
        return;
    }
    size_t rows = count_rows(study);
    progress_show(&study->progress, ((double)study->row + share) / (double)rows,
                  "replay %zu of %zu, at %s", study->row + 1, rows,
                  format_seconds(ps_to_seconds(now)).text);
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
    size_t machine = study->row / (count_rows(study) / study->table.machines.count);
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
    }
    run_add_word(run, "wattif");
    for (char *const *word = study->arguments->all; *word; word++) {
        run_add_word(run, *word);
    }
    return labels_apply(study->arguments, FLAG_LABELS, run, err);
}

static wattif_status check_labels(const struct arguments *arguments, wattif_error *err)
{
    struct run run = {0};
    wattif_status status = labels_apply(arguments, FLAG_LABELS, &run, err);
    run_clear(&run);
    return status;
}

// Nothing is printed or stored until every replay has succeeded.
static wattif_status predict(struct study *study, bool as_json, wattif_error *err)
{
    size_t rows = count_rows(study);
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
    json_decref(predictions);
    free(first_ps);
    free(alone_ps);
    free(effects);
    return status;
}

static int run(const struct arguments *arguments)
{
    if (arguments_value(arguments, FLAG_SETTINGS)) {
        replay_help_print_settings();
        return EXIT_DONE;
    }
    struct study study = {.arguments = arguments, .progress = progress_start()};
    study.request = (struct replay_request){.progress = show_progress, .context = &study};
    study.energy.plan_path = arguments_value(arguments, FLAG_WRITE_CLOCKS);
    study.energy.plans_clocks =
        study.energy.plan_path || arguments_value(arguments, FLAG_PLAN_CLOCKS);
    study.energy.clocks_path = arguments_value(arguments, FLAG_CLOCKS);
    study.energy.machine_path = arguments_value(arguments, FLAG_WRITE_MACHINE);
    wattif_error err;
    wattif_status status = check_labels(arguments, &err);
    if (status == WATTIF_OK) {
        status = read_machines(arguments, &study, &err);
    }
    if (status == WATTIF_OK) {
        status = read_engine_flags(arguments, &study, &err);
    }
    if (status == WATTIF_OK) {
        status = read_noise(arguments, &study, &err);
    }
    if (status == WATTIF_OK) {
        status = read_jobs(arguments, &study, &err);
    }
    if (status == WATTIF_OK) {
        status = read_placements(arguments, &study, &err);
    }
    if (status == WATTIF_OK) {
        status = prepare_explaining(arguments, &study, &err);
    }
    if (status == WATTIF_OK) {
        status = replay_energy_open(&study.energy, &study.request, &study.table, count_rows(&study),
                                    &err);
        status = team_agree(study.request.team, status, &err);
    }
    if (status == WATTIF_OK && arguments_value(arguments, FLAG_STATISTICS)) {
        status = prepare_statistics(arguments_value(arguments, FLAG_STATISTICS), &study, &err);
    }
    if (status == WATTIF_OK) {
        status = predict(&study, arguments_value(arguments, FLAG_JSON) != NULL, &err);
    }
    progress_end(&study.progress);
    for (size_t i = 0; status == WATTIF_OK && parallel_is_first() && i < study.results.count; i++) {
        keep_run(&study.results.items[i]);
    }
    runs_clear(&study.results);
    job_list_clear(&study.jobs);
    for (size_t i = 0; i < study.placements.count; i++) {
        placement_rule_clear(&study.placements.items[i].rule);
    }
    free(study.placements.items);
    what_ifs_clear(&study.table);
    replay_noise_clear(&study.noise);
    replay_energy_clear(&study.energy);
    account_clear(&study.explanation.account);
    notes_clear(&study.notes);
    return parallel_end(conclude(status, &err));
}

const struct command replay_command = {
    .name = "replay",
    .summary = "Predict the time and energy of traces or patterns on another machine",
    .usage = "WORKLOAD... --machine FILE|PRESET [OPTION...]",
    .example = "wattif replay melt --machine fattree --vary link.bandwidth=1Gbit/s,100Gbit/s",
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .run = run,
    .more_help = replay_help_print,
};
