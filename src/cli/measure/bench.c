// SPDX-License-Identifier: BSD-3-Clause
// wattif bench: runs one of the cluster benchmarks, says how it went, and keeps that.
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/glossaries.h"
#include "cli/labels.h"
#include "cli/measure/bench_report.h"
#include "cli/measure/measuring.h"
#include "cli/mpi_helper.h"
#include "cli/output.h"
#include "record/launcher.h"
#include "record/spool.h"
#include "sense/events.h"
#include "store/run_json.h"
#include "store/store.h"

enum { LABELS, SIZE = LABELS + LABEL_FLAG_COUNT, EVENTS, JSON };

static const struct flag flags[] = {
    LABEL_FLAGS(LABELS),
    [SIZE] = {"size", "N", "The size of the problem, as the list of benchmarks says"},
    [EVENTS] = {"events", "LIST", "Count these, with commas between; see 'wattif doctor --events'"},
    [JSON] = JSON_FLAG,
};

struct plan {
    const struct benchmark *benchmark;
    struct path helper;
    char *command[4];
    struct path store;
    struct launch launch;
};

static wattif_status read_benchmark(const struct arguments *arguments, struct plan *plan,
                                    wattif_error *err)
{
    if (arguments->word_count != 1) {
        return error_set(err, WATTIF_EINPUT, "bench needs the name of one benchmark, as in: %s",
                         bench_command.example);
    }
    const char *size = arguments_value(arguments, SIZE);
    plan->command[0] = plan->helper.text;
    plan->command[1] = arguments->words[0];
    plan->command[2] = (char *)size;
    wattif_status status = benchmark_find(arguments->words[0], &plan->benchmark, err);
    if (status == WATTIF_OK && size) {
        status = benchmark_read_size(plan->benchmark, size, &(uint64_t){0}, err);
    }
    return status == WATTIF_OK ? mpi_helper_find("bench", &plan->helper, err) : status;
}

// The helper counts the timed part itself. So the probe is not told that the events were named,
// which would have it read them at every MPI call, whatever that costs.
static wattif_status read_launch(const struct arguments *arguments, struct plan *plan,
                                 wattif_error *err)
{
    plan->store = store_path();
    plan->launch = (struct launch){
        .command = plan->command,
        .interval_seconds = 0.1,
        .keeps_stdout_clear = true,
        .store = plan->store.text,
    };
    struct event_list *events = NULL;
    wattif_status status =
        measuring_read_events(arguments_value(arguments, EVENTS), NULL, &plan->launch, err);
    if (status == WATTIF_OK) {
        status = events_resolve(plan->launch.events, plan->launch.domains, &events, err);
    }
    events_free(events);
    return status;
}

static wattif_status begin_run(const struct arguments *arguments, const struct plan *plan,
                               struct run *run, wattif_error *err)
{
    run_begin(run, "bench");
    run_add_word(run, "wattif");
    for (char **word = arguments->all; *word; word++) {
        run_add_word(run, *word);
    }
    run->name = run_text(run, plan->benchmark->name);
    return labels_apply(arguments, LABELS, run, err);
}

static void complete_run(struct run *run, struct process_end *end)
{
    const char *size = run_fact(run, "", FACT_SIZE);
    if (size) {
        run_set_pair(run, &run->parameters, "size", size);
    }
    uint32_t ranks = launcher_place().size;
    run_set_pair(run, &run->parameters, "ranks", label_format("%u", ranks).text);
    if (run->status == RUN_OK && !run_find(run, WHOLE_RUN, METRIC_VERIFIED)) {
        notes_add(
            &run->notes,
            "the result did not arrive; set WATTIF_SPOOL to a folder that all hosts can write");
        run->status = RUN_FAILED;
        run->exit_status = end->exit_status = EXIT_FAILED;
    }
}

static bool tell(const struct arguments *arguments, const struct plan *plan, const struct run *run)
{
    wattif_error err;
    wattif_status status = WATTIF_OK;
    if (arguments_value(arguments, JSON)) {
        json_t *object = run_to_json(run);
        json_object_set_new(object, METRIC_VERIFIED,
                            json_boolean(run_number(run, WHOLE_RUN, METRIC_VERIFIED) == 1));
        status = json_print(object, &err);
    } else {
        bench_report_print(plan->benchmark, run, stdout);
    }
    fflush(stdout); // before a signal that was held ends us
    return conclude(status, &err) == EXIT_DONE;
}

static struct process_end measure(const struct arguments *arguments, const struct plan *plan,
                                  struct run *run)
{
    bool is_ours = false;
    struct process_end end = measuring_launch(&plan->launch, run, &is_ours);
    // A size that the helper has refused is no result.
    if (is_ours && run->exit_status != EXIT_USAGE) {
        complete_run(run, &end);
        bool is_kept = keep_run(run);
        if ((!tell(arguments, plan, run) || !is_kept) && end.exit_status == EXIT_DONE) {
            end.exit_status = EXIT_FAILED;
        }
    }
    return end;
}

static int bench(const struct arguments *arguments)
{
    struct plan plan = {0};
    struct run run = {0};
    wattif_error err;
    wattif_status status = read_benchmark(arguments, &plan, &err);
    if (status == WATTIF_OK) {
        status = read_launch(arguments, &plan, &err);
    }
    if (status == WATTIF_OK) {
        status = begin_run(arguments, &plan, &run, &err);
    }
    if (status == WATTIF_OK && getenv(SPOOL_VARIABLE)) {
        // Another wattif is measuring, and the results belong in its run.
        execv(plan.helper.text, plan.command);
        status = error_set(&err, WATTIF_ESYSTEM, "cannot run '%s': %s", plan.helper.text,
                           strerror(errno));
    }
    process_hold_signals();
    struct process_end end =
        status == WATTIF_OK
            ? measure(arguments, &plan, &run)
            : measuring_refuse(status == WATTIF_EINPUT ? EXIT_USAGE : EXIT_FAILED, err.text);
    run_clear(&run);
    return measuring_end(end);
}

const struct command bench_command = {
    .name = "bench",
    .summary = "Benchmark a cluster's processors, memory and network",
    .usage = "BENCHMARK [OPTION...]",
    .example = "mpirun -np 4 wattif bench matmul --size 8192",
    .more_examples = "wattif bench stream --size 64MiB",
    .details = "Start it under mpirun or srun, or alone for one rank. Each benchmark checks its "
               "result, and exits with 1 if that is wrong. Under 'wattif run' or in a sweep, the "
               "results go to that run instead, and only --size counts.",
    .glossaries = {&benchmark_glossary},
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .run = bench,
};
