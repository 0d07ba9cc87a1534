// SPDX-License-Identifier: BSD-3-Clause
// CUPTI's records, totalled by name.
#ifndef WATTIF_PROBE_CUDA_TOTALS_H
#define WATTIF_PROBE_CUDA_TOTALS_H

#include "probe/cuda/cupti.h"
#include "probe/regions/selection.h"
#include "record/run.h"

enum { RECENT_WAITS = 128 };

// Zeroed, it is empty. One thread at a time.
struct totals {
    struct map index; // a hash of kind and name to a place in `activities`
    ARRAY(struct activity *) activities;
    struct selection selection;
    uint64_t lost_records;

    // Not yet counted, since a later record may show that one lay inside another.
    struct call_record recent_waits[RECENT_WAITS];
    size_t wait_count;
};

void totals_add_record(struct totals *totals, const void *record);

// Call once, at the end. `epoch_seconds` is when CUPTI's clock was at `epoch_ns`, since 1970.
void totals_report(struct totals *totals, struct run *piece, struct scope scope,
                   double epoch_seconds, uint64_t epoch_ns);
void totals_report_unavailable(struct run *piece, struct scope scope, const char *reason);

#endif
