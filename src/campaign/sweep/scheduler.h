// SPDX-License-Identifier: BSD-3-Clause
// What starts a campaign's jobs: Slurm, or a process on this host.
#ifndef WATTIF_CAMPAIGN_SWEEP_SCHEDULER_H
#define WATTIF_CAMPAIGN_SWEEP_SCHEDULER_H

#include "campaign/sweep/ledger.h"
#include "campaign/sweep/plan.h"

// Tasks with the same needs, about to become a job.
struct submission {
    const char *folder; // the campaign's
    const struct plan *plan;
    size_t job;
    json_t *tasks;
    const json_t *resources;
    const char *host;     // "" for any
    double limit_seconds; // of each task; 0 for the site's default
    bool has_learnt_limit;
};

enum answer {
    ANSWER_ACCEPTED,
    ANSWER_REJECTED,
    ANSWER_QUEUE_FULL, // fewer tasks, or later, may do
    ANSWER_UNKNOWN,    // the next query tells
};

struct scheduler_limits {
    size_t job_tasks;
    size_t submitted_tasks;
};

// Told of each task that the scheduler knows. Success is never told: only files prove that.
struct sightings {
    void *context;
    void (*add)(void *context, size_t job, size_t index, enum task_state state, const char *why);
};

struct scheduler {
    const char *name;
    const char *launcher;
    double grace_seconds; // for a result to appear after its job has gone
    double least_poll_seconds;
    double most_poll_seconds;
    bool is_serial; // one job at a time, which runs tasks of any kind in turn

    struct scheduler_limits (*limits)(void);
    // Sets each host's name in the object to "" if it is usable, and else to the reason.
    wattif_status (*hosts)(const json_t *system, json_t *hosts, wattif_error *err);
    void (*write_directives)(const struct submission *submission, FILE *script); // may be NULL
    // The job's script is in place.
    enum answer (*submit)(const struct submission *submission, struct label *id, wattif_error *why);
    wattif_status (*query)(const char *folder, const struct ledger *ledger,
                           struct sightings sightings, wattif_error *err);
    wattif_status (*cancel)(const char *folder, size_t job, wattif_error *err);
};

extern const struct scheduler local_scheduler;
extern const struct scheduler slurm_scheduler;

const struct scheduler *scheduler_find(const char *name); // NULL if there is none

// The script holds the site's lines and numbers of ours, but no parameter.
void scheduler_write_script(const struct scheduler *scheduler, const struct submission *submission,
                            FILE *script);

#endif
