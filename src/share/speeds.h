// SPDX-License-Identifier: BSD-3-Clause
// Estimates how fast a context goes, and how that depends on the number of its busy workers.
#ifndef WATTIF_SHARE_SPEEDS_H
#define WATTIF_SHARE_SPEEDS_H

#include <wattif/share_policy.h>

enum { SPEED_SAMPLES = 6 };

// What one context's workers of each kind did between two decisions.
typedef struct {
    double seconds;
    double work[WATTIF_WORKER_KINDS];         // of the tasks that they completed
    double tasks[WATTIF_WORKER_KINDS];        // the number of those
    double busy_seconds[WATTIF_WORKER_KINDS]; // summed over the workers
} speed_interval;

// One for each context. All zeros is the empty history, and it owns no memory.
typedef struct {
    struct speed_batch {
        double seconds, work, tasks, busy_seconds;
    } batches[WATTIF_WORKER_KINDS]; // too short to be trusted yet
    struct speed_level {
        double workers;         // that were busy lately
        double unsettled_tasks; // to end before a batch starts
        int intervals;          // since the number of workers changed, up to a limit
        int restarts;           // since the last batch
    } levels[WATTIF_WORKER_KINDS];
    double speeds[WATTIF_WORKER_KINDS];
    // Each sample is of one kind, with no busy workers of the other.
    wattif_speed_sample samples[WATTIF_WORKER_KINDS * SPEED_SAMPLES];
    size_t sample_count;
} speed_history;

void speeds_observe(speed_history *history, const speed_interval *interval);

// Sets the view's `speeds`, `samples` and `sample_count`. The samples stay the history's.
void speeds_show(const speed_history *history, wattif_context_view *view);

#endif
