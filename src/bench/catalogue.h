// SPDX-License-Identifier: BSD-3-Clause
// The benchmarks as both the command and its helper know them, and the names of their results.
#ifndef WATTIF_BENCH_CATALOGUE_H
#define WATTIF_BENCH_CATALOGUE_H

#include <stdint.h>

#include "base/units.h"

#define METRIC_VERIFIED "verified"
#define METRIC_TIMED "benchmark_seconds"
#define METRIC_LATENCY "latency_seconds"
#define METRIC_BANDWIDTH "bandwidth_bytes_per_second"
#define METRIC_FLOPS "flops_per_second"
#define METRIC_KEYS "keys_per_second"
#define METRIC_SENT "sent_bytes_per_second"

// The region that holds each rank's time, rate and counts for the timed part.
#define TIMED_REGION "benchmark"
// The size that was used. Only the helper knows a default that depends on the machine.
#define FACT_SIZE "benchmark_size"

enum benchmark_id {
    BENCH_MATMUL,
    BENCH_SORT,
    BENCH_STREAM,
    BENCH_PINGPONG,
    BENCH_COLLECTIVES,
    BENCH_LINKS,
    BENCHMARKS,
};

struct benchmark {
    const char *name;
    const char *summary;
    const char *size_means;
    enum unit size_unit;
    uint64_t least_size;
    uint64_t most_size;
    const char *rank_rate; // the metric of each rank's rate
    const char *row_means; // heads the table of its figures, if it has one
};

extern const struct benchmark benchmarks[BENCHMARKS];

wattif_status benchmark_find(const char *name, const struct benchmark **out, wattif_error *err);

wattif_status benchmark_read_size(const struct benchmark *benchmark, const char *text,
                                  uint64_t *size, wattif_error *err);

#endif
