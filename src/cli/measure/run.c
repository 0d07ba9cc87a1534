// SPDX-License-Identifier: BSD-3-Clause
// wattif run: runs a program, says what it cost, and keeps that.
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/units.h"
#include "base/words.h"
#include "campaign/command_line.h"
#include "campaign/tune/tuned.h"
#include "cli/commands.h"
#include "cli/glossaries.h"
#include "cli/labels.h"
#include "cli/measure/measuring.h"
#include "cli/measure/trace_clock.h"
#include "cli/measure/trace_report.h"
#include "cli/output.h"
#include "energy/pilot.h"
#include "record/launcher.h"
#include "sense/events.h"
#include "store/store.h"

enum { MOST_REPETITIONS = 10000 };
enum {
    LABELS,
    REPEAT = LABELS + LABEL_FLAG_COUNT,
    EVENTS,
    COUNT_IN,
    INTERVAL,
    TRACE,
    TRACE_CLOCK,
    TRACE_RATE,
    NOISE,
    KNOB,
    POLICY,
    MAX_SLOWDOWN,
    NO_PROBE,
    QUIET,
    JSON,
    UNSTORED
};

static const struct flag flags[] = {
    LABEL_FLAGS(LABELS),
    [REPEAT] = {"repeat", "N", "Run it N times, for each set of events that count together"},
    [EVENTS] = {"events", "LIST", "Count these, with commas between; see 'wattif doctor --events'"},
    [COUNT_IN] = {"count-in", "user,kernel", "Where events count (default user)"},
    [INTERVAL] = {"interval", "TIME", "Sample power and load this often (default 100ms)"},
    [TRACE] = {"trace", "DIR", "Record the program's MPI calls as an OTF2 archive in DIR"},
    [TRACE_CLOCK] = {"trace-clock", "wall|cpu|EVENT",
                     "What times the computing in the trace (default wall)"},
    [TRACE_RATE] = {"trace-rate", "RUN|N", "That event's rate: as in a quiet run, or N a second"},
    [NOISE] = {"noise", "PATTERN", "Make noise beside it; see 'wattif noise make --help'"},
    [KNOB] = {"knob", "KNOB=VALUE", "Set this for the run, and put it back; may be repeated"},
    [POLICY] = {"policy", "POLICY",
                "Save energy by this policy, or by a library such as ./mine.so"},
    [MAX_SLOWDOWN] = {"max-slowdown", "PERCENT",
                      "Accept this much more time under the policy (default 5%)"},
    [NO_PROBE] = {"no-probe", NULL, "Load nothing into the program: no MPI profile or regions"},
    [QUIET] = {"quiet", NULL, "Print no summary"},
    [JSON] = WRAPPER_JSON_FLAG,
    [UNSTORED] = {"unstored", NULL, NULL}, // a campaign keeps the run itself, if it proves sound
};

struct plan {
    const struct arguments *arguments;
    struct launch launch;
    uint64_t repetitions;
    event_sets sets;
    struct path store;
    struct noise_pattern noise;
};

static wattif_status read_interval(const char *text, double *seconds, wattif_error *err)
{
    text = text ? text : "100ms";
    return units_parse(text, UNIT_SECONDS, seconds, err) == WATTIF_OK && *seconds >= 1e-3 &&
                   *seconds <= 86400
               ? WATTIF_OK
               : error_set(err, WATTIF_EINPUT,
                           "--interval takes a time between 1ms and a day, such as 100ms, not '%s'",
                           text);
}

// Without --repeat all events are counted at once, and multiplexed if need be.
static wattif_status read_events(struct plan *plan, wattif_error *err)
{
    struct launch *launch = &plan->launch;
    const char *names = arguments_value(plan->arguments, EVENTS);
    launch->names_events = names != NULL;
    struct event_list *events = NULL;
    wattif_status status =
        measuring_read_events(names, arguments_value(plan->arguments, COUNT_IN), launch, err);
    if (status == WATTIF_OK && names && plan->repetitions > 1) {
        status = events_resolve(names, launch->domains, &events, err);
    }
    if (events) {
        // The probe counts a thread once more, for its regions and its time in MPI.
        status = events_split(events, launch->without_probe ? 1 : 2, &plan->sets, err);
    }
    events_free(events);
    return status;
}

static wattif_status read_knobs(const struct arguments *arguments, struct energy_orders *orders,
                                wattif_error *err)
{
    struct knob_settings settings = {0};
    for (size_t i = 0; i < arguments->flags.count; i++) {
        struct given_flag given = arguments->flags.items[i];
        if (given.index == KNOB && !*given.value) {
            return error_set(err, WATTIF_EINPUT, "--knob takes KNOB=VALUE, such as threads=4");
        }
        if (given.index == KNOB && knob_settings_parse(&settings, given.value, err) != WATTIF_OK) {
            error_prefix(err, "--knob: ");
            return WATTIF_EINPUT;
        }
    }
    knob_settings_format(&settings, orders->knobs);
    return WATTIF_OK;
}

static wattif_status read_policy(const struct arguments *arguments, struct energy_orders *orders,
                                 wattif_error *err)
{
    const char *policy = arguments_value(arguments, POLICY);
    const char *slowdown = arguments_value(arguments, MAX_SLOWDOWN);
    if (!policy) {
        return slowdown ? error_set(err, WATTIF_EINPUT,
                                    "--max-slowdown bounds a policy; add --policy adaptive")
                        : WATTIF_OK;
    }
    if (tuned_is_meant(policy)) {
        const char *name = arguments_value(arguments, LABELS);
        return slowdown
                   ? error_set(err, WATTIF_EINPUT,
                               "--policy tuned keeps the --max-slowdown that 'wattif tune' was "
                               "given; drop it here")
                   : tuned_apply(name ? name : command_program_name(arguments->words), orders, err);
    }
    if (units_parse(slowdown ? slowdown : "5%", UNIT_SHARE, &orders->max_slowdown, err) !=
            WATTIF_OK ||
        orders->max_slowdown < 0 || orders->max_slowdown > 10) {
        return error_set(
            err, WATTIF_EINPUT,
            "--max-slowdown takes a percentage from 0%% to 1000%%, such as 5%%, not '%.80s'",
            slowdown);
    }
    orders->policy = path_join("", policy);
    return pilot_check(policy, err);
}

static wattif_status read_plan(struct plan *plan, wattif_error *err)
{
    const struct arguments *arguments = plan->arguments;
    plan->store = store_path();
    plan->launch = (struct launch){
        .command = arguments->words,
        .without_probe = arguments_value(arguments, NO_PROBE) != NULL,
        .keeps_stdout_clear = arguments_value(arguments, JSON) != NULL,
        .trace_folder = arguments_value(arguments, TRACE),
        .store = plan->store.text,
        .show_progress = isatty(STDERR_FILENO) ? trace_report_progress : NULL,
    };
    if (arguments->word_count == 0) {
        return error_set(err, WATTIF_EINPUT, "run needs a command, as in: %s", run_command.example);
    }
    if (plan->launch.trace_folder && plan->launch.without_probe) {
        return error_set(err, WATTIF_EINPUT,
                         "--trace needs the probe that --no-probe leaves out; drop one of them");
    }
    const char *repeat = arguments_value(arguments, REPEAT);
    wattif_status status = word_as_count(repeat ? repeat : "1", "--repeat", 1, MOST_REPETITIONS,
                                         &plan->repetitions, err);
    if (status == WATTIF_OK && plan->repetitions > 1 && launcher_place().size > 1) {
        return error_set(
            err, WATTIF_EINPUT,
            "a launcher starts its ranks only once; for --repeat, put wattif in front of it");
    }
    if (status == WATTIF_OK) {
        status = read_interval(arguments_value(arguments, INTERVAL), &plan->launch.interval_seconds,
                               err);
    }
    const char *noise = arguments_value(arguments, NOISE);
    if (status == WATTIF_OK && noise) {
        status = noise_pattern_parse(noise, &plan->noise, err);
        plan->launch.noise = &plan->noise;
    }
    if (status == WATTIF_OK) {
        status = read_knobs(arguments, &plan->launch.energy, err);
    }
    if (status == WATTIF_OK) {
        status = read_policy(arguments, &plan->launch.energy, err);
    }
    if (status == WATTIF_OK) {
        status = read_events(plan, err);
    }
    if (status == WATTIF_OK) {
        status = trace_clock_read(arguments_value(arguments, TRACE_CLOCK),
                                  arguments_value(arguments, TRACE_RATE), &plan->launch, err);
    }
    return status;
}

static wattif_status begin_run(const struct plan *plan, runs *done, struct run *run,
                               wattif_error *err)
{
    run_begin(run, "run");
    if (done->count > 0) {
        memcpy(run->batch, done->items[0].batch, sizeof run->batch);
    }
    for (char *const *word = plan->launch.command; *word; word++) {
        run_add_word(run, *word);
    }
    run->name = run_text(run, command_program_name(plan->launch.command));
    if (tuned_is_meant(arguments_value(plan->arguments, POLICY))) {
        run_set_pair(run, &run->tags, "policy", TUNED_POLICY);
    }
    return labels_apply(plan->arguments, LABELS, run, err);
}

// Adds the run to `done`, if this process is the one to report it.
static struct process_end run_once(const struct plan *plan, runs *done)
{
    struct run run = {0};
    wattif_error err;
    bool is_ours = false;
    struct process_end end = begin_run(plan, done, &run, &err) == WATTIF_OK
                                 ? measuring_launch(&plan->launch, &run, &is_ours)
                                 : measuring_refuse(EXIT_OWN_FAILURE, err.text);
    if (is_ours && !arguments_value(plan->arguments, UNSTORED)) {
        keep_run(&run);
    }
    if (is_ours && ARRAY_PUSH(*done, run)) {
        run = (struct run){0};
    }
    run_clear(&run);
    return end;
}

static struct process_end run_all(struct plan *plan, runs *done)
{
    size_t sets = MAX(plan->sets.count, 1);
    if (sets > 1) {
        say("the events do not fit on the counters together, so each of %zu sets is run %s times",
            sets, format_count(plan->repetitions).text);
    }
    off_t input_start = lseek(STDIN_FILENO, 0, SEEK_CUR);
    struct process_end end = {0};
    for (size_t i = 0; i < sets * plan->repetitions && !end.exit_status && !end.was_interrupted;
         i++) {
        if (i > 0 && process_asked_to_end()) {
            break;
        }
        if (i > 0 && input_start >= 0) {
            lseek(STDIN_FILENO, input_start, SEEK_SET);
        }
        plan->launch.events = sets > 1 ? plan->sets.items[i % sets] : plan->launch.events;
        end = run_once(plan, done);
    }
    return end;
}

static int run(const struct arguments *arguments)
{
    struct plan plan = {.arguments = arguments};
    runs done = {0};
    wattif_error err;
    // They stay held until the result is safe and told.
    process_hold_signals();
    struct process_end end = read_plan(&plan, &err) == WATTIF_OK
                                 ? run_all(&plan, &done)
                                 : measuring_refuse(EXIT_OWN_FAILURE, err.text);
    measuring_tell(&done, arguments_value(arguments, JSON), arguments_value(arguments, QUIET),
                   &end);
    runs_clear(&done);
    for (size_t i = 0; i < plan.sets.count; i++) {
        free(plan.sets.items[i]);
    }
    free(plan.sets.items);
    return measuring_end(end);
}

const struct command run_command = {
    .name = "run",
    .summary = "Run a program and measure its time, counters, energy and MPI calls",
    .usage = "[OPTION...] -- COMMAND...",
    .example = "wattif run --name melt -- mpirun -np 2 lmp -in in.melt",
    .more_examples = "wattif run --repeat 5 --events cycles,instructions,page-faults -- ./solver\n"
                     "wattif run --knob cpu.frequency=2GHz --knob wait=passive -- ./solver\n"
                     "mpirun -np 2 wattif run --trace melt -- lmp -in in.melt",
    .details = "The summary goes to stderr, and the run into the store; see 'wattif show last'.\n\n"
               "The DIR of --trace must be new, empty, or hold a trace of wattif's, which a "
               "complete one replaces. Ranks write to a hidden folder in DIR, the working folder "
               "or WATTIF_SPOOL; all hosts must see it.\n\n"
               "The exit status is the program's, or 125 if wattif failed, 126 if the program "
               "cannot be executed and 127 if it was not found.",
    .glossaries = {&knob_glossary, &energy_policy_glossary},
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .wraps_program = true,
    .run = run,
};
