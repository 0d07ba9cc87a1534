// SPDX-License-Identifier: BSD-3-Clause
// Printing what a replay predicts.
#ifndef WATTIF_CLI_REPLAY_PREDICTION_H
#define WATTIF_CLI_REPLAY_PREDICTION_H

#include "cli/output.h"
#include "cli/replay/replay_energy.h"
#include "cli/replay/replay_noise.h"
#include "record/run.h"
#include "replay/noise_effect.h"
#include "replay/replay.h"
#include "replay/what_if.h"

struct prediction {
    const struct what_ifs *table;
    const struct what_if *what_if;
    const struct replay_request *request;
    const struct replay_result *result;
    const ps_t *alone_ps;               // for each job, if there are several
    const char *placement;              // as it was given, or NULL
    const struct replay_noise *noise;   // or NULL
    const struct noise_effect *effects; // for each job, if there is noise
    const struct replay_energy *energy;
};

// The machine, the jobs and the busiest links.
void prediction_print(const struct prediction *prediction);

// Adds a row for each job to a what-if table, and its headings if it is empty.
// `first_ps` has the jobs' times on the first machine, and is filled in by the first call.
void prediction_add_rows(const struct prediction *prediction, ps_t *first_ps, struct table *table);

json_t *prediction_as_json(const struct prediction *prediction);

// Enters a predicted value in a run, unless it is unknown.
void prediction_put(struct run *run, struct scope scope, const char *name, double number);

// Fills a zeroed run. Of several jobs, the whole run has the values of the slowest.
void prediction_as_run(const struct prediction *prediction, struct run *run);

json_t *prediction_links_as_json(const struct replay_result *result, const uint32_t *ports,
                                 size_t count);
// Adds `traffic` and `links`, which docs/replay.md describes.
void prediction_attach_network(const struct prediction *prediction, struct run *run);

// The part of that for a job that is a trace.
void prediction_add_recorded(const struct prediction *prediction, size_t j, struct run *run);

// The parts of the above for a prediction with noise; `j` is a job that is not in the background.
enum { PREDICTION_NOISE_COLUMNS = 2 };
void prediction_print_noise(const struct prediction *prediction);
void prediction_add_noise_columns(struct table *table);
void prediction_add_noise_cells(const struct prediction *prediction, size_t j, struct table *table);
void prediction_add_noise_json(const struct prediction *prediction, json_t *object);
void prediction_add_noise_values(const struct prediction *prediction, size_t j, struct scope scope,
                                 struct run *run);

// The same for energy.
struct label prediction_joules_text(double joules);
void prediction_print_power(const struct prediction *prediction);
void prediction_print_energy(const struct prediction *prediction);
void prediction_print_energy_source(const struct prediction *prediction); // below a table
void prediction_add_energy_columns(const struct prediction *prediction, struct table *table);
void prediction_add_energy_cells(const struct prediction *prediction, size_t j,
                                 struct table *table);
void prediction_add_energy_json(const struct prediction *prediction, json_t *object);
void prediction_add_energy_values(const struct prediction *prediction, struct run *run);
void prediction_add_joules(struct joules joules, struct scope scope, struct run *run);

// And for ranks that have clocks of their own.
double prediction_saving(const struct prediction *prediction); // by a plan, as a share
void prediction_print_clocks(const struct prediction *prediction);
json_t *prediction_clocks_as_json(const struct prediction *prediction);

#endif
