// SPDX-License-Identifier: BSD-3-Clause
// What a campaign's runs come to: medians, speed-up, and how they scale.
#ifndef WATTIF_CLI_CAMPAIGN_SWEEP_RESULTS_H
#define WATTIF_CLI_CAMPAIGN_SWEEP_RESULTS_H

#include "campaign/sweep/plan.h"
#include "cli/output.h"
#include "store/store.h"

struct sweep_results_request {
    const char *campaign;
    const char *const *parameters; // in the experiment's order
    size_t parameter_count;
    bool is_by_host;    // under `hosts: each`
    const char *metric; // NULL for wall_seconds, or a benchmark's own time
};

// Only runs that ended well count. With `object` NULL it prints; otherwise it adds keys to that.
wattif_status sweep_results_report(struct store *store, const struct sweep_results_request *request,
                                   json_t *object, wattif_error *err);

#endif
