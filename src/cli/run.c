// SPDX-License-Identifier: BSD-3-Clause
// wattif run: runs a program, and traces it if asked.
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/units.h"
#include "campaign/traced_run.h"
#include "cli/commands.h"

enum { EXIT_OWN_FAILURE = 125, EXIT_NOT_EXECUTABLE = 126, EXIT_NOT_FOUND = 127 };
enum { TRACE, NO_PROBE };

static const struct flag flags[] = {
    [TRACE] = {"trace", "DIR", "Record the program's MPI calls as an OTF2 archive in DIR"},
    [NO_PROBE] = {"no-probe", NULL, "Load nothing into the program"},
};

static int cannot_start(const char *program, int cause)
{
    say("cannot run '%s': %s", program, strerror(cause));
    return cause == ENOENT ? EXIT_NOT_FOUND : EXIT_NOT_EXECUTABLE;
}

static bool progress_is_shown;

static void show_progress(double fraction)
{
    static double due_seconds;
    double now_seconds = process_clock_seconds();
    if (due_seconds == 0) {
        due_seconds = now_seconds + 2;
    } else if (now_seconds >= due_seconds) {
        fprintf(stderr, "\rwattif: writing the trace, %.0f%%", 100 * fraction);
        progress_is_shown = true;
        due_seconds = now_seconds + 0.2;
    }
}

// As a word that a shell reads back.
static struct path quoted(const char *path)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./,=@%";
    if (path[strspn(path, plain)] == '\0') {
        return path_join("", path);
    }
    struct path word = {"'"};
    char *end = word.text + 1;
    for (; *path && end + sizeof "'\\'''" < word.text + sizeof word.text; path++) {
        end = stpcpy(end, *path == '\'' ? "'\\''" : (char[]){*path, '\0'});
    }
    *end = '\'';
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

static void report(const struct run_outcome *outcome, const char *folder)
{
    for (size_t i = 0; i < outcome->jobs.count; i++) {
        report_job(&outcome->jobs.items[i]);
    }
    for (size_t i = 0; i < outcome->untraced.lines.count; i++) {
        say("%s: %s",
            outcome->jobs.count ? "warning: not everything was traced" : "nothing was traced",
            outcome->untraced.lines.items[i]);
    }
    if (outcome->kept_earlier_trace) {
        say("the earlier trace in %s is kept", quoted(folder).text);
    }
    if (outcome->jobs.count > 0) {
        const struct traced_job *first = &outcome->jobs.items[0];
        say(first->summary.is_complete ? "next: wattif replay %s --machine fattree"
                                       : "next: wattif trace %s",
            quoted(first->folder.text).text);
    }
}

static int trace(const char *folder, char *const *command)
{
    struct traced_run run = {command, folder, isatty(STDERR_FILENO) ? show_progress : NULL};
    struct run_outcome outcome = {0};
    wattif_error err;
    wattif_status status = traced_run_execute(&run, &outcome, &err);
    if (progress_is_shown) {
        fputs("\r\033[K", stderr);
    }
    if (!outcome.speaks && !outcome.has_started) {
        // Rank 0 has probably failed in the same way. It speaks first, and the launcher ends us.
        process_sleep(3);
    }
    struct process_end end = outcome.end;
    if (status != WATTIF_OK) {
        say("%s", err.text);
        end.exit_status = end.exit_status ? end.exit_status : EXIT_OWN_FAILURE;
    } else if (!outcome.has_started) {
        end.exit_status = cannot_start(command[0], end.start_errno);
    } else {
        report(&outcome, folder);
    }
    run_outcome_clear(&outcome);
    if (end.signal) {
        process_die_of(end.signal);
    }
    return end.exit_status;
}

static int run(const struct arguments *arguments)
{
    const char *folder = arguments_value(arguments, TRACE);
    if (arguments->word_count == 0) {
        say("run needs a command, as in: %s", run_command.example);
        return EXIT_OWN_FAILURE;
    }
    if (folder && arguments_value(arguments, NO_PROBE)) {
        say("--trace needs the probe that --no-probe leaves out; drop one of them");
        return EXIT_OWN_FAILURE;
    }
    if (folder) {
        return trace(folder, arguments->words);
    }
    execvp(arguments->words[0], arguments->words);
    return cannot_start(arguments->words[0], errno);
}

static void more_help(void)
{
    puts("  mpirun -np 2 wattif run --trace melt -- lmp -in in.melt\n\n"
         "DIR must be new, empty, or hold a trace of wattif's, which a complete one replaces.\n"
         "Ranks write to a hidden folder in DIR, or in WATTIF_SPOOL; all hosts must see it.\n"
         "The exit status is the program's, or 125 if wattif failed, 126 if the program cannot\n"
         "be executed and 127 if it was not found.");
}

const struct command run_command = {
    .name = "run",
    .summary = "Run a program and trace its MPI calls",
    .usage = "[OPTION...] -- COMMAND...",
    .example = "wattif run --trace melt -- mpirun -np 2 lmp -in in.melt",
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .wraps_program = true,
    .run = run,
    .more_help = more_help,
};
