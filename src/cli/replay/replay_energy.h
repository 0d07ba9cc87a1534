// SPDX-License-Identifier: BSD-3-Clause
// The energy and the clocks of each replay of wattif replay.
#ifndef WATTIF_CLI_REPLAY_REPLAY_ENERGY_H
#define WATTIF_CLI_REPLAY_REPLAY_ENERGY_H

#include "cli/replay/replay_power.h"
#include "replay/clock_plan.h"

// Set the flags' values and zero the rest.
struct replay_energy {
    bool plans_clocks;
    const char *clocks_path;  // to read
    const char *plan_path;    // to write
    const char *machine_path; // to write

    struct replay_power power;
    bool is_fitted[WHAT_IF_MOST]; // for each machine
    bool is_in_table;             // some machine has a power model
    size_t rank_count;
    double *given_hertz; // NAN for a rank that the file leaves out

    // Of the latest replay.
    const struct replay_power *fitted; // or NULL
    struct clock_plan plan;            // only its clocks, if those were given
    struct joules all;
    struct joules *jobs;
};

// Fits the model that `word`, the value of --power or NULL, asks for, and gives it to the machines.
wattif_status replay_energy_fit(struct replay_energy *energy, const char *word,
                                char *const *workloads, struct what_ifs *table, struct notes *notes,
                                wattif_error *err);

// Once the jobs are loaded: checks the flags against each other, and reads the clocks.
wattif_status replay_energy_open(struct replay_energy *energy, const struct replay_request *request,
                                 const struct what_ifs *table, size_t rows, wattif_error *err);

// Refuses to write over the store, a workload or the machine.
wattif_status replay_energy_check_paths(const struct replay_energy *energy, char *const *workloads,
                                        const struct what_ifs *table, wattif_error *err);

// These come before and after each replay. `machine` counts in the table.
wattif_status replay_energy_prepare(struct replay_energy *energy, size_t machine,
                                    struct replay_request *request, struct notes *notes,
                                    wattif_error *err);
wattif_status replay_energy_finish(struct replay_energy *energy,
                                   const struct replay_request *request,
                                   const struct replay_result *result, wattif_error *err);

// Writes the files that were asked for, of the only replay.
wattif_status replay_energy_write(const struct replay_energy *energy, const struct what_if *what_if,
                                  wattif_error *err);
void replay_energy_clear(struct replay_energy *energy);

#endif
