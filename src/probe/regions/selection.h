// SPDX-License-Identifier: BSD-3-Clause
// A bounded choice among any number of visits, for a timeline.
#ifndef WATTIF_PROBE_REGIONS_SELECTION_H
#define WATTIF_PROBE_REGIONS_SELECTION_H

// Visits come in groups, such as those of one region. A visit's claim is its length divided by the
// square of its group's seats. So long visits win, and with them the outer ones, but a group that
// is a hundred times shorter than another still gets a tenth as many seats.

#include <stdbool.h>
#include <stdint.h>

enum { SELECTION_MOST_SEATS = 384 };

struct group {
    uint32_t seats;
    uint32_t id; // for its owner
};

struct visit {
    struct group *group;
    int64_t start;
    int64_t length;
};

// Set `capacity` and zero the rest.
struct selection {
    uint32_t capacity;
    uint32_t count;
    double weakest_claim; // 0 until it is full
    struct visit visits[SELECTION_MOST_SEATS];
};

static inline bool selection_wants(const struct selection *selection, struct visit visit)
{
    double seats = visit.group->seats + 1;
    return (double)visit.length > selection->weakest_claim * seats * seats;
}

void selection_offer(struct selection *selection, struct visit visit);

#endif
