// SPDX-License-Identifier: BSD-3-Clause
// The start and the end of a rank's recording.
#ifndef WATTIF_PROBE_LIFECYCLE_H
#define WATTIF_PROBE_LIFECYCLE_H

#include "probe/calls.h"
#include "probe/threads.h"

void lifecycle_attach(const struct handover *handover);
void lifecycle_start(struct thread *thread);
void lifecycle_finalizing(struct thread *thread);
void lifecycle_finalized(void);
void lifecycle_abort(struct thread *thread, int code);

// The current call is one that no rank of the job leaves before all have entered it.
static inline void lifecycle_meeting(const struct thread *thread)
{
    if (output_header.meeting_count < SPOOL_MEETINGS) {
        output_header.meetings[output_header.meeting_count++] = thread->call;
    }
}

#endif
