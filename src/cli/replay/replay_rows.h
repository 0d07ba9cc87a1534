// SPDX-License-Identifier: BSD-3-Clause
// What wattif replay was asked for, and carrying that out row by row.
#ifndef WATTIF_CLI_REPLAY_REPLAY_ROWS_H
#define WATTIF_CLI_REPLAY_REPLAY_ROWS_H

#include "analyse/repetitions.h"
#include "cli/command.h"
#include "cli/progress.h"
#include "cli/replay/explanation.h"
#include "cli/replay/job_list.h"
#include "cli/replay/prediction.h"
#include "replay/placement.h"

struct named_rule {
    const char *name;
    struct placement_rule rule;
};

struct study {
    const struct arguments *arguments;
    size_t first_label_flag;
    runs results;
    struct what_ifs table;
    struct job_list jobs;
    ARRAY(struct named_rule) placements;
    const char *map_folder;
    const char *statistics_folder;
    struct replay_request request;
    struct replay_noise noise;
    struct replay_energy energy;
    const char *timeline_folder;
    bool explains;
    struct explanation explanation;
    json_t *lanes; // of the explained job
    struct notes notes;
    struct progress progress;
    size_t row;
};

// Each machine of the table is replayed under each placement.
size_t replay_rows_count(const struct study *study);

// Adds a run for each row to `results`. Nothing is printed until every replay has succeeded.
wattif_status replay_rows_predict(struct study *study, bool as_json, wattif_error *err);

#endif
