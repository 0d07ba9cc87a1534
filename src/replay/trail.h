// SPDX-License-Identifier: BSD-3-Clause
// Where paths have been: a tree of marks, of which each path names its last.
#ifndef WATTIF_REPLAY_TRAIL_H
#define WATTIF_REPLAY_TRAIL_H

#include "base/array.h"
#include "replay/account.h"

struct engine;

// A path as it was when it left a rank or came to one. Its own `mark` is the one before.
struct trail_mark {
    struct critical_path path;
    uint32_t rank;
    bool is_merged;    // marks before it were left out
    uint64_t messages; // since the start
};

// The caller zeroes it, sets `end_ps`, and frees the marks.
struct trail {
    ps_t end_ps;                    // of the job
    ARRAY(struct trail_mark) marks; // each after the one that it follows; 0 stands for none
    size_t sweep_at;
    ps_t grain_ps; // of the marks within such a time, a path keeps the first and the last
};

// `rank` counts over all jobs, and a mark's within the explained one.
void trail_mark(struct trail *trail, struct engine *engine, struct critical_path *path,
                uint32_t rank, bool ends_message);

// Leaves only the marks of `path`, which ends on `rank`, in order from 1: at most `most`, thinned
// if need be. False when memory runs out.
bool trail_finish(struct trail *trail, const struct critical_path *path, uint32_t rank,
                  size_t most);

#endif
