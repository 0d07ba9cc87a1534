// SPDX-License-Identifier: BSD-3-Clause
// Running one command and measuring it, from outside its launcher or as one of its ranks.
#ifndef WATTIF_CAMPAIGN_LAUNCH_H
#define WATTIF_CAMPAIGN_LAUNCH_H

#include "campaign/archives.h"
#include "noise/pattern.h"
#include "record/orders.h"
#include "record/run.h"

enum { EXIT_OWN_FAILURE = 125, EXIT_NOT_EXECUTABLE = 126, EXIT_NOT_FOUND = 127 };

// Acts on the program beside us. No function may be NULL.
struct launch_escort {
    struct process_hooks hooks;
    void (*ended)(void *context, struct run *piece);
};

struct launch {
    char *const *command;
    const char *events; // "" for the default set
    bool names_events;
    unsigned domains;
    double interval_seconds;
    bool without_probe;
    bool without_counters;    // the first to be opened can take the kernel many milliseconds
    bool is_for_one_host;     // a launcher's ranks elsewhere are of no concern
    bool keeps_stdout_clear;  // the program's goes to stderr
    const char *trace_folder; // or NULL
    struct work_clock trace_clock;
    const char *store;                 // the spool lies beside it, where no better place is known
    const struct noise_pattern *noise; // or NULL
    struct energy_orders energy;
    const struct launch_escort *escort;     // or NULL
    void (*show_progress)(double fraction); // of writing the trace; may be NULL
};

struct launch_outcome {
    bool speaks; // inside a launcher, only one rank collects and reports
    bool has_started;
    struct process_end end;
    struct archives archives;
    struct path store; // rank 0's, since other hosts may not know it; else ""
};

// The caller holds the signals (base/process.h), and has begun and labelled `run`. If the program
// has started and this process speaks, `run` is complete, even after a failure, which is wattif's
// own. The caller clears the archives of the zeroed `outcome`.
wattif_status launch_execute(const struct launch *launch, struct run *run,
                             struct launch_outcome *outcome, wattif_error *err);

#endif
