// SPDX-License-Identifier: BSD-3-Clause
// The inside of a tuning's job: it runs one trial after another, all on this node.
#ifndef WATTIF_CAMPAIGN_TUNE_RUNNER_H
#define WATTIF_CAMPAIGN_TUNE_RUNNER_H

#include "campaign/tune/tuning.h"

struct trial {
    bool is_warmup;
    enum search_step step;
    struct search_run run;
    char id[RUN_ID_LENGTH + 1];   // "" unless it is stored
    struct label failure;         // of the program, or of setting its knobs
    wattif_error flaw;            // why the run proves nothing, and is made again
    const struct notes *warnings; // of its run, while that is told
};

// Goes on from the runs that the surveyed tuning has, tells of each new one, and stores the result.
// The caller holds the signals (base/process.h).
wattif_status runner_search(struct tuning *tuning,
                            void (*tell)(const struct tuning *tuning, const struct trial *trial),
                            wattif_error *err);

#endif
