// SPDX-License-Identifier: BSD-3-Clause
// The tracks of all threads, from a process's first region to its exit.
#ifndef WATTIF_PROBE_REGIONS_TRACKS_H
#define WATTIF_PROBE_REGIONS_TRACKS_H

#include "probe/regions/track.h"

extern _Thread_local struct track *tracks_own __attribute__((tls_model("initial-exec")));

// Gives the calling thread its track, which is never ready if no wattif is measuring.
struct track *tracks_join(void);
// For our own threads, which may run the program's instrumented code.
void tracks_ignore_thread(void);

// The calling thread's track, or NULL if this call is not to be recorded.
static inline struct track *tracks_take(void)
{
    struct track *track = tracks_own ? tracks_own : tracks_join();
    if (!atomic_load_explicit(&track->is_ready, memory_order_relaxed)) {
        return NULL;
    }
    atomic_store_explicit(&track->is_ready, false, memory_order_relaxed);
    atomic_signal_fence(memory_order_seq_cst);
    return track;
}

static inline void tracks_release(struct track *track)
{
    STORE(track->is_ready, true);
}

#endif
