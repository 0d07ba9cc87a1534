// SPDX-License-Identifier: BSD-3-Clause
// Recording when this host takes its CPUs away from a program.
#ifndef WATTIF_NOISE_SAMPLER_H
#define WATTIF_NOISE_SAMPLER_H

#include <stdatomic.h>

#include "noise/placement.h"
#include "record/run.h"

// The kind of a run that holds a recording.
#define SAMPLE_KIND "sample"
// One series for each CPU. A point is an interruption, with its start and, as its mean and peak,
// its length. The last point has no length, and marks the end of the recording.
#define SAMPLE_SERIES "interruption_seconds"
#define FACT_SAMPLED_CPUS "sampled_cpus"

#define SAMPLE_COUNT "interruptions"
#define SAMPLE_SHARE "interrupted_share"
#define SAMPLE_RATE "interruptions_per_cpu_second"
#define SAMPLE_MEDIAN "median_interruption_seconds"
#define SAMPLE_P99 "p99_interruption_seconds"
#define SAMPLE_LONGEST "max_interruption_seconds"
#define SAMPLE_RESOLUTION "resolution_seconds"

enum { SAMPLE_MOST_INTERRUPTIONS = 500000 };

struct sample_request {
    const struct noise_placement *placement;
    double seconds;
    size_t most_interruptions; // shared among the CPUs; each stops when it has had its part
    const atomic_bool *stop;   // ends it early
};

// Keeps all the placement's CPUs busy, and adds their series and a summary to a begun run.
wattif_status sampler_record(const struct sample_request *request, struct run *run,
                             wattif_error *err);

#endif
