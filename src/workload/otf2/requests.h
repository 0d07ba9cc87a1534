// SPDX-License-Identifier: BSD-3-Clause
// The messages and collectives that a rank has under way, while it is translated.
#ifndef WATTIF_WORKLOAD_OTF2_REQUESTS_H
#define WATTIF_WORKLOAD_OTF2_REQUESTS_H

#include "workload/otf2/translator.h"

void requests_start(struct translator *translator, struct thread_state *thread,
                    const struct record *record);
void requests_complete(struct translator *translator, struct thread_state *thread,
                       const struct record *record);

// Waits for what the thread's blocking call has started.
void requests_end_call(struct translator *translator, struct thread_state *thread);

// After a call of MPI_Request_free.
void requests_note_free(struct translator *translator);

// At the rank's end.
void requests_abandon_all(struct translator *translator);

#endif
