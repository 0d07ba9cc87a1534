// SPDX-License-Identifier: BSD-3-Clause
// Sorting the chosen runs into the sets that topics are about.
#ifndef WATTIF_REPORT_RUN_SETS_H
#define WATTIF_REPORT_RUN_SETS_H

#include "report/topics.h"

typedef ARRAY(const struct run *) run_set; // oldest first
typedef ARRAY(run_set) run_sets;           // the one with the newest run first

// What a run shares with the others of its set, or NULL to leave it out. A text that it makes up
// is kept in `texts`.
typedef const char *run_key(const struct run *run, struct run *texts);

// Both give false when memory runs out. The caller clears the zeroed `sets` in either case.
bool run_sets_of_source(const struct topic_source *source, run_key *key_of, run_sets *sets);
bool run_sets_of_set(const run_set *set, run_key *key_of, run_sets *sets);
void run_sets_clear(run_sets *sets);

static inline const struct run *run_set_newest(const run_set *set)
{
    return set->items[set->count - 1];
}

const char *run_key_host(const struct run *run, struct run *texts);

// Names up to `most` metrics that its newest runs have, the most telling first. Gives how many.
size_t run_set_metrics(const run_set *set, const char **names, size_t most);

#endif
