// SPDX-License-Identifier: BSD-3-Clause
// What libwattif's calls do under `wattif run`.
#include "probe/regions/table.h"

#include <errno.h>
#include <math.h>

#include "probe/guest.h"
#include "probe/regions/sensors.h"
#include "probe/regions/tracks.h"

static void begin(const char *name)
{
    struct track *track = tracks_take();
    if (!track) {
        return;
    }
    struct node *node = NULL;
    if (track->skipped == 0) {
        track_read_if_counting(track);
        struct node_key key = {.kind = NODE_REGION, .name = name_or_default(name)};
        node = track_find(track, track->current, &key);
        node = node ? node : track_make(track, track->current, &key);
        track->skipped_frame = track->current->call.frame;
    }
    if (node) {
        node->call.frame = track->current->call.frame;
        track_enter(track, node);
    } else {
        track->skipped++;
    }
    tracks_release(track);
}

// The innermost open region of that name, or of any if it is NULL; else the root.
static struct node *open_region(const struct track *track, const char *name)
{
    struct node_key key = {.kind = NODE_REGION, .name = name_or_default(name)};
    struct node *node = track->current;
    while (node->parent && !(name ? node_has_key(node, &key) : node->key.kind == NODE_REGION)) {
        node = node->parent;
    }
    return node;
}

static void end(const char *name)
{
    struct track *track = tracks_take();
    if (!track) {
        return;
    }
    if (track->skipped > 0) {
        track->skipped--;
    } else {
        track_read_if_counting(track);
        struct node *node = open_region(track, name);
        if (node == track->root) {
            mistakes_note(&track->mistakes, MISTAKE_NOT_BEGUN, name);
        } else {
            if (node != track->current) {
                track_unwind_to(track, node);
            }
            track_leave(track);
        }
    }
    tracks_release(track);
}

static void combine(struct node *metric, double amount)
{
    double known = LOAD(metric->amount);
    if (LOAD(metric->visits) > 0) {
        amount = strncmp(metric->key.name, "max_", 4) == 0   ? MAX(amount, known)
                 : strncmp(metric->key.name, "min_", 4) == 0 ? MIN(amount, known)
                                                             : amount + known;
    }
    STORE(metric->amount, amount);
    STORE(metric->visits, 1);
}

static void add(const char *name, double amount, bool is_for_region)
{
    struct track *track = tracks_take();
    if (!track) {
        return;
    }
    track_read_if_counting(track);
    struct node *owner = is_for_region ? open_region(track, NULL) : track->root;
    struct node_key key = {.kind = NODE_METRIC, .name = name_or_default(name)};
    struct node *metric = track_find(track, owner, &key);
    metric = metric ? metric : track_make(track, owner, &key);
    if (!isfinite(amount)) {
        mistakes_note(&track->mistakes, MISTAKE_NOT_FINITE, name);
    } else if (metric) {
        combine(metric, amount);
    }
    track_disown_counts(track);
    tracks_release(track);
}

static void add_to_region(const char *metric, double amount)
{
    add(metric, amount, true);
}

static void add_to_run(const char *metric, double amount)
{
    add(metric, amount, false);
}

// Sensors belong to the process, so they serve a thread whose track is busy or ignored too.
static struct track *step_aside(void)
{
    struct track *track = tracks_take();
    if (track) {
        track_read_if_counting(track);
    }
    return track;
}

static void step_back(struct track *track, int saved_errno)
{
    if (track) {
        track_disown_counts(track);
        tracks_release(track);
    }
    errno = saved_errno;
}

static void sample(const char *sensor, double value)
{
    int saved = errno;
    struct track *track = step_aside();
    if (guest_get()) {
        sensors_sample(sensor, value);
    }
    step_back(track, saved);
}

static void watch(const char *sensor, double (*read)(void *context), void *context)
{
    int saved = errno;
    struct track *track = step_aside();
    if (guest_get()) {
        sensors_watch(sensor, read, context);
    }
    step_back(track, saved);
}

const struct region_table wattif_region_table_1 = {
    begin, end, add_to_region, add_to_run, sample, watch,
};
