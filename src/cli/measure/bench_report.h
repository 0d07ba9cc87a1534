// SPDX-License-Identifier: BSD-3-Clause
// Telling a benchmark's result.
#ifndef WATTIF_CLI_MEASURE_BENCH_REPORT_H
#define WATTIF_CLI_MEASURE_BENCH_REPORT_H

#include <stdio.h>

#include "bench/catalogue.h"
#include "record/run.h"

void bench_report_print(const struct benchmark *benchmark, const struct run *run, FILE *out);

#endif
