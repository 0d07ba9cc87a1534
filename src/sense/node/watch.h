// SPDX-License-Identifier: BSD-3-Clause
// Sampling a node over a run, on a clock that the caller reads.
#ifndef WATTIF_SENSE_NODE_WATCH_H
#define WATTIF_SENSE_NODE_WATCH_H

#include "sense/node/tally.h"

struct watch;

// Takes the first sample. `node` must outlive it. Times are seconds since 1970, and never go back.
// NULL when memory runs out.
struct watch *watch_start(const struct node *node, double interval_seconds, double now_seconds);

// Samples what is due, and gives the seconds until more is.
double watch_tick(struct watch *watch, double now_seconds);

// Takes the last sample, frees the watch, and adds its values, series and warnings under `host`.
// Gives whether the total has more than GPUs.
bool watch_finish(struct watch *watch, double now_seconds, const char *host, struct run *piece);

// Adds each meter's energy_joules, their total and FACT_COVERS; there is a tally for each meter.
// Gives whether the total has more than GPUs.
bool energy_report(const struct node *node, const struct tally *tallies, const char *host,
                   struct run *piece);

#endif
