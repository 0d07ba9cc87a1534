// SPDX-License-Identifier: BSD-3-Clause
// Prints a replay's result in TraceR's words, which users' scripts look for.
#include "cli/tracer/lines.h"

#include <inttypes.h>
#include <stdio.h>

enum { MOST_WIDTH = 99 };

// `text` follows a percent sign. Returns its length if it converts a floating-point number, or 0.
static size_t print_conversion(const char *text, double value)
{
    char *end = NULL;
    long width = strtol(text, &end, 10);
    long precision = *end == '.' ? strtol(end + 1, &end, 10) : -1;
    end += *end == 'l';
    if (!*end || !strchr("efg", *end) || width < -MOST_WIDTH || width > MOST_WIDTH ||
        precision < -1 || precision > MOST_WIDTH) {
        return 0;
    }
    printf(*end == 'e'   ? "%*.*e"
           : *end == 'f' ? "%*.*f"
                         : "%*.*g",
           (int)width, (int)precision, value);
    return (size_t)(end + 1 - text);
}

// The text is a printf format for the time. It comes from a trace, so printf never sees it.
static void print_annotation(const struct marker *marker, const char *name)
{
    size_t length = strcspn(name, "\n");
    printf("[%u %u : %.*s] ", marker->job, marker->rank, (int)length, name);
    for (const char *text = name + length + 1; *text; text++) {
        size_t used = *text == '%' ? print_conversion(text + 1, ps_to_seconds(marker->time)) : 0;
        if (used == 0) {
            putchar(*text);
        }
        text += text_starts_with(text, "%%") ? 1 : used;
    }
    if (!text_ends_with(name + length + 1, "\n")) {
        putchar('\n');
    }
}

static void print_marker(const struct marker *marker, const struct workload *job)
{
    double seconds = ps_to_seconds(marker->time);
    if (marker->kind == MARKER_PRINT) {
        print_annotation(marker, job->ops->name(job, marker->call));
    } else if (marker->kind != MARKER_TIMER) {
        printf("[ %u %u : %s %s %f ]\n", marker->job, marker->rank,
               marker->kind == MARKER_BEGIN ? "Begin" : "End", job->ops->name(job, marker->call),
               seconds);
    } else if (marker->operation < job->first_rank_operations) {
        printf("[ %u %u : time at task %" PRIu64 "/%" PRIu64 " %f ]\n", marker->job, marker->rank,
               marker->operation, job->first_rank_operations, seconds);
    }
}

void tracer_lines_print(const struct tracer_config *config, const struct replay_request *request,
                        const struct replay_result *result, double wall_seconds)
{
    size_t jobs = request->job_count;
    for (size_t j = 0; j < jobs; j++) {
        const struct configured_job *job = &config->jobs.items[j];
        printf("Job %zu - ranks %u, trace folder %s, rank file %s, iters %u\n", j, job->ranks,
               job->trace, job->map ? job->map : "NA", config->edits[j].iterations);
    }
    for (size_t i = 0; i < result->marker_count; i++) {
        print_marker(&result->markers[i], request->jobs[result->markers[i].job]);
    }
    for (size_t j = 0; j < jobs; j++) {
        printf("Job[%zu]PE[0]: FINALIZE in %f seconds.\n", j,
               ps_to_seconds(result->jobs[j].predicted_ps));
    }
    printf("\t: Running Time = %.4f seconds\n", wall_seconds);
    printf("\tNet Events Processed %41" PRIu64 "\n", result->events);
    for (size_t j = 0; j < jobs; j++) {
        double seconds = ps_to_seconds(result->jobs[j].predicted_ps);
        printf("Job %zu Time %f s\nJob %zu predicted %.12f s\n", j, seconds, j, seconds);
    }
}
