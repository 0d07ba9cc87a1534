// SPDX-License-Identifier: BSD-3-Clause
// The results store: runs in one SQLite file, and an inbox of result files beside it.
#ifndef WATTIF_STORE_STORE_H
#define WATTIF_STORE_STORE_H

#include "base/files.h"
#include "record/run.h"

#define INBOX_SUFFIX ".inbox"

// WATTIF_STORE, or wattif/runs.db under XDG_DATA_HOME, as an absolute path.
struct path store_path(void);

struct store_receipt {
    bool is_merged;   // into the store itself
    struct path file; // that holds the run otherwise
    wattif_error why; // "" if it only waits in the inbox, as in a cluster job; else with the remedy
};

// Makes sure that the run is not lost. It fails only if no file can be written anywhere.
wattif_status store_keep(const char *path, const struct run *run, struct store_receipt *receipt,
                         wattif_error *err);

struct store;

// Opens it, and merges its inbox. One that does not exist reads as empty. What could not be merged
// is told in `notes`.
wattif_status store_open(const char *path, struct store **out, struct notes *notes,
                         wattif_error *err);
// The same, but the files in its inbox stay where they are.
wattif_status store_open_unmerged(const char *path, struct store **out, wattif_error *err);
// The same, but changes no file: what waits in the inbox is merged into a temporary copy.
wattif_status store_open_read_only(const char *path, struct store **out, wattif_error *err);
void store_close(struct store *store); // accepts NULL

// Zeroed, it matches all runs.
struct run_filter {
    const char *const *names; // any of them
    size_t name_count;
    const struct pair *where; // all of them: a parameter, a tag, or name, host, kind or status
    size_t where_count;
    double since_seconds;
    size_t newest; // only so many; 0 for all
};

struct run_id {
    char text[RUN_ID_LENGTH + 1];
};
typedef ARRAY(struct run_id) run_ids;

// WATTIF_EINPUT, with a suggestion, if no run has the name.
wattif_status store_check_name(struct store *store, const char *name, wattif_error *err);

// These two append, oldest first.
wattif_status store_find(struct store *store, const struct run_filter *filter, run_ids *ids,
                         wattif_error *err);
// `word` is "last" or a name, for the newest such run with its repetitions, or one run's id or
// the start of it. WATTIF_EINPUT, with a suggestion, if it means none.
wattif_status store_resolve(struct store *store, const char *word, run_ids *ids, wattif_error *err);

enum run_detail {
    DETAIL_SUMMARY, // labels, and the values and facts of the whole run
    DETAIL_VALUES,  // all but series, spans and attachments
    DETAIL_ALL,
};

// Fills a zeroed run, which the caller clears even after a failure.
wattif_status store_load(struct store *store, const char *id, enum run_detail detail,
                         struct run *run, wattif_error *err);

// One run's value of a metric. Its texts are valid during the call only.
struct metric_row {
    const char *id;
    double started_seconds;
    const char *group;  // its host, or the parameter or tag asked for; else ""
    const char *covers; // its FACT_COVERS if the metric is an energy or a power; else ""
    double number;
    enum source source;
};

// Visits the runs that ended well and have the metric for the whole run, oldest first. `by` is
// NULL, "host", or the key of a parameter or tag. `newest` counts only such runs. `visit` may
// not use the store.
wattif_status store_metric(struct store *store, const struct run_filter *filter, const char *metric,
                           const char *by,
                           void (*visit)(void *context, const struct metric_row *row),
                           void *context, wattif_error *err);

// All of them or none. They do not come back from an inbox.
wattif_status store_remove(struct store *store, const run_ids *ids, wattif_error *err);

#endif
