// SPDX-License-Identifier: BSD-3-Clause
// The MPI job that makes network noise, as the generator sees it.
#ifndef WATTIF_NOISE_TALKERS_H
#define WATTIF_NOISE_TALKERS_H

// Its rank 0 reads lines of "BYTES MICROSECONDS" and answers each with TALKERS_REPLY and the bytes
// that all ranks have sent. The job ends with its input, and so with whoever started it.

#include <stdint.h>
#include <sys/types.h>

#include "noise/placement.h"

// The ranks' arguments are the list of their CPUs and, if they are to give way, this.
#define TALKERS_GIVE_WAY "idle"
#define TALKERS_REPLY "wattif-sent "

enum { TALKERS_MOST_BYTES = 64 << 20 };

// Zeroed, there is no job.
struct talkers {
    pid_t launcher;
    int line;
};

// Returns when all ranks are ready. Stop it even after a failure.
wattif_status talkers_start(struct talkers *talkers, const struct noise_placement *placement,
                            wattif_error *err);
void talkers_stop(struct talkers *talkers);

wattif_status talkers_exchange(int line, size_t bytes, double seconds, uint64_t *sent_bytes,
                               wattif_error *err);

#endif
