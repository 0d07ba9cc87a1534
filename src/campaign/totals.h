// SPDX-License-Identifier: BSD-3-Clause
// Making one run of its pieces: what is counted where, and nothing twice.
#ifndef WATTIF_CAMPAIGN_TOTALS_H
#define WATTIF_CAMPAIGN_TOTALS_H

#include "record/run.h"

struct takings {
    // What the launching wattif saw of its tree of processes and of its host. Inside a launcher
    // this is among the pieces instead. Its times count from 1970.
    const struct run *own;
    struct run *pieces; // joined; it is changed
    bool has_launcher;
    bool has_probe;
    bool is_for_one_host; // so that nobody expects word from ranks
    uint32_t wrappers;    // the wattifs, one for each rank inside a launcher
    double wall_seconds;
};

// Gives `run` the values of threads, ranks and hosts, their totals, and all else in the pieces.
void totals_make(const struct takings *takings, struct run *run);

#endif
