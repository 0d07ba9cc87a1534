// SPDX-License-Identifier: BSD-3-Clause
// Predicting how long traces or patterns take on a machine, as `wattif replay` does.
#ifndef WATTIF_REPLAY_H
#define WATTIF_REPLAY_H

//     const char *workload = "halo3d:ranks=512,bytes=256KiB";
//     wattif_replay *replay;
//     wattif_replay_open(&workload, 1, &replay, NULL);
//     wattif_replay_options options = {.size = sizeof options, .machine = "torus"};
//     wattif_replay_run(replay, &options, NULL);
//     printf("%g s\n", wattif_replay_job(replay, 0)->predicted_seconds);

#include <stddef.h>
#include <stdint.h>

#include <wattif/status.h>

#ifdef __cplusplus
extern "C" {
#endif

// Workloads, which are read once, and the result of their last run. One thread at a time may use
// it. Nothing is printed or stored, and every `err` may be NULL.
typedef struct wattif_replay wattif_replay;

// The texts are those of the command's flags. Zero means the default.
typedef struct {
    size_t size;                 // sizeof(wattif_replay_options)
    const char *machine;         // a file or a preset; required
    const char *const *settings; // such as "link.latency=1us", ending with NULL
    const char *model;           // "packet" or "flow"
    const char *placement;
    uint64_t seed; // 1 by default
} wattif_replay_options;

// Later versions may add members at the end.
typedef struct {
    uint32_t ranks;
    uint32_t nodes;
    double predicted_seconds; // until its last rank ends; for background traffic, until it stops
    double recorded_seconds;  // NAN for a pattern
    // Means over the ranks.
    double compute_seconds;
    double communication_seconds;
    // Those of collectives included.
    uint64_t messages;
    uint64_t bytes;
} wattif_job_prediction;

// Each workload is the path of a trace, or a pattern; several are jobs that share the machine. The
// caller closes *out, which is NULL after a failure.
WATTIF_API wattif_status wattif_replay_open(const char *const *workloads, size_t count,
                                            wattif_replay **out, wattif_error *err);

// May be called again with other options, also after a failure. WATTIF_ESTUCK if some rank cannot
// finish.
WATTIF_API wattif_status wattif_replay_run(wattif_replay *replay,
                                           const wattif_replay_options *options, wattif_error *err);

// NULL past the last job, or if the last run failed or there was none. Valid until the next run.
WATTIF_API const wattif_job_prediction *wattif_replay_job(const wattif_replay *replay, size_t job);

// What a user should know of the workloads and of the last run; NULL past the last warning. Valid
// until the next run.
WATTIF_API const char *wattif_replay_warning(const wattif_replay *replay, size_t index);

WATTIF_API void wattif_replay_close(wattif_replay *replay); // accepts NULL

#ifdef __cplusplus
}
#endif

#endif
