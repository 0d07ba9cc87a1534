// SPDX-License-Identifier: BSD-3-Clause
// The record of which CPUs a program had, when and why.
#ifndef WATTIF_CORES_HOLDINGS_H
#define WATTIF_CORES_HOLDINGS_H

#include "cores/split.h"
#include "record/run.h"

enum { HOLDINGS_MOST_SPANS = 10000 };

// Set `name`, and zero the rest. Times count from 1970.
struct holdings {
    const char *name;
    struct grant present;
    double since_seconds[SET_MOST_CPUS];
    double held_cpu_seconds;
    size_t moves;
    size_t dropped;
    ARRAY(struct holding {
        unsigned cpu;
        uint32_t reason;
        double start_seconds;
        double end_seconds;
    })
    past;
};

void holdings_change(struct holdings *holdings, const struct grant *grant, double now_seconds);

// Ends them all, gives them to the piece as spans, and frees them.
void holdings_finish(struct holdings *holdings, double now_seconds, struct run *piece);

#endif
