// SPDX-License-Identifier: BSD-3-Clause
// Predicts how long workloads take on a machine.
#ifndef WATTIF_REPLAY_REPLAY_H
#define WATTIF_REPLAY_REPLAY_H

#include "network/network.h"
#include "workload/workload.h"

struct placement_rule;

struct replay_request {
    const struct machine *machine;
    const struct network_model *model;
    struct workload *const *jobs;
    size_t job_count;
    const struct placement_rule *placement; // NULL seats the jobs one after another
    uint64_t seed;
    // Called now and then with the simulated time and the share of the ranks' operations that
    // have been done. May be NULL.
    void (*progress)(void *context, ps_t now, double share);
    void *context;
};

struct job_result {
    uint32_t ranks;
    uint32_t nodes;
    ps_t predicted_ps; // until the last rank ends
    // Means over the ranks; together, the mean time at which a rank ends.
    double compute_seconds;
    double communication_seconds;
    double unmodelled_seconds;
    // Those of collectives included, and handshakes not.
    uint64_t messages;
    uint64_t bytes;
};

struct replay_result {
    struct fabric fabric; // as built, with the traffic of each link
    uint32_t ranks_per_node;
    struct job_result *jobs;
    ps_t end_ps; // of the last job
    uint64_t events;
    uint64_t bytes_delivered; // to a receive that was posted for them
    uint64_t bytes_within_nodes;
    uint64_t bytes_between_nodes;
};

// Fails with WATTIF_ESTUCK, and says who waits for whom, if some rank cannot finish.
// The caller clears `out`, even after a failure.
wattif_status replay_run(const struct replay_request *request, struct replay_result *out,
                         wattif_error *err);
void replay_result_clear(struct replay_result *result);

#endif
