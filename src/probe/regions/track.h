// SPDX-License-Identifier: BSD-3-Clause
// One thread's tree of regions, functions and metrics. Only that thread changes it, and without a
// lock; any thread may read the atomic fields, and those that are set when a node is made.
#ifndef WATTIF_PROBE_REGIONS_TRACK_H
#define WATTIF_PROBE_REGIONS_TRACK_H

#include <stdatomic.h>
#include <string.h>

#include "probe/clock.h"
#include "probe/regions/mistakes.h"
#include "probe/regions/names.h"
#include "probe/regions/selection.h"
#include "probe/regions/traced.h"
#include "sense/counters.h"

enum { TRACK_BUCKETS = 2048 };

#define LOAD(field) atomic_load_explicit(&(field), memory_order_acquire)
#define STORE(field, value) atomic_store_explicit(&(field), value, memory_order_release)

enum node_kind { NODE_ROOT, NODE_REGION, NODE_FUNCTION, NODE_METRIC };

struct node_key {
    enum node_kind kind;
    const char *name;   // of a region or a metric
    uintptr_t function; // else its address
};

// Where a function's visit began, to tell later whether a longjmp has cut it short.
struct call {
    uintptr_t frame; // the hook's own; a region has its parent's
    uintptr_t returns_to;
    uintptr_t hook_returns_to;
};

struct node {
    struct node_key key;
    struct node *parent;
    struct node *latest_child;
    struct node *next_in_bucket;
    _Atomic(struct node *) next_made; // so a parent comes before its children
    struct group group;               // its id is the node's place in that order
    uint32_t depth;
    atomic_bool lacks_counts;
    struct call call;
    struct traced_region traced;

    _Atomic uint64_t visits;
    // The clock is subtracted when a visit begins and added when it ends. So one word tells a
    // reader both the total and, by being negative, that a visit is under way.
    _Atomic int64_t ticks;
    _Atomic int64_t start_ticks;
    _Atomic int64_t longest_ticks;
    _Atomic double amount; // of a metric

    uint64_t counts[]; // the sum over finished visits, and then the reading at this one's start
};

struct track {
    // False while we work on it, so that a signal handler's functions leave it alone.
    atomic_bool is_ready;
    struct node *current;
    uint64_t skipped; // open visits inside `current` that a limit kept out
    uintptr_t skipped_frame;

    struct counters *counters; // NULL unless the user named events
    size_t width;
    uint64_t *reading;    // the latest, without `own_counts`
    uint64_t *own_counts; // what our allocations have caused
    uint64_t *spare;

    bool is_traced;
    struct node *root;
    struct node *last_made;
    uint32_t named_nodes;
    uint32_t function_nodes;
    char *free_space;
    size_t free_bytes;

    int32_t thread;
    bool is_vacant; // its thread has exited
    struct track *next;

    struct mistakes mistakes;

    _Atomic uint32_t selection_version; // odd while it changes
    struct selection selection;
    struct node *buckets[TRACK_BUCKETS];
};

// NULL if memory runs out. It lasts as long as the process, and a forked child finds it zeroed.
struct track *track_create(struct counters *counters);

// What the thread counts between these two is kept out of all its regions.
void track_read_counters(struct track *track);
void track_disown_counts(struct track *track);

// NULL if there is none.
struct node *track_find(struct track *track, struct node *parent, const struct node_key *key);
// Call track_read_counters first. NULL, with the mistake noted, at a limit.
struct node *track_make(struct track *track, struct node *parent, const struct node_key *key);

// Both take their counts from the latest track_read_counters.
void track_enter(struct track *track, struct node *node);
void track_leave(struct track *track);
// Leaves all that is open inside `node`, which its own ends should have done.
void track_unwind_to(struct track *track, const struct node *node);

static inline void track_read_if_counting(struct track *track)
{
    if (track->width > 0) {
        track_read_counters(track);
    }
}

static inline bool node_has_key(const struct node *node, const struct node_key *key)
{
    return node->key.kind == key->kind &&
           (key->name ? strncmp(node->key.name, key->name, NAME_MOST_BYTES) == 0
                      : node->key.function == key->function);
}

#endif
