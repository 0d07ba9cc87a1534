// SPDX-License-Identifier: BSD-3-Clause
// A policy's decisions, kept in bounded memory.
#ifndef WATTIF_ENERGY_PILOT_LOG_H
#define WATTIF_ENERGY_PILOT_LOG_H

#include "base/text.h"
#include "record/run.h"

enum { LOG_MOST_SPANS = 10000, LOG_MOST_TEXTS = 500 };

// Zeroed, it is empty.
struct decision_log {
    struct run kept; // a span for each of the first decisions, and totals by text for all
    char text[512];  // of the one in force
    double since_seconds;
    size_t count;
    size_t text_count;
};

// Times are seconds since 1970. A decision that repeats the one in force is not a new one.
void log_decision(struct decision_log *log, const char *text, double now_seconds);

// Adds all to `piece`, and clears the log.
void log_finish(struct decision_log *log, double now_seconds, const char *host, struct run *piece);

#endif
