// SPDX-License-Identifier: BSD-3-Clause
// Loading the noise that wattif replay --noise names.
#ifndef WATTIF_CLI_REPLAY_REPLAY_NOISE_H
#define WATTIF_CLI_REPLAY_REPLAY_NOISE_H

#include "base/notes.h"
#include "replay/interruption_sources.h"

// Zeroed, it is no noise.
struct replay_noise {
    struct interruptions interruptions;
    char *name; // as it was given, but with the ids of runs
    uint32_t seeds;
};

// Takes the values of --noise and --seeds, or NULL. The caller clears `noise`, also on failure.
wattif_status replay_noise_load(const char *text, const char *seeds, struct replay_noise *noise,
                                struct notes *notes, wattif_error *err);
void replay_noise_clear(struct replay_noise *noise);

#endif
