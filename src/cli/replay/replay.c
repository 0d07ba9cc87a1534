// SPDX-License-Identifier: BSD-3-Clause
// wattif replay: reads the flags into a study of workloads on one machine, or on a table of
// what-ifs.
#include "cli/commands.h"
#include "cli/glossaries.h"
#include "cli/help.h"
#include "cli/labels.h"
#include "cli/replay/parallel.h"
#include "cli/replay/replay_rows.h"
#include "replay/statistics.h"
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
                      "A YAML file, a CODES .conf or a preset; may be repeated, to compare"},
    [FLAG_SET] = {"set", "SETTING=VALUE", "Change a setting of every machine; may be repeated"},
    [FLAG_VARY] = {"vary", "SETTING=A,B,...",
                   "Replay with each value; may be repeated, for all combinations"},
    [FLAG_PLACEMENT] = {"placement", "PLACEMENT|FILE",
                        "Where the ranks run; may be repeated, to compare"},
    [FLAG_WRITE_PLACEMENT] = {"write-placement", "DIR", "Write the placement as TraceR map files"},
    [FLAG_ITERATIONS] = {"iterations", "N", "Run each trace's TRACER_Loop region N times"},
    [FLAG_DIRECTIVE] = {"directive", "TEXT", "Change sizes or times, as in 'M 0 1048576 1024'"},
    [FLAG_STATISTICS] = {"statistics", "DIR", "Write each link's and node's traffic as CSV"},
    [FLAG_MODEL] = {"model", "packet|flow", "How the network is simulated (default packet)"},
    [FLAG_NOISE] = {"noise", "NOISE|RUN", "Interrupt every rank, and give the slowdown"},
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
    [FLAG_JSON] = JSON_FLAG,
    [FLAG_SETTINGS] = {"settings", NULL, "List the settings of a machine, and stop"},
    LABEL_FLAGS(FLAG_LABELS),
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
    jobs->names_regions = arguments_value(arguments, FLAG_EXPLAIN) != NULL;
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
    size_t rows = replay_rows_count(study);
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

static wattif_status refuse_rows(const struct study *study, const char *flag, wattif_error *err)
{
    return error_set(err, WATTIF_EINPUT,
                     "--%s describes one replay, but there are %zu; give one machine and one "
                     "placement",
                     flag, replay_rows_count(study));
}

static wattif_status prepare_statistics(const char *folder, struct study *study, wattif_error *err)
{
    if (replay_rows_count(study) > 1) {
        return refuse_rows(study, flags[FLAG_STATISTICS].name, err);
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
    if (replay_rows_count(study) > 1) {
        return refuse_rows(study, flag, err);
    }
    if (study->request.team) {
        return error_set(err, WATTIF_EINPUT,
                         "--%s runs on one process; start it without a launcher", flag);
    }
    return study->timeline_folder ? predicted_prepare(study->timeline_folder, err) : WATTIF_OK;
}

static void show_progress(void *context, ps_t now, double share)
{
    struct study *study = context;
    if (study->explanation.replays > 0) {
        progress_show(&study->progress, share, "trying change %u", study->explanation.replays + 1);
        return;
    }
    size_t rows = replay_rows_count(study);
    progress_show(&study->progress, ((double)study->row + share) / (double)rows,
                  "replay %zu of %zu, at %s", study->row + 1, rows,
                  format_seconds(ps_to_seconds(now)).text);
}

static wattif_status check_labels(const struct arguments *arguments, wattif_error *err)
{
    struct run run = {0};
    wattif_status status = labels_apply(arguments, FLAG_LABELS, &run, err);
    run_clear(&run);
    return status;
}

static int run(const struct arguments *arguments)
{
    if (arguments_value(arguments, FLAG_SETTINGS)) {
        help_print_settings(&machine_settings);
        return EXIT_DONE;
    }
    struct study study = {
        .arguments = arguments, .first_label_flag = FLAG_LABELS, .progress = progress_start()};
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
        status = replay_energy_check_paths(&study.energy, arguments->words, &study.table, &err);
        status = team_agree(study.request.team, status, &err);
    }
    if (status == WATTIF_OK) {
        status = replay_energy_open(&study.energy, &study.request, &study.table,
                                    replay_rows_count(&study), &err);
        status = team_agree(study.request.team, status, &err);
    }
    if (status == WATTIF_OK && arguments_value(arguments, FLAG_STATISTICS)) {
        status = prepare_statistics(arguments_value(arguments, FLAG_STATISTICS), &study, &err);
    }
    if (status == WATTIF_OK) {
        status = replay_rows_predict(&study, arguments_value(arguments, FLAG_JSON) != NULL, &err);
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
    .summary = "Predict the time and energy of a trace or pattern on another machine",
    .usage = "WORKLOAD... --machine FILE|PRESET [OPTION...]",
    .example = "wattif replay melt --machine fattree --vary link.bandwidth=1Gbit/s,100Gbit/s",
    .more_examples =
        "wattif replay halo3d:ranks=512,bytes=256KiB,compute=1ms --machine torus --explain\n"
        "wattif replay barrier:ranks=64,compute=1ms --machine fattree --noise "
        "periodic:every=1ms,length=25us",
    .details = "WORKLOAD is an OTF2 or BigSim trace, a stored run that has one, a tracer_config "
               "that lists all the jobs, or a pattern. Several workloads are several jobs on one "
               "machine. Each replay is stored as a run.",
    .glossaries = {&preset_glossary, &pattern_glossary, &placement_glossary, &interruption_glossary,
                   &setting_glossary},
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .run = run,
};
