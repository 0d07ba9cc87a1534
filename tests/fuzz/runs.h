// SPDX-License-Identifier: BSD-3-Clause
// What becomes of a run that was read from a file.
#ifndef WATTIF_TESTS_FUZZ_RUNS_H
#define WATTIF_TESTS_FUZZ_RUNS_H

#include "fuzz/harness.h"
#include "store/cubex/cubex.h"

// Imports the file into an empty store, and exports its runs in each format of text.
wattif_status import_and_export(const char *path, wattif_error *err);

// Reads and converts each metric.
wattif_status read_metrics(const struct cubex *profile, wattif_error *err);

#endif
