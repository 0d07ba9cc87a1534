// SPDX-License-Identifier: BSD-3-Clause
// Watching one node while a program runs: its energy, and how its power and load go.
#ifndef WATTIF_SENSE_MONITOR_H
#define WATTIF_SENSE_MONITOR_H

#include "record/run.h"

struct monitor;
struct node;

// Takes the first sample of `node`, which must outlive it. NULL only when memory runs out. It
// starts no thread.
struct monitor *monitor_start(const struct node *node, double interval_seconds);

// Samples what is due, and gives the seconds until it should be called again. Meters that wrap are
// read often enough whatever the interval.
double monitor_tick(struct monitor *monitor);

// Takes the last sample, frees the monitor, and adds to `piece`, all under this host:
// - energy_joules, unavailable with the reason if no meter counts, and FACT_COVERS;
// - FACT_SHARED if the job has only part of the node, or others used its GPUs;
// - busy_cpu_seconds, of all the node's processes, and watched_seconds;
// - each meter's energy_joules as a PART_METER, whether or not the total has it;
// - the series, the facts of hardware, kernel and governor, and any warnings.
void monitor_finish(struct monitor *monitor, struct run *piece);

// For a run whose hosts have no meter: sets its energy_joules, FACT_COVERS and FACT_SHARED from
// Slurm's accounting of the steps that it started. False, with `run` unchanged, if there is none.
bool monitor_ask_slurm(struct run *run);

// The program in the probes' folder that watches a host for the ranks on it: `wattif-monitor
// SPOOL`. Its stdin is a socket. It writes a byte there once it has its first sample. When the
// other end is shut down for writing or closed, it leaves the piece MONITOR_PIECE HOST and exits.
#define MONITOR_PROGRAM "wattif-monitor"
#define MONITOR_PIECE "host-"

#endif
