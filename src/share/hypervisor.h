// SPDX-License-Identifier: BSD-3-Clause
// The state of a hypervisor, for the files that implement <wattif/share.h>.
#ifndef WATTIF_SHARE_HYPERVISOR_H
#define WATTIF_SHARE_HYPERVISOR_H

// Reports write only to desks and inboxes, and only ever add. Whoever holds the lock reads those,
// and alone has the rest.

#include <pthread.h>
#include <stdalign.h>
#include <stdatomic.h>

#include <wattif/share_policy.h>

#include "base/text.h"
#include "share/speeds.h"

enum {
    SHARE_LINE_BYTES = 128, // processors fetch cache lines in pairs
    SHARE_INBOXES = 32,
    SHARE_LOG_ENTRIES = 256,
    SHARE_NAME_BYTES = 48,
};

typedef uint64_t context_set;

static inline context_set context_bit(int context)
{
    return context == WATTIF_PARKED ? 0 : (context_set)1 << context;
}

struct tally {
    _Atomic double work;
    _Atomic uint64_t tasks;
};

// A seat is a worker's owner with the count of its moves: the word that it sleeps on while parked,
// and that it copies to acknowledge a move.
static inline int seat_owner(uint32_t seat)
{
    return (int)(seat & 0xff) - 1;
}

static inline uint32_t seat_after(uint32_t seat, int owner)
{
    return (seat | 0xff) + 1 + (uint32_t)(owner + 1);
}

// What one worker writes. Others write only the seat, at a move, and take `left`.
struct desk {
    alignas(SHARE_LINE_BYTES) _Atomic uint32_t seat;
    _Atomic uint32_t acknowledged;
    _Atomic int sleepers;
    _Atomic int context;      // of its last task
    _Atomic context_set left; // other contexts whose tallies have news
    // While it works, all its idle time so far. While it is idle, that less `idle_since` less 1,
    // which is negative: so one load gives both the state and the sum.
    _Atomic double idle_mark;
    _Atomic double idle_since;
    struct tally done[WATTIF_MOST_CONTEXTS];
};

// The tasks that some threads have pushed.
struct inbox {
    alignas(SHARE_LINE_BYTES) struct tally pushed[WATTIF_MOST_CONTEXTS];
};

struct amount {
    double work;
    uint64_t tasks;
};

struct share_worker {
    wattif_worker_view view;
    int origin;       // of a pending move
    int seen_context; // whose entry of the share's `seen` is kept here, close at hand
    struct amount seen;
    double arrived_seconds;
    double seen_seconds;
    double seen_idle_seconds;
};

struct share_context {
    wattif_context_view view;
    char name[SHARE_NAME_BYTES];
    int heir;
    bool is_stopped;
    bool has_begun;
    double window_start_seconds;
    speed_interval interval; // since the last decision
    speed_history history;
};

// After a move is withdrawn, a policy may not repeat it for a while.
struct ban {
    int context;
    double seconds;
    double end_seconds;
};

// Why a worker moves. The later causes overrule the earlier.
enum cause { CAUSE_POLICY, CAUSE_EXCESS, CAUSE_MINIMUM, CAUSE_STARVING, CAUSES };

// Where all workers will be after a decision.
struct plan {
    int to[WATTIF_MOST_WORKERS]; // between decisions, the owners
    uint64_t changed[WATTIF_MOST_WORKERS / 64];
    uint8_t causes[WATTIF_MOST_WORKERS];
    int counts[WATTIF_MOST_CONTEXTS];
    int parked;
    int refused;
};

enum bell { BELL_DEAF, BELL_LISTENING, BELL_RUNG };

struct wattif_share {
    // Read by every report, and seldom written.
    wattif_share_options options;
    double start_seconds;
    _Atomic int worker_count;
    _Atomic context_set live;
    _Atomic context_set begun;
    _Atomic uint32_t used_inboxes;
    _Atomic context_set wanting; // an idle worker of another context rings the bell
    _Atomic context_set watched; // a push rings the bell
    _Atomic bool is_dozing;      // any task rings the bell
    _Atomic double first_push_seconds[WATTIF_MOST_CONTEXTS];

    alignas(SHARE_LINE_BYTES) _Atomic uint32_t bell;
    _Atomic uint32_t is_closing;

    alignas(SHARE_LINE_BYTES) pthread_mutex_t lock;
    void *memory;
    pthread_t thread;
    bool has_thread;
    const wattif_share_policy *policy;
    wattif_share_snapshot now;
    double decided_seconds;
    uint64_t arrivals;
    uint64_t tasks_seen;
    int pending_moves;
    int last_context;
    context_set moved; // whose windows are about to restart
    struct share_context contexts[WATTIF_MOST_CONTEXTS];
    struct share_worker workers[WATTIF_MOST_WORKERS];
    const wattif_context_view *context_views[WATTIF_MOST_CONTEXTS];
    const wattif_worker_view *worker_views[WATTIF_MOST_WORKERS];
    wattif_move moves[WATTIF_MOST_WORKERS];
    struct ban bans[WATTIF_MOST_WORKERS];
    struct plan plan;
    uint64_t log_count;
    wattif_share_entry log[SHARE_LOG_ENTRIES];
    void *timeline; // of the preloaded library
    int priorities[WATTIF_MOST_CONTEXTS][WATTIF_MOST_WORKERS];
    struct amount seen[WATTIF_MOST_CONTEXTS][WATTIF_MOST_WORKERS];

    struct inbox inboxes[SHARE_INBOXES];
    struct desk desks[WATTIF_MOST_WORKERS];
};

static inline int context_size(const struct share_context *context)
{
    return context->view.workers[WATTIF_WORKER_CPU] + context->view.workers[WATTIF_WORKER_GPU];
}

static inline bool context_can_use(const struct share_context *context, wattif_worker_kind kind)
{
    return context->view.options.kinds >> kind & 1;
}

static inline bool share_has_context(const wattif_share *share, int context)
{
    return (unsigned)context < WATTIF_MOST_CONTEXTS && (share->live >> context & 1);
}

static inline bool share_has_worker(const wattif_share *share, int worker)
{
    return (unsigned)worker < (unsigned)share->worker_count;
}

// Whether workers may come and go. Parking always lets them.
static inline bool share_is_resizable(const wattif_share *share, int context)
{
    return context == WATTIF_PARKED ||
           (share_has_context(share, context) && !share->contexts[context].is_stopped);
}

// hypervisor.c
double share_seconds(const wattif_share *share);
wattif_status share_refuse(wattif_error *err, const char *format, ...) PRINTF_LIKE(2, 3);
wattif_status share_no_context(int context, wattif_error *err);
wattif_status share_no_worker(int worker, wattif_error *err);
// Copies a structure that starts with its size, and leaves the fields that it lacks at zero.
wattif_status share_copy_options(void *copy, size_t size, const void *options, wattif_error *err);
// These hold the lock if they succeed. They fail within a callback.
wattif_status share_lock(wattif_share *share, wattif_error *err);
wattif_status share_lock_context(wattif_share *share, int context, wattif_error *err);
// Has the deciding thread look at the change, and yields `status`.
wattif_status share_unlock(wattif_share *share, wattif_status status);

// thread.c
wattif_status share_start_thread(wattif_share *share, wattif_error *err);
void share_end_thread(wattif_share *share);
void share_ring(wattif_share *share);

// All below need the lock.

// snapshot.c
void share_observe(wattif_share *share); // brings `now` up to date
void share_update_speeds(wattif_share *share);
void share_restart_windows(wattif_share *share);

// plan.c: from a policy's wishes to what the limits allow and demand.
void share_plan(wattif_share *share, const wattif_share_decision *decision);

// decision.c
size_t share_decide(wattif_share *share);
void share_seat(wattif_share *share, int worker, int to, const char *reason);
// Also tells the caller, and waits for the worker if moves are acknowledged.
void share_move(wattif_share *share, int worker, int to, const char *reason);
void share_end_pending(wattif_share *share, int worker);

// log.c
void share_log(wattif_share *share, int moves, int refused, const char *reason);
void share_timeline_open(wattif_share *share);
void share_timeline_hold(wattif_share *share, int worker, const char *reason);
void share_timeline_close(wattif_share *share);

#endif
