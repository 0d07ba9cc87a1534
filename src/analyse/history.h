// SPDX-License-Identifier: BSD-3-Clause
// One metric of one program over time, in groups.
#ifndef WATTIF_ANALYSE_HISTORY_H
#define WATTIF_ANALYSE_HISTORY_H

#include "analyse/changes.h"
#include "record/run.h"

// How many of the newest runs are looked at, unless the user says.
enum { HISTORY_USUAL_RUNS = 3000 };

struct past_run {
    char id[RUN_ID_LENGTH + 1];
    double started_seconds;
    enum source source;
};

// Energies of different meters, and predictions beside measurements, are series of their own.
struct past_series {
    char *group;
    char *covers;
    bool is_predicted;
    ARRAY(struct past_run) runs; // oldest first
    ARRAY(double) numbers;       // of those runs
    changes changes;
};

// Zeroed, it is empty.
struct history {
    ARRAY(struct past_series) series;
    bool is_out_of_memory;
};

void history_add(struct history *history, const char *group, const char *covers,
                 struct past_run run, double number);

// Sorts the series by their groups, and finds their changes. False if memory has run out.
bool history_finish(struct history *history);
void history_clear(struct history *history);

#endif
