// SPDX-License-Identifier: BSD-3-Clause
// A live policy: a table of functions that sees each interval of a run and answers with settings.
#ifndef WATTIF_POLICY_H
#define WATTIF_POLICY_H

// `wattif run --policy ./mine.so` loads a library that defines `wattif_policy_table`, once on each
// host, and calls it from one thread outside the program. wattif reads the sensors, sets the knobs,
// stores the decisions and puts the machine back, so a policy needs no I/O and links nothing.
//
// Each structure starts with its size as its writer compiled it, and grows only at its end.
// A number that is not known is NAN.

#include <stddef.h>

#include <wattif/status.h>

#ifdef __cplusplus
extern "C" {
#endif

// Places in `knobs` and `settings`. Values are in hertz or watts, and turbo is 0 or 1.
typedef enum {
    WATTIF_CPU_FREQUENCY,
    WATTIF_CPU_TURBO,
    WATTIF_CPU_UNCORE,
    WATTIF_CPU_POWER,
    WATTIF_GPU_FREQUENCY,
    WATTIF_GPU_MEMORY_FREQUENCY,
    WATTIF_GPU_POWER,
} wattif_knob;

#define WATTIF_KNOB_BIT(knob) (1U << (knob))

typedef struct {
    size_t size;
    const char *name;     // "cpu.frequency"
    const double *values; // ascending
    size_t count;         // 0 if it cannot be changed during this run
    double present;       // what a run that leaves it alone gets
    const char *why;      // it cannot be changed, with the remedy
} wattif_knob_range;

// It stays valid until `finish` returns.
typedef struct {
    size_t size;
    const char *options; // what follows the colon in "NAME:OPTIONS", or ""
    double max_slowdown; // 0.05 for 5%
    const wattif_knob_range *const *knobs;
    size_t knob_count;
    const char *spool; // the folder that the probes in the program see, or ""
} wattif_policy_setup;

// What `start` asks for. It comes zeroed.
typedef struct {
    size_t size;
    void *self;              // is passed to the other functions
    double interval_seconds; // between decisions; 0 means 0.1
    // A WATTIF_KNOB_BIT for each knob that it may set. They are journalled before the program
    // starts, and put back whoever writes them. Those that cannot be changed are passed over.
    unsigned knobs;
    char warning[512]; // is stored with the run
} wattif_policy_plan;

// A side waits when it works for less than a tenth of the interval.
typedef enum {
    WATTIF_STATE_IDLE,
    WATTIF_STATE_CPU_IDLE,
    WATTIF_STATE_GPU_IDLE,
    WATTIF_STATE_CPU_SPINNING, // on the GPU
    WATTIF_STATE_BUSY,
} wattif_state;

// Means over the interval that has just ended, on this host.
typedef struct {
    size_t size;
    double elapsed_seconds; // since the start
    double interval_seconds;
    wattif_state state;
    double cpu_cores;       // that the job kept busy
    double spinning_cores;  // those of them that only waited for a GPU
    double waiting_threads; // in CUDA's synchronising calls, whether they spin or sleep
    double gpu_share;       // of the time that the busiest GPU worked; up to a second late
    double progress_per_s;  // synchronising calls that returned
    double watts;           // all that is metered
    double cpu_watts;
    double gpu_watts; // up to a second late
} wattif_snapshot;

// It comes holding the last decision.
typedef struct {
    size_t size;
    // One for each knob. The nearest value in its range is taken, and NAN leaves it as it was
    // found.
    double *settings;
    char reason[96]; // "the GPU is idle"; with numbers in it, each would be a new decision
} wattif_decision;

// Takes a policy's own results.
typedef struct wattif_policy_report {
    size_t size;
    // Stores an estimate, which is summed over hosts. `how` says how it was made, or why it is NAN.
    void (*estimate)(const struct wattif_policy_report *report, const char *metric, double number,
                     const char *how);
    void (*warn)(const struct wattif_policy_report *report, const char *sentence);
    void *context; // wattif's
} wattif_policy_report;

// Any function but `start` may be NULL.
typedef struct {
    size_t size;
    const char *name;
    const char *summary;
    // Whether the options are right, before anything runs. Without it, the policy takes none.
    wattif_status (*check)(const char *options, wattif_error *err);
    // A failure keeps the program from starting, and `finish` is then not called.
    wattif_status (*start)(const wattif_policy_setup *setup, wattif_policy_plan *plan,
                           wattif_error *err);
    // Without it, no sensor is read.
    void (*decide)(void *self, const wattif_snapshot *snapshot, wattif_decision *decision);
    // Frees `self`.
    void (*finish)(void *self, const wattif_policy_report *report);
} wattif_policy;

WATTIF_API extern const wattif_policy wattif_policy_table;

#ifdef __cplusplus
}
#endif

#endif
