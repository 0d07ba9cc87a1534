// SPDX-License-Identifier: BSD-3-Clause
// Launching a command and telling its failures.
#include "cli/measure/measuring.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/measure/summary.h"
#include "cli/measure/trace_report.h"
#include "record/launcher.h"
#include "record/orders.h"
#include "sense/events.h"

wattif_status measuring_read_events(const char *names, const char *domains, struct launch *launch,
                                    wattif_error *err)
{
    launch->events = names ? names : "";
    if (names && (!*names || strlen(names) >= ORDERS_EVENT_BYTES)) {
        return error_set(err, WATTIF_EINPUT,
                         "--events needs a list of under %d characters, such as cycles,page-faults",
                         ORDERS_EVENT_BYTES);
    }
    return domains_parse(domains, &launch->domains, err);
}

struct process_end measuring_refuse(int exit_status, const char *text)
{
    if (launcher_place().rank != 0) {
        // Rank 0 has probably failed in the same way. It speaks first, and the launcher ends us.
        process_sleep(3);
    }
    say("%s", text);
    return (struct process_end){.exit_status = exit_status};
}

static const char *why_not_found(const char *program)
{
    if (access(program, X_OK) != 0) {
        return "";
    }
    return strchr(program, '/') ? "; its interpreter is missing, or its #! line ends in CRLF"
                                : "; it is not on the PATH, so put ./ before it";
}

struct process_end measuring_launch(const struct launch *launch, struct run *run, bool *is_ours)
{
    struct launch_outcome outcome = {0};
    wattif_error err;
    wattif_status status = launch_execute(launch, run, &outcome, &err);
    trace_report_end_progress();
    struct process_end end = outcome.end;
    *is_ours = outcome.has_started && outcome.speaks;
    if (!outcome.has_started && status != WATTIF_OK) {
        end = measuring_refuse(EXIT_OWN_FAILURE, err.text);
    } else if (!outcome.has_started) {
        error_format(&err, "cannot run '%s': %s%s", launch->command[0], strerror(end.start_errno),
                     end.start_errno == ENOENT ? why_not_found(launch->command[0]) : "");
        end = measuring_refuse(end.start_errno == ENOENT ? EXIT_NOT_FOUND : EXIT_NOT_EXECUTABLE,
                               err.text);
    } else if (*is_ours && status != WATTIF_OK) {
        say("%s", err.text);
        end.exit_status = end.exit_status ? end.exit_status : EXIT_OWN_FAILURE;
    } else if (*is_ours && launch->trace_folder) {
        trace_report(&outcome.archives, launch->trace_folder);
    }
    if (*is_ours && *outcome.store.text) {
        setenv("WATTIF_STORE", outcome.store.text, 1);
    }
    archives_clear(&outcome.archives);
    return end;
}

static bool print_json(runs *done)
{
    wattif_error err;
    wattif_status status = summary_print_json(done, &err);
    if (status == WATTIF_OK && (fflush(stdout) != 0 || ferror(stdout))) {
        status = error_set(&err, WATTIF_ESYSTEM, "cannot write the results: %s", strerror(errno));
        clearerr(stdout);
    }
    return conclude(status, &err) == EXIT_DONE;
}

void measuring_tell(runs *done, bool as_json, bool is_quiet, struct process_end *end)
{
    if (done->count > 0 && as_json && !print_json(done) && end->exit_status == 0) {
        end->exit_status = EXIT_OWN_FAILURE;
    } else if (done->count > 0 && !as_json && !is_quiet) {
        summary_print(done, SUMMARY_BRIEF, stderr);
    }
}

int measuring_end(struct process_end end)
{
    process_release_signals();
    if (end.signal) {
        process_die_of(end.signal);
    }
    return end.exit_status;
}
