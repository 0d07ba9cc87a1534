// SPDX-License-Identifier: BSD-3-Clause
// What the classical policies share: they plan in numbers of workers, within each context's limits,
// and the plan is then turned into as few moves as will do.
#ifndef WATTIF_SHARE_POLICIES_ROSTER_H
#define WATTIF_SHARE_POLICIES_ROSTER_H

#include <wattif/share_policy.h>

#include "base/array.h"

enum {
    CPU = WATTIF_WORKER_CPU,
    GPU = WATTIF_WORKER_GPU,
    KINDS = WATTIF_WORKER_KINDS,
    POOL = WATTIF_MOST_CONTEXTS, // the row of the workers that nobody has
};

struct roster_row {
    int held[KINDS];    // now
    int kept[KINDS];    // of those, the ones that cannot leave
    int planned[KINDS]; // after the decision
    bool runs[KINDS];
    bool is_open;
    bool has_work;
    int least; // its minimum, and at least 1 if it has work
    int most;
};

struct roster {
    const wattif_share_snapshot *now;
    int count;
    bool has_pending_move;
    struct roster_row rows[POOL + 1];
};

static inline int row_size(const struct roster_row *row)
{
    return row->planned[CPU] + row->planned[GPU];
}

static inline int row_room(const struct roster_row *row)
{
    return row->has_work ? greater(row->most - row_size(row), 0) : 0;
}

static inline bool can_leave(const wattif_worker_view *worker)
{
    return !worker->is_fixed && !worker->is_moving;
}

void roster_read(struct roster *roster, const wattif_share_snapshot *now);

// The work that a context still has: by its total if that is known, else what is ready.
double roster_work_left(const wattif_context_view *context);

// How many workers a context gives away in one move.
int roster_portion(const struct roster *roster, int context);

// How many workers of a kind, or of any, `from` can spare and `to` can take.
int roster_kind_limit(const struct roster *roster, int from, int to, int kind);
int roster_limit(const struct roster *roster, int from, int to);

// Plans to hand over at most `wanted` workers, and gives their number.
int roster_give_kind(struct roster *roster, int from, int to, int kind, int wanted);
int roster_give(struct roster *roster, int from, int to, int wanted);

// Of the contexts with more tasks than workers that can take one of `from`'s, the one whose
// workers have the greatest sum of priorities; -1 if there is none.
int roster_favourite(const struct roster *roster, const int64_t priorities[], int from);
void roster_sum_priorities(const struct roster *roster, int64_t priorities[WATTIF_MOST_CONTEXTS]);

// Puts in the pool what contexts with no work can spare. Those that nobody then takes go back,
// since moving them would gain nothing.
void roster_release_finished(struct roster *roster);
void roster_return_untaken(struct roster *roster);

// Brings each context whose window is at least that old within its limits, as far as it can.
void roster_mend(struct roster *roster, double patience_seconds);

// Deals the pool evenly to the contexts with work.
void roster_deal(struct roster *roster);
// The same, with the workers of the contexts that have none.
void roster_deal_unused(struct roster *roster);

// The reason for moves that only mend and deal.
#define ROSTER_UPKEEP "a context was outside its limits, or workers were unused"

// Workers leave by priority, then by `rank`, then in the order in which they came.
struct leaver {
    int worker;
    int priority;
    double rank;
    uint64_t arrival;
};

// Puts the `wanted` that leave first at the front, in no order.
void leavers_choose(struct leaver *leavers, int count, int wanted);

// Writes the plan's moves, and the reason if there are any. The longest idle leave first.
void roster_apply(const struct roster *roster, wattif_share_decision *decision, const char *reason);

#endif
