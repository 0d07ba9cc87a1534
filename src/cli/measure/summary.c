// SPDX-License-Identifier: BSD-3-Clause
// Telling what a run cost, as a whole.
#include "cli/measure/summary.h"
#include "campaign/tune/result.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/statistics.h"
#include "base/units.h"
#include "cli/figures.h"
#include "cli/output.h"
#include "store/run_json.h"

struct summary {
    const struct run *run;
    FILE *out;
    struct notes told; // the metrics that need no line of their own
};

static void print_line(const struct summary *summary, const char *heading, const char *text)
{
    write_line(summary->out, "  %-10s %s", heading, text);
}

static const struct value *take(struct summary *summary, const char *name)
{
    notes_add(&summary->told, "%s", name);
    return run_find(summary->run, WHOLE_RUN, name);
}

static struct label with_source(const struct value *value)
{
    struct label text = format_metric(value->name, value->number);
    if (value->source == SOURCE_ESTIMATED || value->source == SOURCE_PREDICTED) {
        label_append(&text, " (%s)", source_names[value->source]);
    }
    return text;
}

// Adds the metric between the two texts, if the run has it.
static void tell(struct summary *summary, struct label *line, const char *before, const char *name,
                 const char *after)
{
    const struct value *value = take(summary, name);
    if (value && value->source != SOURCE_UNAVAILABLE) {
        label_append(line, "%s%s%s", *line->text ? before : "", with_source(value).text, after);
    }
}

static void print_heading(const runs *list, enum summary_length length, FILE *out)
{
    const struct run *run = &list->items[list->count - 1];
    struct label end = {0};
    if (run->status == RUN_KILLED) {
        end = label_format(": killed by signal %d (%s)", run->exit_status - 128,
                           strsignal(run->exit_status - 128));
    } else if (run->status != RUN_OK) {
        end = label_format(": %s, with exit status %d", run_status_names[run->status],
                           run->exit_status);
    }
    fprintf(out, "%s%s %s, %s%s\n", length == SUMMARY_BRIEF ? "wattif: " : "", run->kind, run->id,
            printable(run->name, 60).text, end.text);
}

static void print_pairs(const struct summary *summary, const char *heading, const pairs *list)
{
    for (size_t i = 0; i < list->count; i++) {
        char *text = text_format("%s=%s", list->items[i].key, list->items[i].text);
        print_line(summary, i ? "" : heading, text ? text : "");
        free(text);
    }
}

static void print_labels(const struct summary *summary)
{
    const struct run *run = summary->run;
    char *command = run_command_line(run);
    print_line(summary, "Command", command ? command : "");
    free(command);
    print_line(summary, "Started",
               label_format("%s on %s", format_date(run->started_seconds).text, run->host).text);
    print_pairs(summary, "Parameters", &run->parameters);
    print_pairs(summary, "Tags", &run->tags);
    if (*run->trace) {
        print_line(summary, "Trace", run->trace);
    }
}

static struct label describe_repetitions(const runs *list)
{
    double *seconds = calloc(list->count, sizeof *seconds);
    size_t count = seconds ? repetitions_numbers(list, WHOLE_RUN, "wall_seconds", seconds) : 0;
    struct label text =
        label_format("medians of %zu run%s, which took from %s to %s", count, plural(count),
                     format_seconds(quantile_of(seconds, count, 0)).text,
                     format_seconds(quantile_of(seconds, count, 1)).text);
    free(seconds);
    return text;
}

static void print_time(struct summary *summary)
{
    struct label line = {0};
    take(summary, "predicted_seconds");
    tell(summary, &line, "", "wall_seconds", " elapsed");
    tell(summary, &line, ", ", "cpu_seconds", " of CPU");
    tell(summary, &line, ": ", "user_seconds", " user");
    tell(summary, &line, " and ", "system_seconds", " system");
    if (*line.text) {
        print_line(summary, "Time", line.text);
    }
    line = (struct label){0};
    tell(summary, &line, "", "max_rss_bytes", " in the largest process");
    if (*line.text) {
        print_line(summary, "Memory", line.text);
    }
}

static void print_energy(struct summary *summary)
{
    const struct value *energy = take(summary, "energy_joules");
    const struct value *hosts = take(summary, "hosts");
    if (!energy) {
        return;
    }
    bool is_there = energy->source != SOURCE_UNAVAILABLE;
    struct label line = is_there ? with_source(energy) : (struct label){0};
    tell(summary, &line, ", at a mean of ", "mean_power_watts", "");
    const char *covers = run_fact(summary->run, "", FACT_COVERS);
    const char *shared = run_fact(summary->run, "", FACT_SHARED);
    struct label where = hosts && hosts->number > 1 ? label_format(" on %.0f hosts", hosts->number)
                                                    : (struct label){0};
    char *lines[] = {
        is_there ? text_format("%s", line.text) : text_format("unavailable: %s", energy->note),
        is_there ? text_format("covers %s%s", covers ? covers : "nothing known", where.text) : NULL,
        is_there && energy->source != SOURCE_PREDICTED
            ? text_format("%s%s", shared ? "shared: " : "no sign of other jobs on these meters",
                          shared ? shared : "")
            : NULL,
        is_there && *energy->note ? text_format("%s", energy->note) : NULL,
    };
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        if (lines[i]) {
            print_line(summary, i ? "" : "Energy", lines[i]);
        }
        free(lines[i]);
    }
}

static void print_policy(struct summary *summary)
{
    const char *choice = run_fact(summary->run, "", FACT_CHOICE);
    if (choice) {
        print_line(summary, "Choice", choice);
    }

    const struct value *decisions = take(summary, "policy_decisions");
    if (!decisions) {
        return;
    }
    static const char *const states[][2] = {
        {"policy_busy_seconds", " busy"},         {"policy_cpu_spinning_seconds", " CPU spinning"},
        {"policy_cpu_idle_seconds", " CPU idle"}, {"policy_gpu_idle_seconds", " GPU idle"},
        {"policy_idle_seconds", " idle"},
    };
    struct label line =
        label_format("%s decision%s", format_count((uint64_t)decisions->number).text,
                     plural((size_t)decisions->number));
    for (size_t i = 0; i < COUNT_OF(states); i++) {
        const struct value *seconds = take(summary, states[i][0]);
        if (seconds && seconds->number > 0) {
            tell(summary, &line, ", ", states[i][0], states[i][1]);
        }
    }
    print_line(summary, "Policy", line.text);
}

static void print_mpi(struct summary *summary)
{
    const struct value *ranks = take(summary, "ranks");
    const struct value *seconds = take(summary, "mpi_seconds");
    if (!ranks || !seconds) {
        return;
    }
    double hosts = run_number(summary->run, WHOLE_RUN, "hosts");
    struct label line =
        label_format("%s rank%s on %.0f host%s", format_count((uint64_t)ranks->number).text,
                     plural((size_t)ranks->number), hosts, hosts == 1 ? "" : "s");
    tell(summary, &line, ", ", "mpi_calls", " calls");
    tell(summary, &line, ", ", "mpi_bytes_sent", " sent");
    print_line(summary, "MPI", line.text);
    if (seconds->source == SOURCE_UNAVAILABLE) {
        print_line(summary, "", label_format("their time is unavailable: %s", seconds->note).text);
        return;
    }
    line = label_format("%s in MPI after its start, over all ranks", with_source(seconds).text);
    tell(summary, &line, ", ", "mpi_share", " of their time");
    tell(summary, &line, "; the busiest computes ", "mpi_imbalance_share", " above the mean");
    print_line(summary, "", line.text);
}

static bool is_untold(const struct summary *summary, const struct value *value)
{
    for (size_t i = 0; scope_is_whole_run(value->scope) && i < summary->told.lines.count; i++) {
        if (strcmp(summary->told.lines.items[i], value->name) == 0) {
            return false;
        }
    }
    return scope_is_whole_run(value->scope);
}

static void print_other_metrics(struct summary *summary)
{
    const struct run *run = summary->run;
    struct table table = {.indent = 2};
    table_columns(&table, "lrl", NULL);
    for (size_t i = 0; i < run->values.count; i++) {
        const struct value *value = &run->values.items[i];
        if (!is_untold(summary, value) || value->source == SOURCE_UNAVAILABLE ||
            text_ends_with(value->name, OUTSIDE_MPI)) {
            continue;
        }
        struct label remark = {0};
        tell(summary, &remark, "", label_format("%s" OUTSIDE_MPI, value->name).text,
             " outside MPI");
        if (value->source != SOURCE_MEASURED) {
            label_append(&remark, "%s%s%s%s", *remark.text ? "; " : "", source_names[value->source],
                         *value->note ? ": " : "", value->note);
        }
        table_cell(&table, "%s", value->name);
        table_cell(&table, "%s", format_metric(value->name, value->number).text);
        table_cell(&table, "%s", remark.text);
    }
    if (table.cells.count > strlen(table.alignment)) {
        fputc('\n', summary->out);
    }
    table_write(&table, summary->out);
}

// Those with the same reason share a line.
static void print_unavailable(struct summary *summary, enum summary_length length)
{
    const struct run *run = summary->run;
    for (size_t i = 0; i < run->values.count; i++) {
        const struct value *first = &run->values.items[i];
        if (first->source != SOURCE_UNAVAILABLE || !is_untold(summary, first) ||
            (length == SUMMARY_BRIEF && text_ends_with(first->name, OUTSIDE_MPI))) {
            continue;
        }
        for (size_t j = i; j < run->values.count; j++) {
            const struct value *value = &run->values.items[j];
            if (value->source == SOURCE_UNAVAILABLE && value->note == first->note &&
                is_untold(summary, value)) {
                fprintf(summary->out, "%s%s", j == i ? "  " : ", ",
                        printable(take(summary, value->name)->name, 60).text);
            }
        }
        fputc('\n', summary->out);
        write_line(summary->out, "    unavailable: %s", first->note);
    }
}

void summary_print_energy(const struct run *run, FILE *out)
{
    struct summary summary = {run, out, {{0}}};
    print_energy(&summary);
    notes_clear(&summary.told);
}

void summary_print(runs *list, enum summary_length length, FILE *out)
{
    struct label repetitions = list->count > 1 ? describe_repetitions(list) : (struct label){0};
    repetitions_merge(list);
    const struct run *run = &list->items[list->count - 1];
    // In one piece, so that a launcher's messages do not fall into it.
    char *text = NULL;
    size_t bytes = 0;
    FILE *buffer = open_memstream(&text, &bytes);
    struct summary summary = {run, buffer ? buffer : out, {{0}}};
    print_heading(list, length, summary.out);
    if (length != SUMMARY_BRIEF) {
        print_labels(&summary);
    }
    if (*repetitions.text) {
        print_line(&summary, "Repeated", repetitions.text);
    }
    print_time(&summary);
    print_energy(&summary);
    print_policy(&summary);
    print_mpi(&summary);
    print_other_metrics(&summary);
    print_unavailable(&summary, length);
    summary_print_tables(run, length, summary.out);
    for (size_t i = 0; i < run->notes.lines.count; i++) {
        write_line(summary.out, "%swarning: %s", length == SUMMARY_BRIEF ? "wattif: " : "  ",
                   run->notes.lines.items[i]);
    }
    if (buffer && fclose(buffer) == 0) {
        fwrite(text, 1, bytes, out);
    }
    free(text);
    notes_clear(&summary.told);
}

wattif_status summary_print_json(runs *list, wattif_error *err)
{
    json_t *ids = json_array();
    for (size_t i = 0; i < list->count; i++) {
        json_array_append_new(ids, json_string(list->items[i].id));
    }
    repetitions_merge(list);
    json_t *object = run_to_json(&list->items[list->count - 1]);
    json_object_set_new(object, "repetitions", ids);
    return json_print(object, err);
}
