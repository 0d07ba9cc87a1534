// SPDX-License-Identifier: BSD-3-Clause
// Making noise on this host, in a process that cannot outlive its parent.
#ifndef WATTIF_NOISE_GENERATOR_H
#define WATTIF_NOISE_GENERATOR_H

#include "noise/pattern.h"
#include "noise/placement.h"
#include "record/run.h"

// The names of all its metrics start so.
#define NOISE_METRIC_PREFIX "noise_"
#define NOISE_HOSTS "noise_hosts"
#define NOISE_CPUS "noise_cpus"
#define NOISE_SECONDS "noise_seconds"
#define NOISE_CPU_SECONDS "noise_cpu_seconds"
// Of a host: the list of the CPUs that made noise.
#define FACT_NOISE_CPUS "noise_on_cpus"

struct generator;

// Returns once the first step has begun. Of the generators of one run, only one `leads_network`;
// for the others its steps are silence. Call it with signals held, from the thread that will stop
// it.
wattif_status generator_start(const struct noise_pattern *pattern, enum noise_neighbour neighbour,
                              bool leads_network, struct generator **out, wattif_error *err);

// Fails if some of the noise has ceased.
wattif_status generator_check(const struct generator *generator, wattif_error *err);

// Adds the load that it achieved to `piece`, with warnings, and frees it. Accepts NULL for either.
void generator_stop(struct generator *generator, struct run *piece);

#endif
