// SPDX-License-Identifier: BSD-3-Clause
// Reading what `history --check` judges: each run's value, and what makes it like another.
#ifndef WATTIF_CAMPAIGN_HISTORY_RESULTS_H
#define WATTIF_CAMPAIGN_HISTORY_RESULTS_H

#include "analyse/rounds.h"
#include "store/store.h"

struct history_query {
    struct store *store;
    struct run_filter filter;
    const char *metric;
    const char *by; // or NULL
};

// Fills and finishes the zeroed rounds, which the caller clears even after a failure.
wattif_status history_results_read(const struct history_query *query, struct rounds *rounds,
                                   wattif_error *err);

#endif
