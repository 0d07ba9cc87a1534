// SPDX-License-Identifier: BSD-3-Clause
// The results of a recurring test, sorted into tracks of like runs and into rounds, such as nights.
#ifndef WATTIF_ANALYSE_ROUNDS_H
#define WATTIF_ANALYSE_ROUNDS_H

#include "record/run.h"

struct result {
    const char *group;    // a host, say
    const char *variant;  // results compare only if this is the same
    const char *campaign; // or ""
    double started_seconds;
    double number; // NAN if the run failed
};

// The repetitions of one track in one round.
struct visit {
    size_t track;
    size_t round; // 0 is the newest
    const char *campaign;
    double started_seconds; // of the first
    double number;          // the median, or NAN if all failed
};

// One variant in one group.
struct track {
    const char *group;
    const char *variant;
    const struct visit *visits; // oldest first
    size_t visit_count;
    bool is_left_behind; // newer rounds went on without it
};

// Zeroed, it is empty. Equal texts in it have the same address.
struct rounds {
    ARRAY(struct result) results;
    ARRAY(struct visit) visits;
    ARRAY(struct track) tracks; // a variant's lie together
    size_t count;
    double newest_seconds;
    double rhythm_seconds; // the usual time between visits, or NAN
    struct run texts;
};

void rounds_add(struct rounds *rounds, struct result result);
// Works out the rest from the results so far. False if memory has run out.
bool rounds_finish(struct rounds *rounds);
void rounds_clear(struct rounds *rounds);

#endif
