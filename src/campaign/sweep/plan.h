// SPDX-License-Identifier: BSD-3-Clause
// All that a campaign will run. The runner knows only this, whatever made it.
#ifndef WATTIF_CAMPAIGN_SWEEP_PLAN_H
#define WATTIF_CAMPAIGN_SWEEP_PLAN_H

#include "store/json.h"
#include "store/store.h"

enum { PLAN_MOST_RUNS = 100000 };

// Every run of a campaign has this tag, and the experiment's parameters as its own.
#define TAG_CAMPAIGN "campaign"

// A view of `json`, which is what the campaign's folder keeps. Texts are "" if not given.
// Its key `experiment`, if it has one, holds the keys of the file from which it was made.
struct plan {
    json_t *json;
    const char *name;
    const char *source;    // the experiment's file
    const char *directory; // in which the commands run
    const char *metric;
    const char *prologue;
    const char *epilogue;
    int repeat;
    int retries;
    int warmup;
    int seed;
    int is_by_host;
    json_t *system; // see system.h
    json_t *hosts;  // their names; filled by the runner if is_by_host
    // Objects with the arrays `command` and `options` (for wattif run), the objects `parameters`,
    // `environment` and `resources`, and `batch`: the first point that it is a repetition of.
    // If the experiment has noise, `noise` is the point's pattern.
    json_t *points;
};

// Takes the reference, which may be NULL. The caller clears the plan even after a failure.
wattif_status plan_adopt(struct plan *plan, json_t *json, wattif_error *err);
void plan_clear(struct plan *plan);

wattif_status plan_load(const char *folder, struct plan *plan, wattif_error *err);
wattif_status plan_save(const char *folder, const struct plan *plan, wattif_error *err);

// Then its one task is a whole search; see campaign/tune/request.h.
bool plan_is_tuning(const struct plan *plan);

// Whether they measure the same. Limits of time and memory, retries and the account may differ.
bool plan_matches(const struct plan *a, const struct plan *b);

// A task is one planned run. They are numbered in the order in which they start: each repetition
// is a round through all points and hosts, shuffled anew.
struct task {
    const json_t *point;
    size_t point_index;
    size_t host_index;
    const char *host; // "" for any
    size_t repetition;
};

size_t plan_task_count(const struct plan *plan);
struct task plan_task(const struct plan *plan, size_t number);

// How often it executes its command, warm-up included.
int task_executions(const struct plan *plan, struct task task);

// "ranks=2 size=100 on node7, repetition 3"
struct label task_describe(const struct plan *plan, struct task task);

#endif
