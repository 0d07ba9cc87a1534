// SPDX-License-Identifier: BSD-3-Clause
// The changes that an explanation tries.
#ifndef WATTIF_REPLAY_REMEDIES_H
#define WATTIF_REPLAY_REMEDIES_H

#include "replay/account.h"
#include "replay/placement.h"

// A copy of a request with fixed seats, to be changed. `request` points to the two below it.
struct trial {
    struct replay_request request;
    struct machine machine;
    struct placement_rule rule;
    const struct account *account;
    size_t job;
    size_t first_rank;
    size_t all_ranks;
    double *rank_speed; // its maker frees it
    const char *change;
    bool is_moot; // the change has no bearing on this job
};

struct remedy_kind {
    const char *key;
    const char *change;
    bool is_bound;
    wattif_status (*apply)(struct trial *trial, wattif_error *err);
};

// The first is the ideal network.
extern const struct remedy_kind remedy_kinds[];
extern const size_t remedy_kind_count;

#endif
