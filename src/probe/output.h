// SPDX-License-Identifier: BSD-3-Clause
// This rank's trace file in the spool. Any thread may call these; none prints or changes errno.
#ifndef WATTIF_PROBE_OUTPUT_H
#define WATTIF_PROBE_OUTPUT_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

#include "record/spool.h"

// True from output_open until the file is closed or a write fails.
extern atomic_bool output_is_open;

// The caller fills it in, and may change it until the file is closed.
extern struct spool_header output_header;

void output_open(const char *spool);
void output_block(enum spool_block_kind kind, uint64_t subject, const void *data, size_t bytes);

// Says how the recording has ended, unless output_close comes to say otherwise.
void output_mark(enum spool_state state, const char *reason);
// Ends the recording for good. Only the first call has an effect.
void output_close(enum spool_state state, const char *reason);

extern atomic_bool output_lacked_memory;

static inline void output_no_memory(void)
{
    output_lacked_memory = true;
    output_close(SPOOL_STOPPED, "stopped recording: out of memory");
}

#endif
