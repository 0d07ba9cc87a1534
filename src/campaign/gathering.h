// SPDX-License-Identifier: BSD-3-Clause
// Bringing the pieces of a run together, and how the wattifs inside one launcher agree on that.
#ifndef WATTIF_CAMPAIGN_GATHERING_H
#define WATTIF_CAMPAIGN_GATHERING_H

// They share nothing but the spool. Rank 0 collects, unless another's program fails first: the
// launcher will then kill them all, and that one can hold it off by not exiting.

#include "base/files.h"
#include "base/process.h"
#include "record/launcher.h"
#include "record/run.h"

struct gathering {
    const char *spool;
    struct launcher_place place;
    struct process_end end; // of our program, and after the meeting of the first that failed
    double joined_seconds;
    int host_lock;
};

// Before our program starts.
void gathering_join(struct gathering *gathering, const char *store);

// After joining, waits until all ranks are ready or seem never to be. If one has failed, all do.
wattif_status gathering_agree(const struct gathering *gathering, wattif_status status,
                              wattif_error *err);

// The absolute path of rank 0's store, or "" if that has not joined.
struct path gathering_store(const struct gathering *gathering);

// After our program. Calls `tick` for as long as that asks for it and the host's other ranks are
// running.
void gathering_await_host(struct gathering *gathering, double (*tick)(void *context),
                          void *context);

// Leaves our piece. True if we are the one to collect, and have waited for the others' pieces.
bool gathering_meet(struct gathering *gathering, const struct run *piece);

// Adds all pieces in the spool to `pieces`, and if asked, the probes' notes.
void gathering_read(const char *spool, bool with_notes, struct run *pieces);

#endif
