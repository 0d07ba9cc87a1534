// SPDX-License-Identifier: BSD-3-Clause
// The profiles of a NORC experiment, in a folder or its zip. Each is at
// BENCHMARK/SYSTEM/nNpPtT/COUNTER,.../PATTERN.PARAMETERS/measurement.rK/profile.cubex.
#ifndef WATTIF_STORE_CUBEX_NORC_H
#define WATTIF_STORE_CUBEX_NORC_H

#include "store/cubex/cubex.h"
#include "store/cubex/zip.h"

#define NORC_QUIET "NO_NOISE"

enum norc_dimension {
    NORC_BENCHMARK,
    NORC_SYSTEM,
    NORC_RESOURCES,
    NORC_PARAMETERS,
    NORC_NOISE,
    NORC_DIMENSIONS,
};

struct norc_measurement {
    const char *folder;
    const char *labels[NORC_DIMENSIONS];
    const char *counters; // with commas between them
    uint64_t location_count;
    const struct zip_entry *entry; // of its profile; NULL in a folder, or if there is none
};

// Zeroed, it is empty.
struct norc_results {
    ARRAY(struct norc_measurement) measurements; // sorted by folder
    struct zip zip;
    struct run texts;
};

// Lists the measurements, of which there is at least one. The caller clears `results` in any case.
wattif_status norc_open(const char *path, struct norc_results *results, wattif_error *err);
void norc_clear(struct norc_results *results);

// Like cubex_open. Refuses an unfinished run, and one that its resources do not match.
wattif_status norc_open_profile(const struct norc_results *results,
                                const struct norc_measurement *measurement, struct cubex *profile,
                                wattif_error *err);

#endif
