// SPDX-License-Identifier: BSD-3-Clause
// A trace that has been read, as a workload whose operations wait in scratch space.
#ifndef WATTIF_WORKLOAD_OTF2_STORED_H
#define WATTIF_WORKLOAD_OTF2_STORED_H

#include "workload/otf2/translator.h"

enum { OPS_READ_AHEAD = 16 };

struct op_buffer {
    uint64_t address; // of the first; 0 if it is empty
    struct op ops[OPS_READ_AHEAD];
};

struct stored_trace {
    struct workload workload;
    const struct job_edits *edits;
    struct definitions definitions;
    struct collective_store collectives;
    struct spill *ops;
    struct rank_facts *facts;
    struct rank_times *recorded;
    bool *hides_receives;
    bool *held; // whether each rank's operations are in `ops`
    struct op_buffer *buffers;
};

// Empty but for its name; workload_destroy frees whatever is filled in later.
// NULL when memory runs out.
struct stored_trace *stored_trace_create(const char *name);

// With its loop's iterations.
uint64_t stored_trace_operations(const struct stored_trace *trace, uint32_t rank);

#endif
