// SPDX-License-Identifier: BSD-3-Clause
// The traceR executable: TraceR's command line and output, on wattif's engine.
#include <errno.h>
#include <stdio.h>

#include <wattif/version.h>

#include "base/host.h"
#include "cli/command.h"
#include "cli/progress.h"
#include "cli/replay/job_list.h"
#include "cli/replay/parallel.h"
#include "cli/tracer/lines.h"
#include "cli/tracer/options.h"
#include "replay/statistics.h"

struct run {
    struct tracer_options options;
    struct machine machine;
    struct job_list jobs;
    struct replay_request request;
    struct replay_result result;
    struct notes notes;
    struct progress progress;
};

static void show_progress(void *progress, ps_t now, double share)
{
    progress_show(progress, share, "replaying, at %s", format_seconds(ps_to_seconds(now)).text);
}

static wattif_status read_inputs(struct run *run, wattif_error *err)
{
    const struct tracer_options *options = &run->options;
    wattif_status status = machine_load(options->network, &run->machine, &run->notes, err);
    if (status == WATTIF_OK) {
        status = job_list_open_config(&run->jobs, options->config, err);
    }
    if (status == WATTIF_OK) {
        status = job_list_load(&run->jobs, &run->request, &run->progress, &run->notes, err);
    }
    if (status == WATTIF_OK && options->statistics && parallel_is_first()) {
        status = statistics_prepare(options->statistics, err);
    }
    return team_agree(run->request.team, status, err);
}

static wattif_status replay(struct run *run, wattif_error *err)
{
    const struct tracer_options *options = &run->options;
    double start_s = host_steady_seconds();
    wattif_status status = replay_run(&run->request, &run->result, err);
    double elapsed_s = host_steady_seconds() - start_s;
    progress_end(&run->progress);
    if (status != WATTIF_OK) {
        const char *map = run->jobs.config.global_map;
        error_prefix(err, "%s%s%s on %s: ", options->config, map ? " with " : "", map ? map : "",
                     options->network);
        return status;
    }
    if (options->statistics && parallel_is_first()) {
        status = statistics_write(options->statistics, &run->result, err);
    }
    if (status == WATTIF_OK) {
        replay_warn(&run->request, &run->result, &run->notes);
        say_warnings(&run->notes);
        tracer_lines_print(&run->jobs.config, &run->request, &run->result, elapsed_s);
    }
    return status;
}

static wattif_status execute(struct run *run, wattif_error *err)
{
    if (run->options.wants_help) {
        tracer_options_print_help();
        return WATTIF_OK;
    }
    if (run->options.wants_version) {
        puts("traceR of wattif " WATTIF_VERSION);
        return WATTIF_OK;
    }
    run->request.timer_frequency = run->options.timer_frequency;
    run->request.end_ps = run->options.end_ps;
    run->request.counts_nodes = run->options.statistics != NULL;
    wattif_status status = read_inputs(run, err);
    return status == WATTIF_OK ? replay(run, err) : status;
}

static void clear(struct run *run)
{
    progress_end(&run->progress);
    replay_result_clear(&run->result);
    job_list_clear(&run->jobs);
    notes_clear(&run->notes);
}

int main(int argc, char **argv)
{
    struct run run = {0};
    run.request = (struct replay_request){.machine = &run.machine,
                                          .model = &packet_model,
                                          .seed = 1,
                                          .keeps_markers = true,
                                          .progress = show_progress,
                                          .context = &run.progress};
    wattif_error err;
    wattif_status status = parallel_begin(packet_model.can_be_divided, &run.request.team, &err);
    run.progress = progress_start();
    if (status == WATTIF_OK) {
        status = tracer_options_parse(argc, argv, &run.options, &err);
    }
    if (status == WATTIF_OK) {
        status = execute(&run, &err);
    }
    clear(&run);
    if (status == WATTIF_OK && (fflush(stdout) != 0 || ferror(stdout))) {
        status = error_set(&err, WATTIF_ESYSTEM, "cannot write the results: %s", strerror(errno));
    }
    return parallel_end(conclude(status, &err));
}
