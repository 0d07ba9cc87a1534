// SPDX-License-Identifier: BSD-3-Clause
// What has become of each task: a journal of events, which every tracker replays.
#ifndef WATTIF_CAMPAIGN_SWEEP_LEDGER_H
#define WATTIF_CAMPAIGN_SWEEP_LEDGER_H

#include <stdio.h>

#include "base/files.h"
#include "store/json.h"

enum task_state {
    TASK_PLANNED,
    TASK_WAITING,
    TASK_RUNNING,
    TASK_VANISHED, // from the queue, but its result may yet appear
    TASK_DONE,
    TASK_FAILED,
    TASK_TIMED_OUT,
    TASK_SUSPENDED,
    TASK_LOST,
    TASK_CANCELLED,
    TASK_REJECTED,
    TASK_MISSING, // its host is down
    TASK_STATES,
};

// The words for these in files, which never change.
extern const char *const task_state_names[TASK_STATES];
enum task_state task_state_named(const char *name); // TASK_FAILED if none is

static inline bool task_is_submitted(enum task_state state)
{
    return state > TASK_PLANNED && state < TASK_DONE;
}

struct task_record {
    enum task_state state;
    const char *why; // never NULL
    size_t job;      // the last that had it, from 1; or 0
    size_t index;    // in that job
    int attempts;    // since the campaign was last resumed
    bool has_outgrown_estimate;
    double since_seconds; // the date of its last event
    double seconds;       // that it took, if it is done
};

// Tasks that were submitted together.
struct job {
    json_t *tasks;  // their numbers
    const char *id; // the scheduler's; "" until it is known to have accepted the job
    bool has_learnt_limit;
};

struct ledger {
    struct task_record *tasks;
    size_t task_count;
    ARRAY(struct job) jobs; // job N is at N - 1
    bool is_cancelled;

    bool is_read_only; // then it needs no lock, and changes stay in memory

    struct path path;
    FILE *file;
    off_t read_bytes;
    json_t *texts;
    bool is_out_of_memory;
};

// The caller closes the zeroed ledger even after a failure. All other calls need the campaign's
// lock, and each turn with it starts with ledger_read and ends with ledger_commit.
wattif_status ledger_open(struct ledger *ledger, const char *folder, size_t task_count,
                          wattif_error *err);
void ledger_close(struct ledger *ledger);
wattif_status ledger_read(struct ledger *ledger, wattif_error *err);
wattif_status ledger_commit(struct ledger *ledger, wattif_error *err);

// The events. A new job gets the next number; going back to TASK_PLANNED costs no attempt.
void ledger_submit(struct ledger *ledger, json_t *tasks, bool has_learnt_limit);
void ledger_accept(struct ledger *ledger, size_t job, const char *id);
void ledger_change(struct ledger *ledger, size_t task, enum task_state state, const char *why,
                   double seconds);
void ledger_resume(struct ledger *ledger);
void ledger_cancel(struct ledger *ledger);

// For waiting and running, which change too often to write down.
void ledger_observe(struct ledger *ledger, size_t task, enum task_state state, const char *why);

static inline size_t job_task(const json_t *tasks, size_t index)
{
    return (size_t)json_integer_value(json_array_get(tasks, index));
}

#endif
