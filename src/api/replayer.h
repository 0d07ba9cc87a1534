// SPDX-License-Identifier: BSD-3-Clause
// What libwattif and its replay plugin share.
#ifndef WATTIF_API_REPLAYER_H
#define WATTIF_API_REPLAYER_H

#include <wattif/replay.h>

#include "base/notes.h"

struct workload;

struct wattif_replay {
    const struct replayer *replayer;
    size_t job_count;
    struct workload **workloads;
    wattif_job_prediction *jobs;
    bool is_predicted;
    struct notes workload_notes;
    struct notes run_notes;
};

struct replayer {
    wattif_status (*load)(wattif_replay *replay, const char *const *words, wattif_error *err);
    wattif_status (*run)(wattif_replay *replay, const wattif_replay_options *options,
                         wattif_error *err);
    void (*unload)(wattif_replay *replay);
};

// The plugin's only symbol. Its number changes with the structures above.
WATTIF_API extern const struct replayer wattif_replayer_1;

#endif
