// SPDX-License-Identifier: BSD-3-Clause
// The experiment that follows a noise study: its best counters, without noise, for Extra-P.
#ifndef WATTIF_CAMPAIGN_SWEEP_FOLLOW_UP_H
#define WATTIF_CAMPAIGN_SWEEP_FOLLOW_UP_H

#include "campaign/sweep/plan.h"

struct follow_up {
    const struct plan *plan; // of the study; zeroed if it is not known
    const char *program;     // which stands in for the command then
    const char *name;
    const char *metric;
    const json_t *events; // their names
};

// Gives the text of its file, which the caller frees.
wattif_status follow_up_text(const struct follow_up *follow_up, char **text, wattif_error *err);

#endif
