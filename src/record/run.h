// SPDX-License-Identifier: BSD-3-Clause
// A run in memory: one execution or replay, with its labels and all that was measured of it.
#ifndef WATTIF_RECORD_RUN_H
#define WATTIF_RECORD_RUN_H

#include <stdint.h>

#include "base/map.h"
#include "base/notes.h"
#include "record/series.h"

// Ordered so that a sum of values has the highest source among them.
enum source { SOURCE_MEASURED, SOURCE_ESTIMATED, SOURCE_PREDICTED, SOURCE_UNAVAILABLE, SOURCES };

enum part_kind {
    PART_WHOLE,
    PART_REGION,   // named by its path: "solve/exchange"
    PART_MPI,      // a function: "MPI_Send"
    PART_KERNEL,   // on a GPU
    PART_COPY,     // to, from or within a GPU, named by its direction
    PART_WAIT,     // for a GPU, named by the function
    PART_METER,    // "package-0"
    PART_JOB,      // of a replay
    PART_DECISION, // of a policy, as a span until the next: "gpu.frequency=900MHz: the GPU is idle"
    PART_TRIAL,    // of a tuning, named by its settings
    PART_KINDS,
};

enum run_status { RUN_OK, RUN_FAILED, RUN_KILLED, RUN_INTERRUPTED, RUN_STATUSES };

// The words for these in files and in the store, which never change.
extern const char *const source_names[SOURCES];
extern const char *const part_kind_names[PART_KINDS];
extern const char *const run_status_names[RUN_STATUSES];

enum { SCOPE_ALL = -1, RUN_ID_LENGTH = 12 };

// What a value is about. "" and SCOPE_ALL mean all hosts, ranks or threads together.
struct scope {
    const char *host;
    int32_t rank;
    int32_t thread;
    enum part_kind kind;
    const char *part;
};

#define WHOLE_RUN ((struct scope){"", SCOPE_ALL, SCOPE_ALL, PART_WHOLE, ""})

static inline struct scope scope_of_rank(const char *host, int32_t rank)
{
    return (struct scope){host, rank, SCOPE_ALL, PART_WHOLE, ""};
}

static inline struct scope scope_of_host(const char *host)
{
    return scope_of_rank(host, SCOPE_ALL);
}

static inline struct scope scope_part(struct scope scope, enum part_kind kind, const char *part)
{
    return (struct scope){scope.host, scope.rank, scope.thread, kind, part};
}

static inline bool scope_is_whole_run(struct scope scope)
{
    return !*scope.host && scope.rank == SCOPE_ALL && scope.thread == SCOPE_ALL &&
           scope.kind == PART_WHOLE;
}

// The unit is in the name. An event's count outside MPI has this after the event's name.
#define OUTSIDE_MPI "_outside_mpi"

struct value {
    struct scope scope;
    const char *name;
    double number; // NAN if it is unavailable
    enum source source;
    const char *note; // why it is unavailable or only an estimate; else ""
};

struct pair {
    const char *key;
    const char *text;
};

// Something known of a host, or of the run if `host` is "": its CPU, its kernel.
struct fact {
    const char *host;
    const char *key;
    const char *text;
};

// The meters that energy_joules sums, with ", " between them.
#define FACT_COVERS "energy_covers"
// Why other jobs were on those meters; absent if there was no sign of any.
#define FACT_SHARED "energy_shared"

// A host has each knob that held there as a fact of the knob's name. This one says why another
// knob or the policy did not; the run then has a warning too.
#define FACT_KNOB_FAILURE "knob_failure"

// The id of the first of the replays that one command made, if it made several.
#define FACT_WHAT_IFS "what_ifs"

// Where events were counted, unless that was in user space alone.
#define FACT_DOMAINS "counted_in"

// Whether it is an energy or a power, and so means nothing without FACT_COVERS.
bool metric_is_metered(const char *name);

// One quantity over time.
struct run_series {
    const char *host;
    const char *device; // "package-0", "gpu-1", "node"
    const char *name;   // "power_watts"
    ARRAY(struct point) points;
};

// One visit of a region, or one GPU activity. Only a bounded selection is kept, for timelines.
struct span {
    struct scope scope;
    double start_seconds;
    double end_seconds;
};

typedef ARRAY(struct pair) pairs;

// A zeroed run is empty. It owns all its strings, which come from run_text. Times of points and
// spans count from `started_seconds`, so in a piece of a run, where that is 0, from 1970.
struct run {
    char id[RUN_ID_LENGTH + 1];
    char batch[RUN_ID_LENGTH + 1]; // the id of the first of its repetitions
    // The functions below cannot fail, but drop what there is no memory for and set this.
    bool is_out_of_memory;
    const char *kind; // "run", "replay" or "sample"
    const char *name;
    const char *host;  // where it was started
    const char *trace; // the absolute path of its trace, or ""
    ARRAY(const char *) command;
    double started_seconds; // since 1970
    enum run_status status;
    int exit_status;
    pairs tags;
    pairs parameters;

    ARRAY(struct value) values;
    ARRAY(struct fact) facts;
    ARRAY(struct run_series) series;
    ARRAY(struct span) spans;
    pairs attachments;  // JSON documents by name, for the report to draw
    struct notes notes; // warnings

    struct map texts;
    struct map value_index;
};

// Gives an empty run a new id, this host and the present time, and "" for its other texts.
void run_begin(struct run *run, const char *kind);
void run_clear(struct run *run);

// The run's own copy. Equal texts get the same pointer.
const char *run_text(struct run *run, const char *text);

// Adds or replaces.
void run_put(struct run *run, struct value value);
void run_measured(struct run *run, struct scope scope, const char *name, double number);
void run_unavailable(struct run *run, struct scope scope, const char *name, const char *reason);

// Combines it with the value that is there: the larger if the name starts with "max_", the smaller
// for "min_", and otherwise the sum.
void run_add(struct run *run, struct value value);

// NULL if there is none. Valid until a value is added.
const struct value *run_find(const struct run *run, struct scope scope, const char *name);
// NAN if there is none, or it is unavailable.
double run_number(const struct run *run, struct scope scope, const char *name);

// These add or replace.
void run_set_pair(struct run *run, pairs *list, const char *key, const char *text);
void run_set_fact(struct run *run, const char *host, const char *key, const char *text);
// These give NULL if there is none.
const char *pairs_find(const pairs *list, const char *key);
const char *run_fact(const struct run *run, const char *host, const char *key);
const char *run_any_fact(const struct run *run, const char *key); // of the run, or of any host

void run_add_word(struct run *run, const char *word); // to its command
void run_add_span(struct run *run, struct span span);
void run_attach(struct run *run, const char *name, const char *json); // adds or replaces
void run_add_series(struct run *run, const char *host, const char *device, const char *name,
                    const struct point *points, size_t count);

#endif
