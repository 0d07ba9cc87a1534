// SPDX-License-Identifier: BSD-3-Clause
// What `run` and `bench` share: launching a command, telling its failures, and ending as it did.
#ifndef WATTIF_CLI_MEASURE_MEASURING_H
#define WATTIF_CLI_MEASURE_MEASURING_H

#include "analyse/repetitions.h"
#include "campaign/launch.h"

#define WRAPPER_JSON_FLAG \
    { \
        "json", NULL, "Print the result as JSON; the program's stdout goes to stderr" \
    }

// Sets the launch's events and domains from the values of --events and --count-in, or NULL.
wattif_status measuring_read_events(const char *names, const char *domains, struct launch *launch,
                                    wattif_error *err);

// Says why the command was not started, once for all ranks if it can.
struct process_end measuring_refuse(int exit_status, const char *text);

// Runs it while the signals are held, and says what went wrong. `is_ours` tells whether `run` is
// complete and this process is the one to keep and report it.
struct process_end measuring_launch(const struct launch *launch, struct run *run, bool *is_ours);

// Prints the runs, if there are any. JSON that cannot be written turns a good end into a failure.
void measuring_tell(runs *done, bool as_json, bool is_quiet, struct process_end *end);

// Releases the signals, and dies as the command did or gives its exit status.
int measuring_end(struct process_end end);

#endif
