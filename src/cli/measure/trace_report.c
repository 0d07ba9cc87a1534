// SPDX-License-Identifier: BSD-3-Clause
// Telling the user what a run has traced.
#include "cli/measure/trace_report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/shell.h"
#include "base/units.h"
#include "cli/command.h"
#include "cli/progress.h"

static struct progress writing;

void trace_report_progress(double fraction)
{
    if (!writing.is_wanted) {
        writing = progress_start();
    }
    progress_show(&writing, fraction, "writing the trace");
}

void trace_report_end_progress(void)
{
    progress_end(&writing);
}

// As a word that a shell reads back.
static struct path quoted(const char *path)
{
    char *text = shell_quoted(path);
    struct path word = path_join("", text ? text : path);
    free(text);
    return word;
}

static void report_unmodelled(const struct archive_summary *summary)
{
    static const char *const names[ROLE_COUNT] = {
        [ROLE_ONE_SIDED] = "one-sided", [ROLE_FILE] = "I/O", [ROLE_OTHER] = "other calls"};
    struct label kinds = {0};
    uint64_t total_ns = 0;
    for (size_t role = 0; role < ROLE_COUNT; role++) {
        if (summary->unmodelled_ns[role] > 0) {
            label_append(&kinds, "%s%s", total_ns ? ", " : "", names[role]);
            total_ns += summary->unmodelled_ns[role];
        }
    }
    if (total_ns > 0) {
        double percent = 100 * (double)total_ns / (double)summary->mpi_ns;
        say("%s%.1f%% of the time in MPI cannot be modelled (%s) and replays as a fixed delay",
            percent < 0.1 ? "under " : "", MAX(percent, 0.1), kinds.text);
    }
}

static void report_job(const struct traced_job *job)
{
    const struct archive_summary *summary = &job->summary;
    say("traced %s rank%s on %s host%s into %s: %s MPI calls, %s send%s of %s, %s collective%s",
        format_count(summary->ranks).text, plural(summary->ranks),
        format_count(summary->hosts).text, plural(summary->hosts), quoted(job->folder.text).text,
        format_count(summary->calls).text, format_count(summary->sends).text,
        plural(summary->sends), format_bytes((double)summary->bytes_sent).text,
        format_count(summary->collectives).text, plural(summary->collectives));
    if (!work_clock_is_wall(&summary->clock)) {
        say("its computing is timed by %s", work_clock_describe(&summary->clock).text);
    }
    if (summary->clock.has_untimed_threads) {
        say("warning: " WORK_CLOCK_THREADS_WARNING);
    }
    report_unmodelled(summary);
    if (*summary->unseen) {
        say("warning: the program has loaded %s, whose traffic bypasses MPI and is not in the "
            "trace",
            summary->unseen);
    }
    if (!summary->is_complete) {
        say("warning: the trace is incomplete: %s", summary->why_incomplete.text);
    }
}

void trace_report(const struct archives *archives, const char *folder)
{
    for (size_t i = 0; i < archives->jobs.count; i++) {
        report_job(&archives->jobs.items[i]);
    }
    for (size_t i = 0; i < archives->untraced.lines.count; i++) {
        say("%s: %s",
            archives->jobs.count ? "warning: not everything was traced" : "nothing was traced",
            archives->untraced.lines.items[i]);
    }
    if (archives->kept_earlier_trace) {
        say("the earlier trace in %s is kept", quoted(folder).text);
    }
    if (archives->jobs.count > 0) {
        const struct traced_job *first = &archives->jobs.items[0];
        say(first->summary.is_complete ? "next: wattif replay %s --machine fattree"
                                       : "next: wattif trace %s",
            quoted(first->folder.text).text);
    }
}
