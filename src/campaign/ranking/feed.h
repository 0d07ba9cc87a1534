// SPDX-License-Identifier: BSD-3-Clause
// The runs of an experiment, NORC's or a stored one, as the samples of a ranking.
#ifndef WATTIF_CAMPAIGN_RANKING_FEED_H
#define WATTIF_CAMPAIGN_RANKING_FEED_H

#include "analyse/noise_ranking.h"
#include "campaign/sweep/plan.h"
#include "store/cubex/norc.h"

// The shift that counts as none, unless the user gives another.
#define FEED_TOLERANCE_PERCENT 1.0

struct feed_run {
    const char *name;                    // for a message
    const char *labels[NORC_DIMENSIONS]; // equal ones are the same pointer
    const char *counters;                // with commas between them
    double size;                         // of its problem, or 0
    bool is_quiet;
    struct noise_run *kept; // one block, or NULL
};

struct feed_kind {
    const char *noun; // for one run
    const char *wall_time;
    // Sets the paths, locations and samples, which last until the next call.
    wattif_status (*load)(void *self, size_t index, struct noise_run *run, wattif_error *err);
    void (*close)(void *self);
};

// Set the first three, and zero the rest. The caller clears it even if it fails to open.
struct feed {
    const char *counters; // those wanted, with commas between them; NULL for all
    void (*tell_skipped)(struct feed *feed, const char *run, const char *why);
    size_t spare_bytes; // in which to keep runs, so as not to load them again
    const char *name;
    const struct feed_kind *kind;
    void *self;
    ARRAY(struct feed_run) runs;
    ARRAY(size_t) chosen; // the runs to be read
    struct map skipped;   // those that could not be; each was told once
    struct map estimated; // the counters that some run only estimates, by their address in `texts`
    struct notes warnings;
    bool is_stored;
    struct plan plan;    // of its newest campaign; zeroed if there is none
    size_t missing_runs; // of that plan
    struct run texts;
};

wattif_status feed_open_norc(struct feed *feed, const char *path, wattif_error *err);
// `campaign` is the id of one, "" for all, or NULL for the newest of each system. The store must
// outlast the feed.
wattif_status feed_open_stored(struct feed *feed, struct store *store, const char *name,
                               const char *campaign, wattif_error *err);
// The same for the newest of each system, as if the store held only these runs, oldest first.
wattif_status feed_open_among(struct feed *feed, struct store *store, const char *name,
                              const struct run *runs, size_t run_count, wattif_error *err);
void feed_clear(struct feed *feed);

// Chooses the quiet runs and those of a pattern, or of all if that is NULL. False when memory
// runs out.
bool feed_choose(struct feed *feed, const char *pattern);
struct noise_source feed_source(struct feed *feed);

// The event that gives this counter; "" if none does.
struct label event_behind(const char *counter);

// Whether the name is among those between the commas. Ignores letter case and "PAPI_".
bool list_has_name(const char *list, const char *name);

const char *without_papi(const char *counter);

#endif
