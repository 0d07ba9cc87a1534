// SPDX-License-Identifier: BSD-3-Clause
// Topics: what the page shows of several runs together, such as a sweep.
#ifndef WATTIF_REPORT_TOPICS_H
#define WATTIF_REPORT_TOPICS_H

#include "store/json.h"
#include "store/store.h"

struct topic_source {
    struct store *store;
    const struct run *runs; // the chosen ones, oldest first, with DETAIL_SUMMARY
    size_t run_count;
    const char *norc_path; // of NORC's results, to show as a study; may be NULL
    struct notes *notes;   // gets what is left out of those
};

struct topic_kind {
    const char *name; // as its script gives it to `topicViews`
    // Appends an object for each topic that the runs hold, the most telling first, and no more than
    // a page can bear. Each has a `name`, and an `id` too if names may repeat. Runs that make no
    // sense as a topic are no failure.
    wattif_status (*gather)(const struct topic_source *source, json_t *topics, wattif_error *err);
};

extern const struct topic_kind study_topic;
extern const struct topic_kind what_ifs_topic;
extern const struct topic_kind compare_topic;
extern const struct topic_kind history_topic;
extern const struct topic_kind sweep_topic;

// Gives each topic the key `left_out`: how many more of its kind there was no room for.
void topics_tell_left_out(json_t *topics, size_t count);

// An object with each kind's array under its name. The caller releases it, even after a failure.
wattif_status topics_gather(const struct topic_source *source, json_t **out, wattif_error *err);

#endif
