// SPDX-License-Identifier: BSD-3-Clause
// A policy for sharing workers: a pure function from a snapshot to moves.
#ifndef WATTIF_SHARE_POLICY_H
#define WATTIF_SHARE_POLICY_H

// Each structure starts with its size as its writer compiled it, and grows only at its end.
// A number that is not known is NAN. A context's window began with the last move that touched it.

#include <stdint.h>

#include <wattif/share.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    size_t size;
    wattif_worker_kind kind;
    int owner;
    int priority; // in its owner
    bool is_fixed;
    bool is_moving;          // its move is not yet acknowledged
    uint64_t arrival;        // orders the workers of one context
    double window_work;      // for its owner, in its owner's window
    double idle_seconds;     // in that window
    double idle_for_seconds; // without a break until now; 0 if it works
} wattif_worker_view;

// How fast a context went while so many of its workers were busy.
typedef struct {
    double busy_workers[WATTIF_WORKER_KINDS];
    double speeds[WATTIF_WORKER_KINDS]; // work a second of one of them
    double seconds;                     // for which that was seen
    double age_seconds;
} wattif_speed_sample;

typedef struct {
    size_t size;
    bool is_open;                   // false once removed or stopped, and before its first task
    wattif_context_options options; // with the defaults filled in
    int workers[WATTIF_WORKER_KINDS];
    int offers; // since the last decision
    double window_seconds;
    double window_work;
    double done_work;
    double ready_work; // pushed and not completed
    double ready_tasks;
    double done_tasks;
    double speeds[WATTIF_WORKER_KINDS]; // work a second of one busy worker, lately
    const wattif_speed_sample *samples;
    size_t sample_count;
} wattif_context_view;

enum { WATTIF_POLICY_SETTINGS = 4 };

typedef struct {
    size_t size;
    double seconds; // since the start
    double period_seconds;
    double settings[WATTIF_POLICY_SETTINGS];
    const wattif_context_view *const *contexts;
    int context_count;
    const wattif_worker_view *const *workers;
    int worker_count;
} wattif_share_snapshot;

typedef struct {
    int worker;
    int to;
} wattif_move;

// It comes empty, with room for one move of each worker. Moves that would break a limit are
// refused, and logged as such.
typedef struct {
    size_t size;
    wattif_move *moves;
    int count;
    char reason[128];
} wattif_share_decision;

typedef struct wattif_share_policy {
    size_t size;
    const char *name;
    const char *summary;
    void (*decide)(const wattif_share_snapshot *now, wattif_share_decision *decision);
    // What "NAME:KEY=NUMBER,..." may set. Each is at least 0.
    struct {
        const char *key;
        double initial;
    } settings[WATTIF_POLICY_SETTINGS];
} wattif_share_policy;

#ifdef __cplusplus
}
#endif

#endif
