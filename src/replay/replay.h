// SPDX-License-Identifier: BSD-3-Clause
// Predicts how long workloads take on a machine.
#ifndef WATTIF_REPLAY_REPLAY_H
#define WATTIF_REPLAY_REPLAY_H

#include "network/network.h"
#include "replay/traffic_matrix.h"
#include "workload/workload.h"

struct account;
struct interruptions;
struct lanes;
struct placement_rule;
struct timed_rank;

struct replay_request {
    const struct machine *machine;
    const struct network_model *model;
    struct workload *const *jobs;
    size_t job_count;
    const struct placement_rule *placement; // NULL seats the jobs one after another
    uint64_t seed;
    const struct interruptions *noise; // or NULL
    uint64_t noise_seed;
    const double *rank_hertz;    // for the ranks of all jobs; NULL for the machine's clock
    const double *rank_speed;    // a further factor on the computing of each; or NULL
    struct account *account;     // to be filled in, by a replay with no team; or NULL
    struct timed_rank *timeline; // likewise, for the ranks of `timeline_job`
    size_t timeline_job;
    struct lanes *lanes; // set by lanes_record alone
    // The processes that share the work, each making the same request. NULL for this one alone.
    struct team *team;
    ps_t end_ps; // when to stop; 0 for when the jobs have ended
    bool keeps_markers;
    bool counts_nodes;
    bool counts_ranks;
    uint64_t timer_frequency; // a marker after every so many operations of each job's rank 0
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
    struct traffic_matrix traffic; // of those bytes
    uint64_t tasks_not_run;        // of a task graph, for want of their message
    bool is_unfinished;            // when the replay stopped
};

struct rank_result {
    ps_t compute_ps;
    ps_t unmodelled_ps;
    ps_t end_ps;
    uint32_t node;
};

enum marker_kind { MARKER_BEGIN, MARKER_END, MARKER_TIMER, MARKER_PRINT };

struct marker {
    ps_t time;
    uint64_t operation; // how many the rank had done
    uint32_t job;
    uint32_t rank;
    uint16_t call; // a region's name, for workload_ops.name
    enum marker_kind kind;
};

// In a team, only the first process has all the links, traffic and markers.
struct replay_result {
    struct fabric fabric;       // as built, with the traffic of each link
    struct node_traffic *nodes; // if the request counts them
    struct rank_result *ranks; // of all jobs, if counted or some job was recorded; on every process
    uint32_t ranks_per_node;
    struct job_result *jobs;
    size_t job_count;
    ps_t end_ps;            // of the last job
    struct marker *markers; // in order of time
    size_t marker_count;
    uint64_t events;
    uint64_t bytes_delivered; // to a receive that was posted for them
    uint64_t bytes_between_nodes;
};

// Fails with WATTIF_ESTUCK, and says who waits for whom, if some rank cannot finish.
// The caller clears `out`, even after a failure.
wattif_status replay_run(const struct replay_request *request, struct replay_result *out,
                         wattif_error *err);
void replay_result_clear(struct replay_result *result);

// Refuses jobs that are all background traffic.
wattif_status replay_check_end(struct workload *const *jobs, size_t count, wattif_error *err);
bool replay_has_background(const struct replay_request *request);

// Ranks count over all jobs. This is the job's first, or for `job_count` the number of all.
size_t replay_ranks_before(const struct replay_request *request, size_t job);

// The first of the slowest that are not in the background, of which there must be one.
size_t replay_slowest_job(const struct replay_request *request, const struct replay_result *result);

// Notes the jobs that did not run to their end.
void replay_warn(const struct replay_request *request, const struct replay_result *result,
                 struct notes *notes);

#endif
