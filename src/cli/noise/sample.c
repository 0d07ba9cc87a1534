// SPDX-License-Identifier: BSD-3-Clause
// wattif noise sample: records this host's interruptions as a run.
#include <signal.h>

#include "base/settings.h"
#include "cli/commands.h"
#include "cli/labels.h"
#include "cli/measure/summary.h"
#include "cli/progress.h"
#include "noise/sampler.h"

enum { DURATION, CPUS, JSON, LABELS };

static const struct flag flags[] = {
    [DURATION] = {"duration", "TIME", "Stop after this long (default 5s), or at Ctrl-C"},
    [CPUS] = {"cpus", "LIST", "Where to record: such as 1,4-7, or all (default wattif's own CPUs)"},
    [JSON] = JSON_FLAG,
    LABEL_FLAGS(LABELS),
};

static atomic_bool is_asked_to_stop;

static void ask_to_stop(int signal_number)
{
    (void)signal_number;
    is_asked_to_stop = true;
}

static wattif_status read_request(const struct arguments *arguments, double *seconds,
                                  struct noise_placement *placement, wattif_error *err)
{
    static const struct setting duration = {"--duration",    SETTING_QUANTITY, UNIT_SECONDS,
                                            .initial = "5s", .least = 1e-3,    .most = 3600};
    const char *given = arguments_value(arguments, DURATION);
    wattif_status status = setting_parse(&duration, seconds, given ? given : duration.initial, err);
    const char *cpus = arguments_value(arguments, CPUS);
    if (status == WATTIF_OK && cpus && noise_placement_check(cpus, err) != WATTIF_OK) {
        return error_set(err, WATTIF_EINPUT,
                         "--cpus takes all or a list such as 1,4-7, not '%.40s'", cpus);
    }
    return status == WATTIF_OK
               ? noise_placement_choose(cpus ? cpus : "program", BESIDE_NOTHING, placement, err)
               : status;
}

static wattif_status begin_run(const struct arguments *arguments, struct run *run,
                               wattif_error *err)
{
    run_begin(run, SAMPLE_KIND);
    run->name = run_text(run, "noise-sample");
    run_add_word(run, "wattif");
    run_add_word(run, "noise");
    for (char *const *word = arguments->all; *word; word++) {
        run_add_word(run, *word);
    }
    return labels_apply(arguments, LABELS, run, err);
}

static struct label time_of(const struct run *run, const char *name)
{
    return format_seconds(run_number(run, WHOLE_RUN, name));
}

static void print_text(const struct run *run)
{
    write_line(stdout, "sample %s: CPU%s %s of %s for %s", run->id, plural(run->series.count),
               run_fact(run, "", FACT_SAMPLED_CPUS), run->host, time_of(run, "wall_seconds").text);
    size_t count = (size_t)run_number(run, WHOLE_RUN, SAMPLE_COUNT);
    printf("  Lost        %.3g%% of the time, in %s interruption%s\n",
           100 * run_number(run, WHOLE_RUN, SAMPLE_SHARE), format_count(count).text, plural(count));
    printf("  Rate        %.1f a second on a CPU\n", run_number(run, WHOLE_RUN, SAMPLE_RATE));
    if (count > 0) {
        printf("  Length      median %s, 99th percentile %s, longest %s\n",
               time_of(run, SAMPLE_MEDIAN).text, time_of(run, SAMPLE_P99).text,
               time_of(run, SAMPLE_LONGEST).text);
    }
    printf("  Resolution  %s; shorter ones are not seen\n", time_of(run, SAMPLE_RESOLUTION).text);
}

static int run(const struct arguments *arguments)
{
    struct noise_placement placement = {0};
    struct sample_request request = {&placement, 0, SAMPLE_MOST_INTERRUPTIONS, &is_asked_to_stop};
    struct run sample = {0};
    wattif_error err;
    wattif_status status = read_request(arguments, &request.seconds, &placement, &err);
    if (status == WATTIF_OK) {
        status = begin_run(arguments, &sample, &err);
    }
    if (status == WATTIF_OK) {
        progress_foretell("recording interruptions", request.seconds);
        struct sigaction once = {.sa_handler = ask_to_stop, .sa_flags = (int)SA_RESETHAND};
        sigaction(SIGINT, &once, NULL);
        sigaction(SIGTERM, &once, NULL);
        status = sampler_record(&request, &sample, &err);
    }
    bool is_lost = status == WATTIF_OK && !keep_run(&sample);
    if (status == WATTIF_OK) {
        say_warnings(&sample.notes);
        if (arguments_value(arguments, JSON)) {
            status = summary_print_json(&(runs){&sample, 1, 1}, &err);
        } else {
            print_text(&sample);
        }
    }
    run_clear(&sample);
    noise_placement_clear(&placement);
    return is_lost ? EXIT_FAILED : conclude(status, &err);
}

const struct command noise_sample_command = {
    .name = "noise sample",
    .summary = "Record this machine's interruptions, for 'wattif replay --noise'",
    .usage = "[OPTION...]",
    .example = "wattif noise sample --duration 10s --name compute-node",
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .takes_no_words = true,
    .run = run,
};
