// SPDX-License-Identifier: BSD-3-Clause
// A NORC experiment as the samples of a ranking.
#ifndef WATTIF_CLI_NOISE_RANK_NORC_H
#define WATTIF_CLI_NOISE_RANK_NORC_H

#include "analyse/noise_ranking.h"
#include "store/cubex/norc.h"

#define NORC_WALL_TIME "time"

// Set `counters`, and zero the rest.
struct norc_feed {
    const char *counters; // those wanted, with commas between them; NULL for all
    struct norc_results results;
    ARRAY(size_t) chosen; // the measurements to be read
    struct map skipped;   // those that could not be; each was named once

    // Of the run that was read last.
    struct cubex profile;
    char *setting;
    ARRAY(struct noise_path) paths;
    ARRAY(struct noise_samples) samples;
    ARRAY(struct cubex_matrix) matrices;
};

struct noise_source norc_feed_source(struct norc_feed *feed);
void norc_feed_clear(struct norc_feed *feed);

// Whether the name is among those between the commas. Ignores letter case and "PAPI_".
bool list_has_name(const char *list, const char *name);

const char *without_papi(const char *counter);

#endif
