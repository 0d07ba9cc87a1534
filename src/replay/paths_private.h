// SPDX-License-Identifier: BSD-3-Clause
// The state that paths.c and path_messages.c share.
#ifndef WATTIF_REPLAY_PATHS_PRIVATE_H
#define WATTIF_REPLAY_PATHS_PRIVATE_H

#include "network/lone.h"
#include "replay/lanes.h"
#include "replay/paths.h"

// When a rank came to do its part.
struct arrival {
    ps_t time;
    uint32_t rank;
    uint32_t region;
};

// A collective's arrival is that of the latest member that it has heard of, even at second hand.
struct carried {
    struct critical_path path;
    struct arrival arrival;
    uint32_t last_copy;
};

// A path as it was when a request was posted. Posts with only overhead between them share one.
struct path_copy {
    uint32_t next;
    uint32_t holders;
    uint32_t late_rank;
    uint32_t late_region;
    struct critical_path path;
};

// Most messages decide nothing, so an end's path is worked out only when it is wanted.
struct end_note {
    ps_t arrived_at;
    ps_t leaves_at; // its answer or its data
    uint32_t copy;  // held until the transfer's place is used again
    bool has_asked;
    bool follows_handshake; // and not its own rank's path
};

struct transfer_paths {
    struct end_note ends[2];
};

// A stretch in which a rank's own messages alone would keep its node's way out busy.
struct burst {
    ps_t start;
    ps_t end;
    ps_t gaps_ps; // of the network card; the rest is for the bytes
};

struct rank_path {
    struct critical_path path;
    ps_t last_work_ps;
    ps_t weight_ps;    // further work that leaves `worked_in` as it is
    uint32_t works_in; // as its last OP_COMPUTE has it
    uint32_t worked_in;
    uint32_t last_copy;
};

struct paths {
    struct account *account;
    struct lone_routes *routes;
    struct rank_path *ranks;
    struct burst (*bursts)[2]; // each rank's last, and the one before it
    ps_t gap_ps;
    ARRAY(struct transfer_paths) transfers; // these two follow the engine's pools
    ARRAY(struct carried) collectives;
    POOL(struct path_copy) copies;
    uint32_t leaving[8]; // copies that each still count a holder who has let go
    uint32_t leavers;
};

static inline void extend(struct critical_path *path, enum path_part part, ps_t until)
{
    if (until > path->end_ps) {
        path->parts[part] += until - path->end_ps;
        path->end_ps = until;
    }
}

static inline struct critical_path *path_of(const struct paths *paths, handle actor)
{
    return handle_kind(actor) == HANDLE_RANK ? &paths->ranks[handle_index(actor)].path
                                             : &paths->collectives.items[handle_index(actor)].path;
}

static inline struct arrival arrival_of(const struct paths *paths, uint32_t rank, ps_t time)
{
    return (struct arrival){time, rank, paths->ranks[rank].worked_in};
}

// A rank's clock may be ahead of `time`, by some calls and one stretch of computing.
struct critical_path path_of_rank_at(const struct paths *paths, uint32_t rank, ps_t time);

// Blames `late` for as much of a rank's wait as passed before it arrived.
void paths_book(struct engine *engine, uint32_t rank, enum wait_cause cause, struct arrival late,
                ps_t start, ps_t end);

#endif
