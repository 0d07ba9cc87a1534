// SPDX-License-Identifier: BSD-3-Clause
// Which members of a fleet are worse than their past or their peers, or have not reported.
#ifndef WATTIF_ANALYSE_HEALTH_H
#define WATTIF_ANALYSE_HEALTH_H

#include "analyse/rounds.h"

enum finding_kind {
    FINDING_PAST,
    FINDING_PEERS,
    FINDING_FAILED,
    FINDING_MISSING,
    FINDING_FLEET,
    FINDING_OVERDUE,
    FINDING_KINDS,
};
extern const char *const finding_kind_names[FINDING_KINDS];

// Its texts belong to the rounds.
struct finding {
    enum finding_kind kind;
    const char *group; // NULL for the whole fleet
    const char *variant;
    double ratio;         // of the metric to what it should be; else NAN
    size_t rounds;        // that show it
    double since_seconds; // the first of those, or the last result of what is missing
};

struct health {
    ARRAY(struct finding) findings; // by group, the whole fleet's first
    // Of the tracks that have a current result.
    size_t current_count;
    size_t count_with_past;
    size_t count_with_peers;
    bool is_overdue;
};

struct health_request {
    bool is_better_higher;
    double now_seconds;
    bool alerts_overdue;
};

// False when memory runs out. The caller frees the findings of the zeroed `health` in either case.
bool health_check(const struct rounds *rounds, struct health_request request,
                  struct health *health);

#endif
