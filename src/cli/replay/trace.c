// SPDX-License-Identifier: BSD-3-Clause
// wattif trace: what is in a trace.
#include <math.h>

#include "base/units.h"
#include "campaign/stored_runs.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "workload/trace.h"

enum { FLAG_JSON };

static const struct flag flags[] = {
    [FLAG_JSON] = JSON_FLAG,
};

static json_t *summary_as_json(const struct trace_summary *summary, const struct notes *notes)
{
    json_t *object = json_pack("{s:s, s:o}", "format", summary->format, "producer",
                               json_text(summary->producer.text));
    const struct {
        const char *key;
        uint64_t value;
    } counts[] = {
        {"ranks", summary->ranks},
        {"hosts", summary->hosts},
        {"locations", summary->locations},
        {"events", summary->events},
        {"sends", summary->sends},
        {"receives", summary->receives},
        {"bytes_sent", summary->bytes_sent},
        {"bytes_received", summary->bytes_received},
        {"collectives", summary->collectives},
        {"handle_collectives", summary->handle_collectives},
    };
    const struct {
        const char *key;
        double value;
    } times[] = {
        {"recorded_seconds", summary->recorded_seconds},
        {"span_seconds", summary->span_seconds},
        {"compute_seconds", summary->compute_seconds},
        {"min_compute_seconds", summary->knows_each_rank ? summary->min_compute_seconds : NAN},
        {"max_compute_seconds", summary->knows_each_rank ? summary->max_compute_seconds : NAN},
        {"mpi_seconds", summary->mpi_seconds},
        {"unmodelled_seconds", summary->unmodelled_seconds},
    };
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        json_object_set_new(object, counts[i].key, json_integer((json_int_t)counts[i].value));
    }
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        json_object_set_new(object, times[i].key, json_number_or_null(times[i].value));
    }
    const struct work_clock *clock = &summary->clock;
    bool has_rate = work_clock_is_counter(clock);
    json_object_set_new(object, "clock", json_text(work_clock_name(clock)));
    json_object_set_new(object, "clock_rate",
                        json_number_or_null(has_rate ? clock->per_second : NAN));
    json_object_set_new(object, "clock_rate_origin",
                        has_rate ? json_text(clock->origin.text) : json_null());
    const char *refusal = summary->refusal.text;
    json_object_set_new(object, "replayable", json_boolean(!*refusal));
    json_object_set_new(object, "refusal", *refusal ? json_text(refusal) : json_null());
    json_object_set_new(object, "warnings", json_notes(notes));
    return object;
}

static void print_summary(const struct trace_summary *summary)
{
    printf("Format       %s, by %s\n", summary->format, summary->producer.text);
    printf("Ranks        %s", format_count(summary->ranks).text);
    if (summary->hosts > 0) {
        printf(" on %s host%s", format_count(summary->hosts).text, plural(summary->hosts));
    }
    printf("\nEvents       %s on %s location%s, over %s\n", format_count(summary->events).text,
           format_count(summary->locations).text, plural(summary->locations),
           format_seconds(summary->span_seconds).text);
    if (summary->ranks > 0) {
        printf("Sends        %s (%s)\n", format_count(summary->sends).text,
               format_bytes((double)summary->bytes_sent).text);
        // BigSim records sizes only at the sender.
        struct label size =
            label_format(" (%s)", format_bytes((double)summary->bytes_received).text);
        printf("Receives     %s%s\n", format_count(summary->receives).text,
               summary->bytes_received > 0 ? size.text : "");
        printf("Collectives  %s, summed over the ranks\n", format_count(summary->collectives).text);
    }
    if (isfinite(summary->recorded_seconds)) {
        printf("Recorded     %s from MPI_Init to MPI_Finalize\n",
               format_seconds(summary->recorded_seconds).text);
    }
    double total_s = summary->compute_seconds + summary->mpi_seconds;
    if (summary->knows_each_rank) {
        printf("Computing    %s to %s in a rank, by %s\n",
               format_seconds(summary->min_compute_seconds).text,
               format_seconds(summary->max_compute_seconds).text,
               work_clock_describe(&summary->clock).text);
    }
    // Another clock's computing is no share of the wall clock's time.
    if (total_s > 0 && work_clock_is_wall(&summary->clock)) {
        printf("Ranks' time  %.1f%% computing, %.1f%% in modelled MPI calls, %.1f%% in others\n",
               100 * summary->compute_seconds / total_s,
               100 * (summary->mpi_seconds - summary->unmodelled_seconds) / total_s,
               100 * summary->unmodelled_seconds / total_s);
    }
    printf("Replayable   %s%s\n", *summary->refusal.text ? "no: " : "yes", summary->refusal.text);
}

static int run(const struct arguments *arguments)
{
    if (arguments->word_count != 1) {
        say("trace needs one trace, or a run that has one, as in: %s", trace_command.example);
        return EXIT_USAGE;
    }
    struct progress progress = progress_start();
    struct trace_options options = {.progress = progress_of_reading, .context = &progress};
    struct trace_summary summary;
    struct notes notes = {0};
    wattif_error err;
    struct path path;
    wattif_status status = stored_runs_find_trace(arguments->words[0], &path, &err);
    if (status == WATTIF_OK) {
        status = trace_summarise(path.text, &options, &summary, &notes, &err);
        status = stored_runs_advise(path.text, status, &err);
    }
    progress_end(&progress);
    if (status == WATTIF_OK) {
        say_warnings(&notes);
        if (arguments_value(arguments, FLAG_JSON)) {
            status = json_print(summary_as_json(&summary, &notes), &err);
        } else {
            print_summary(&summary);
        }
    }
    notes_clear(&notes);
    return conclude(status, &err);
}

const struct command trace_command = {
    .name = "trace",
    .summary = "Summarise a trace, and say whether it can be replayed",
    .usage = "PATH|RUN [OPTION...]",
    .example = "wattif trace melt",
    .details = "PATH is an OTF2 or BigSim trace: its anchor file or its folder. RUN is the id or "
               "the name of a run that was traced, or 'last'. An existing path wins over a name.",
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .run = run,
};
