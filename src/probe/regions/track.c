// SPDX-License-Identifier: BSD-3-Clause
// One thread's tree of regions, functions and metrics.
#include "probe/regions/track.h"

#include <errno.h>
#include <sys/mman.h>

#include "base/random.h"

enum { CHUNK_BYTES = 64 << 10 };

_Static_assert((int)MOST_DEPTH <= (int)SPOOL_VISIT_DEPTHS, "a trace holds every level");

region_tracer *_Atomic track_tracer;

// Not from malloc, which may itself be the function that is being entered.
static void *map_chunk(size_t bytes)
{
    int saved = errno;
    void *chunk = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
#ifdef MADV_WIPEONFORK
    // Otherwise the parent would fault on each of these pages after a fork.
    if (chunk != MAP_FAILED) {
        madvise(chunk, bytes, MADV_WIPEONFORK);
    }
#endif
    errno = saved;
    return chunk == MAP_FAILED ? NULL : chunk;
}

static void *allocate(struct track *track, size_t bytes)
{
    bytes = CEIL_DIV(bytes, sizeof(uint64_t)) * sizeof(uint64_t);
    if (bytes > track->free_bytes) {
        size_t chunk_bytes = MAX(bytes, CHUNK_BYTES);
        char *chunk = map_chunk(chunk_bytes);
        if (!chunk) {
            return NULL;
        }
        track->free_space = chunk;
        track->free_bytes = chunk_bytes;
    }
    track->free_bytes -= bytes;
    track->free_space += bytes;
    return track->free_space - bytes;
}

struct track *track_create(struct counters *counters)
{
    size_t width = counters ? counters_width(counters) : 0;
    struct track *track = map_chunk(CHUNK_BYTES + 3 * width * sizeof(uint64_t));
    if (!track) {
        return NULL;
    }
    _Static_assert(sizeof *track + sizeof(struct node) < CHUNK_BYTES, "the root fits too");
    track->counters = counters;
    track->width = width;
    track->reading = (uint64_t *)(track + 1);
    track->own_counts = track->reading + width;
    track->spare = track->own_counts + width;
    track->root = track->current = track->last_made = (struct node *)(track->spare + width);
    track->free_space = (char *)(track->root + 1);
    track->free_bytes = CHUNK_BYTES - sizeof *track - sizeof *track->root;
    track->root->call.frame = UINTPTR_MAX;
    track->selection.capacity = SELECTION_MOST_SEATS;
    return track;
}

void track_read_counters(struct track *track)
{
    counters_read(track->counters, track->reading);
    for (size_t i = 0; i < track->width; i++) {
        track->reading[i] -= track->own_counts[i];
    }
}

void track_disown_counts(struct track *track)
{
    if (track->width > 0) {
        counters_read(track->counters, track->spare);
        for (size_t i = 0; i < track->width; i++) {
            track->own_counts[i] = track->spare[i] - track->reading[i];
        }
    }
}

static struct node **bucket(struct track *track, const struct node *parent,
                            const struct node_key *key)
{
    uint64_t hash = key->function;
    for (size_t i = 0; key->name && key->name[i] && i < NAME_MOST_BYTES; i++) {
        hash = hash * 33 + (unsigned char)key->name[i];
    }
    return &track->buckets[hash_mix(hash + ((uint64_t)parent->group.id << 48)) % TRACK_BUCKETS];
}

struct node *track_find(struct track *track, struct node *parent, const struct node_key *key)
{
    struct node *node = parent->latest_child;
    if (node && node_has_key(node, key)) {
        return node;
    }
    for (node = *bucket(track, parent, key); node; node = node->next_in_bucket) {
        if (node->parent == parent && node_has_key(node, key)) {
            parent->latest_child = node;
            return node;
        }
    }
    return NULL;
}

static struct node *add_node(struct track *track, struct node *parent, const struct node_key *key)
{
    size_t name_bytes = key->name ? strnlen(key->name, NAME_MOST_BYTES) : 0;
    size_t words = key->kind == NODE_METRIC ? 0 : 2 * track->width;
    struct node *node = allocate(track, sizeof *node + words * sizeof(uint64_t) + name_bytes + 1);
    if (!node) {
        mistakes_note(&track->mistakes, MISTAKE_NO_MEMORY, key->name);
        return NULL;
    }
    node->key = *key;
    if (key->name) {
        node->key.name = memcpy(node->counts + words, key->name, name_bytes);
    }
    node->parent = parent;
    node->depth = parent->depth + 1;
    if (key->kind == NODE_REGION && track->is_traced) {
        node->traced =
            (struct traced_region){.name = node->key.name, .depth = (uint16_t)parent->depth};
    }
    node->group.id = track->last_made->group.id + 1;
    struct node **first = bucket(track, parent, key);
    node->next_in_bucket = *first;
    *first = node;
    STORE(track->last_made->next_made, node);
    track->last_made = node;
    ++*(key->name ? &track->named_nodes : &track->function_nodes);
    return node;
}

struct node *track_make(struct track *track, struct node *parent, const struct node_key *key)
{
    struct node *node = NULL;
    if (key->kind != NODE_METRIC && parent->depth == MOST_DEPTH) {
        mistakes_note(&track->mistakes, MISTAKE_TOO_DEEP, key->name);
    } else if (key->name && track->named_nodes == MOST_NAMED_NODES) {
        mistakes_note(&track->mistakes, MISTAKE_TOO_MANY_NAMES, key->name);
    } else if (!key->name && track->function_nodes == MOST_FUNCTION_NODES) {
        mistakes_note(&track->mistakes, MISTAKE_TOO_MANY_FUNCTIONS, key->name);
    } else {
        node = add_node(track, parent, key);
    }
    track_disown_counts(track);
    return node;
}

__attribute__((noinline, cold)) static void trace(struct track *track, struct node *node,
                                                  bool begins)
{
    region_tracer *tracer = LOAD(track_tracer);
    if (tracer) {
        tracer(&node->traced, begins);
        track_disown_counts(track);
    }
}

void track_enter(struct track *track, struct node *node)
{
    if (node->traced.name) {
        trace(track, node, true);
    }
    for (size_t i = 0; i < track->width; i++) {
        node->counts[track->width + i] = track->reading[i];
    }
    track->current = node;
    STORE(node->visits, LOAD(node->visits) + 1);
    int64_t now = (int64_t)clock_ticks();
    STORE(node->start_ticks, now);
    STORE(node->ticks, LOAD(node->ticks) - now);
}

__attribute__((noinline)) static void offer_visit(struct track *track, struct visit visit)
{
    atomic_fetch_add(&track->selection_version, 1);
    selection_offer(&track->selection, visit);
    atomic_fetch_add(&track->selection_version, 1);
}

void track_leave(struct track *track)
{
    int64_t now = (int64_t)clock_ticks();
    struct node *node = track->current;
    int64_t start = LOAD(node->start_ticks);
    struct visit visit = {&node->group, start, MAX(now - start, 0)};
    for (size_t i = 0; i < track->width; i++) {
        node->counts[i] += track->reading[i] - node->counts[track->width + i];
    }
    STORE(node->ticks, LOAD(node->ticks) + start + visit.length);
    if (visit.length > LOAD(node->longest_ticks)) {
        STORE(node->longest_ticks, visit.length);
    }
    if (selection_wants(&track->selection, visit)) {
        offer_visit(track, visit);
    }
    track->current = node->parent;
    if (node->traced.name) {
        trace(track, node, false);
    }
}

void track_unwind_to(struct track *track, const struct node *node)
{
    track->skipped = 0;
    while (track->current != node) {
        // A function is rightly left without its end by longjmp, exit and some exceptions.
        if (track->current->key.kind == NODE_REGION) {
            mistakes_note(&track->mistakes, MISTAKE_NOT_ENDED, track->current->key.name);
        }
        track_leave(track);
    }
}
