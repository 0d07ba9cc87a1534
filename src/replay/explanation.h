// SPDX-License-Identifier: BSD-3-Clause
// Why a job takes as long as it does, and what would help, found by replaying it with changes.
#ifndef WATTIF_REPLAY_EXPLANATION_H
#define WATTIF_REPLAY_EXPLANATION_H

#include "base/text.h"
#include "replay/account.h"
#include "replay/replay.h"

// A path's parts, with the computation beyond the ranks' mean set apart.
enum { CAUSE_IMBALANCE = PATH_PARTS, CAUSE_SERIALISATION, CAUSES };

enum { EXPLANATION_MOST_REMEDIES = 9 };
#define EXPLANATION_TOLERANCE 0.05     // the slowdown that latency may cause
#define EXPLANATION_MOST_LATENCY_S 1.0 // that is tried

struct remedy {
    const char *key;
    const char *change; // such as "twice the bandwidth"
    bool is_bound;      // a limit, which nobody can buy
    ps_t predicted_ps;
};

// The caller zeroes it, sets account.job, and has a replay fill in the account.
struct explanation {
    struct account account;
    struct cause {
        unsigned kind; // a path_part, or one of the above
        ps_t ps;
    } causes[CAUSES]; // the one to blame first; they sum to the critical path
    uint32_t busiest_rank;
    struct label busiest_link; // the caller's to fill in; "" if no link carried anything
    double mean_work_ps;
    // As the POP centre defines them; NAN for a job that does not compute.
    double load_balance;
    double serialisation;
    double transfer;
    struct remedy remedies[EXPLANATION_MOST_REMEDIES]; // the fastest first
    size_t remedy_count;
    // The most that was added to every link's latency within the tolerance; INFINITY if all was.
    double tolerated_latency_s;
    uint32_t replays;
};

// `request` is the one that filled in the account. A change that cannot be replayed is noted and
// left out.
wattif_status explanation_make(const struct replay_request *request, struct explanation *out,
                               struct notes *notes, wattif_error *err);

#endif
