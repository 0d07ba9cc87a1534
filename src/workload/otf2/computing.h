// SPDX-License-Identifier: BSD-3-Clause
// The translator's handling of the time between MPI calls, and of the TRACER_ regions in it.
#ifndef WATTIF_WORKLOAD_OTF2_COMPUTING_H
#define WATTIF_WORKLOAD_OTF2_COMPUTING_H

// Directives act on TraceR's tasks. Computing is cut into tasks wherever a region is entered or a
// TRACER_ region is left, and each point-to-point record is one too.

#include "workload/otf2/translator.h"

// Whether the edits depend on where tasks begin.
bool computing_needs_tasks(const struct job_edits *edits);

void computing_end_task(struct translator *translator);
void computing_write(struct translator *translator);

// What the trace's clock counted before a call or a TRACER_ region's edge, in place of the time
// since the last.
void computing_add_work(struct translator *translator, struct thread_state *thread, uint64_t work);

// A RECORD_REGION_*.
void computing_on_region(struct translator *translator, const struct record *record);

// After the operation of a point-to-point task.
void computing_after_message(struct translator *translator);

#endif
