// SPDX-License-Identifier: BSD-3-Clause
// wattif noise make: makes noise until it is stopped, and says how much.
#include <math.h>
#include <unistd.h>

#include "base/host.h"
#include "base/process.h"
#include "base/units.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "noise/generator.h"
#include "record/launcher.h"

static const double WATCH_INTERVAL_S = 0.05;

enum { DURATION, JSON };

static const struct flag flags[] = {
    [DURATION] = {"duration", "TIME", "Stop after this long (default never), or at Ctrl-C"},
    [JSON] = JSON_FLAG,
};

static wattif_status read_request(const struct arguments *arguments, struct noise_pattern *pattern,
                                  double *seconds, wattif_error *err)
{
    if (arguments->word_count != 1) {
        return error_set(err, WATTIF_EINPUT,
                         "noise make needs one pattern, in quotes if it has spaces, as in: %s",
                         noise_make_command.example);
    }
    const char *duration = arguments_value(arguments, DURATION);
    if (duration &&
        (units_parse(duration, UNIT_SECONDS, seconds, err) != WATTIF_OK || !(*seconds > 0))) {
        return error_set(err, WATTIF_EINPUT, "--duration takes a time such as 30s, not '%.40s'",
                         duration);
    }
    wattif_status status = noise_pattern_parse(arguments->words[0], pattern, err);
    return status == WATTIF_OK && noise_pattern_is_none(pattern)
               ? error_set(err, WATTIF_EINPUT, "'none' is no noise; try M2S2")
               : status;
}

static wattif_status make(const struct noise_pattern *pattern, double seconds, struct run *load,
                          wattif_error *err)
{
    pid_t parent = getppid();
    struct generator *generator = NULL;
    wattif_status status =
        generator_start(pattern, BESIDE_NOTHING, launcher_place().rank == 0, &generator, err);
    double deadline = host_steady_seconds() + seconds;
    for (double left; status == WATTIF_OK && (left = deadline - host_steady_seconds()) > 0 &&
                      !process_asked_to_end() && getppid() == parent;) {
        process_sleep(MIN(left, WATCH_INTERVAL_S));
        status = generator_check(generator, err);
    }
    generator_stop(generator, load);
    return status;
}

static wattif_status print_json(const struct noise_pattern *pattern, const struct run *load,
                                wattif_error *err)
{
    json_t *metrics = json_object();
    for (size_t i = 0; i < load->values.count; i++) {
        const struct value *value = &load->values.items[i];
        json_object_set_new(metrics, value->name,
                            isnan(value->number) ? json_null() : json_real(value->number));
    }
    return json_print(json_pack("{so so ss so}", "pattern", json_text(pattern->text), "host",
                                json_text(host_name().text), "cpus",
                                run_fact(load, host_name().text, FACT_NOISE_CPUS), "metrics",
                                metrics),
                      err);
}

static void print_text(const struct noise_pattern *pattern, const struct run *load)
{
    double seconds = run_number(load, WHOLE_RUN, NOISE_SECONDS);
    write_line(stdout, "%s for %s on CPU%s %s of %s, keeping %.2f busy", pattern->text,
               format_seconds(seconds).text,
               plural((size_t)run_number(load, WHOLE_RUN, NOISE_CPUS)),
               run_fact(load, host_name().text, FACT_NOISE_CPUS), host_name().text,
               run_number(load, WHOLE_RUN, NOISE_CPU_SECONDS) / seconds);
    for (size_t i = 0; i < NOISE_KINDS; i++) {
        const struct noise_kind *kind = noise_kinds[i];
        double rate = kind->metric ? run_number(load, WHOLE_RUN, kind->metric) : NAN;
        if (!isnan(rate)) {
            printf("  %-8s %s%s\n", kind->name,
                   (kind->counts_bytes ? format_bytes(rate) : format_count((uint64_t)rate)).text,
                   kind->counts_bytes ? "/s" : " hashes/s");
        }
    }
}

static int run(const struct arguments *arguments)
{
    struct noise_pattern pattern;
    double seconds = INFINITY;
    struct run load = {0};
    wattif_error err;
    wattif_status status = read_request(arguments, &pattern, &seconds, &err);
    if (status == WATTIF_OK) {
        progress_foretell("making noise", seconds);
        process_hold_signals();
        status = make(&pattern, seconds, &load, &err);
        process_release_signals();
    }
    if (status == WATTIF_OK && load.is_out_of_memory) {
        status = error_no_memory(&err);
    }
    if (status == WATTIF_OK) {
        say_warnings(&load.notes);
        if (arguments_value(arguments, JSON)) {
            status = print_json(&pattern, &load, &err);
        } else {
            print_text(&pattern, &load);
        }
    }
    run_clear(&load);
    return conclude(status, &err);
}

const struct command noise_make_command = {
    .name = "noise make",
    .summary = "Load the memory, caches, CPUs, network or disk in a pattern",
    .usage = "PATTERN [OPTION...]",
    .example = "wattif noise make 'memory:2s silence:2s' --duration 20s",
    .details = "A pattern repeats until it is stopped. It has these, with spaces between:\n\n"
               "  KIND[:TIME][:SIZE]   memory, cache, cpu, network, io or silence; 1s by default\n"
               "  M2N2S2               those kinds as M, L, C, N, I and S, each with its seconds\n"
               "  3*(cpu:5ms io:1s)    a repeat\n"
               "  random(cpu:30% io)   one member, drawn anew each time\n"
               "  cpus=free            idle time only (the default); or program, all, or 1,4-7\n"
               "  seed=1 folder=.      for random(...), and for io's nameless files",
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .run = run,
};
