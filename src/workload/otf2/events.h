// SPDX-License-Identifier: BSD-3-Clause
// Reads one location's events: counts them, and turns those of MPI into records.
#ifndef WATTIF_WORKLOAD_OTF2_EVENTS_H
#define WATTIF_WORKLOAD_OTF2_EVENTS_H

#include "workload/otf2/definitions.h"
#include "workload/otf2/record.h"
#include "workload/trace.h"

// Timestamps over all locations so far.
struct milestones {
    uint64_t first;
    uint64_t last;
    uint64_t first_init;    // the earliest end of MPI_Init; UINT64_MAX if there is none
    uint64_t last_finalize; // the latest start of MPI_Finalize; 0 if there is none
};

struct event_reading {
    OTF2_Reader *reader;
    const char *stem; // the archive's
    const struct definitions *definitions;
    bool needs_local_definitions;
    bool has_work;
    bool reports_all_regions;
    bool trusts_event_counts;
    struct trace_summary *summary;
    struct milestones milestones;
    // Told the number of events read, now and then.
    void (*progress)(void *context, uint64_t events);
    void *context;
};

typedef void record_sink(void *context, const struct record *record);

// `sink` may be NULL.
wattif_status events_read(struct event_reading *reading, const struct location *location,
                          record_sink *sink, void *context, wattif_error *err);

#endif
