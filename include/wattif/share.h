// SPDX-License-Identifier: BSD-3-Clause
// A hypervisor that moves workers between competing parallel codes. It knows no runtime: the
// caller says what its workers do, and is told where they should go.
#ifndef WATTIF_SHARE_H
#define WATTIF_SHARE_H

// A context is one code with its tasks. Contexts and workers are numbered from 0 as they are added.
// Work is in any one unit: flops, tasks or a counter. Structures start with their size as the
// caller compiled them, and zero selects a default. A call that fails changes nothing, and `err`
// may be NULL. After 64 contexts, the numbers of removed ones are used again.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <wattif/status.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { WATTIF_MOST_CONTEXTS = 64, WATTIF_MOST_WORKERS = 1024, WATTIF_PARKED = -1 };

typedef enum { WATTIF_WORKER_CPU, WATTIF_WORKER_GPU, WATTIF_WORKER_KINDS } wattif_worker_kind;

typedef struct wattif_share wattif_share;

typedef struct {
    size_t size;
    // "ispeed:gap=2"; NULL for WATTIF_SHARE_POLICY, or else the default.
    const char *policy;
    // Further policies that `policy` may name, ending with NULL; see <wattif/share_policy.h>.
    const struct wattif_share_policy *const *policies;
    double period_seconds; // between decisions; 0.01 by default
    // Above 0, a move is pending until its worker acknowledges it, or is withdrawn after so long.
    double acknowledge_seconds;
    // Tells of each move, with no lock held that a report needs. It may be NULL. It may make only
    // those calls that take no lock.
    void (*move)(void *user, int worker, int from, int to);
    // With a clock of the caller's there is no thread, and the caller calls wattif_share_decide.
    double (*clock_seconds)(void *user);
    void *user;
} wattif_share_options;

typedef struct {
    size_t size;
    const char *name;
    double total_work; // 0 if it is not known
    int min_workers;
    int max_workers; // 0 for any number
    int granularity; // workers in one move
    unsigned kinds;  // 1 << kind for each kind that can run its tasks; 0 for all
    // Work before a speed is trusted: the sum of this and so much for each of its workers.
    double sample_work;
    double worker_sample_work;
    double max_idle_seconds; // of a worker, before the `idle` policy gives it away
} wattif_context_options;

WATTIF_API wattif_status wattif_share_create(const wattif_share_options *options,
                                             wattif_share **out, wattif_error *err);
WATTIF_API void wattif_share_destroy(wattif_share *share); // accepts NULL

// Any thread may call these.
WATTIF_API wattif_status wattif_share_add_context(wattif_share *share,
                                                  const wattif_context_options *options,
                                                  int *context, wattif_error *err);
WATTIF_API wattif_status wattif_share_configure(wattif_share *share, int context,
                                                const wattif_context_options *options,
                                                wattif_error *err);
// Its workers go to its heir, and without one to the policy.
WATTIF_API wattif_status wattif_share_remove_context(wattif_share *share, int context,
                                                     wattif_error *err);
WATTIF_API wattif_status wattif_share_set_heir(wattif_share *share, int context, int heir,
                                               wattif_error *err);
// A context that is stopped neither gives nor gets workers, except by wattif_share_move.
WATTIF_API wattif_status wattif_share_stop(wattif_share *share, int context, wattif_error *err);
WATTIF_API wattif_status wattif_share_start(wattif_share *share, int context, wattif_error *err);
// Tells the `app_driven` policy that the context has passed a point after which it needs fewer.
WATTIF_API wattif_status wattif_share_offer(wattif_share *share, int context, wattif_error *err);

// `context` may be WATTIF_PARKED.
WATTIF_API wattif_status wattif_share_add_worker(wattif_share *share, wattif_worker_kind kind,
                                                 int context, int *worker, wattif_error *err);
// The worker with the lowest priority in a context leaves it first.
WATTIF_API wattif_status wattif_share_set_priority(wattif_share *share, int context, int worker,
                                                   int priority, wattif_error *err);
WATTIF_API wattif_status wattif_share_fix(wattif_share *share, int worker, bool is_fixed,
                                          wattif_error *err);
WATTIF_API wattif_status wattif_share_move(wattif_share *share, int worker, int context,
                                           wattif_error *err);

// Makes one decision now, and gives the number of moves.
WATTIF_API size_t wattif_share_decide(wattif_share *share);

typedef struct {
    uint64_t number; // from 1
    double seconds;  // since the start
    int moves;
    int refused; // moves that would have broken a limit
    char reason[128];
} wattif_share_entry;

// Copies the entries of the log whose numbers are above `after`, oldest first, and gives their
// count. The last 256 are kept.
WATTIF_API size_t wattif_share_log(wattif_share *share, uint64_t after, wattif_share_entry *entries,
                                   size_t room);

// These take no lock. Any thread reports a task that is ready, before it can run; only a worker's
// own thread reports for it. Completing a task of its new context acknowledges a move.
WATTIF_API wattif_status wattif_share_pushed(wattif_share *share, int context, double work,
                                             wattif_error *err);
WATTIF_API wattif_status wattif_share_completed(wattif_share *share, int worker, int context,
                                                double work, wattif_error *err);
// Whether the worker finds no task in its context. Only a change costs anything.
WATTIF_API wattif_status wattif_share_idle(wattif_share *share, int worker, bool is_idle,
                                           wattif_error *err);
WATTIF_API wattif_status wattif_share_acknowledge(wattif_share *share, int worker,
                                                  wattif_error *err);
// The context whose tasks the worker should take next, or WATTIF_PARKED.
WATTIF_API int wattif_share_owner(const wattif_share *share, int worker);

// Sleeps while the worker is parked, for at most so long, and gives its owner.
WATTIF_API int wattif_share_wait(wattif_share *share, int worker, double seconds);

#ifdef __cplusplus
}
#endif

#endif
