// SPDX-License-Identifier: BSD-3-Clause
// The state of reading an archive.
#ifndef WATTIF_WORKLOAD_OTF2_READER_PRIVATE_H
#define WATTIF_WORKLOAD_OTF2_READER_PRIVATE_H

#include "base/notes.h"
#include "workload/otf2/archive.h"
#include "workload/otf2/stored.h"
#include "workload/otf2/threads.h"

struct reader {
    const struct trace_options *options;
    struct archive archive;
    struct stored_trace *trace;
    struct translator translator;
    struct event_reading events;
    struct trace_summary summary;
    // Which ranks' operations to keep: those wanted if that is given, else all or none.
    const bool *wanted;
    uint32_t wanted_count;
    bool keeps_all;
    bool is_eztrace;
    uint64_t announced_events;
};

// After the last event: fills in the summary, with its refusal if there is one, and notes doubts.
void reader_conclude(struct reader *reader, struct notes *notes);

#endif
