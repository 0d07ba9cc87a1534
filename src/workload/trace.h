// SPDX-License-Identifier: BSD-3-Clause
// Reading a trace: a summary of it, or its operations for replay.
#ifndef WATTIF_WORKLOAD_TRACE_H
#define WATTIF_WORKLOAD_TRACE_H

#include "base/text.h"
#include "workload/edits.h"
#include "workload/workload.h"

struct trace_summary {
    const char *format;
    struct label producer;
    uint32_t ranks;
    uint32_t hosts; // 0 if the trace names none
    uint64_t locations;
    uint64_t events;
    uint64_t sends;
    uint64_t receives;
    uint64_t bytes_sent;
    uint64_t bytes_received;
    uint64_t collectives;
    uint64_t handle_collectives; // those that create or destroy a communicator
    double span_seconds;         // from the first event to the last
    double recorded_seconds;     // from MPI_Init to MPI_Finalize; NAN if there is no MPI_Init

    // Sums over the ranks.
    double compute_seconds;
    double mpi_seconds;
    double unmodelled_seconds; // the part of mpi_seconds that a replay keeps as it is

    struct work_clock clock;
    bool knows_each_rank; // and so the next two
    double min_compute_seconds;
    double max_compute_seconds;

    wattif_error refusal; // why it cannot be replayed; empty if it can
};

struct trace_options {
    // Called now and then with the share that has been read. May be NULL.
    void (*progress)(void *context, double share);
    void *context;
    const struct job_edits *edits; // may be NULL; it must outlive the workload
    bool holds_on_demand;          // for a process that will replay only some ranks
    bool names_regions;            // in each OP_COMPUTE, which changes nothing else
};

// `path` is an OTF2 anchor file or its folder, or a BigSim folder. What a user should know of the
// trace goes in `notes`.
wattif_status trace_summarise(const char *path, const struct trace_options *options,
                              struct trace_summary *out, struct notes *notes, wattif_error *err);

// Memory does not grow with the trace's length: operations wait in a scratch file.
wattif_status trace_load(const char *path, const struct trace_options *options,
                         struct workload **out, struct notes *notes, wattif_error *err);

#endif
