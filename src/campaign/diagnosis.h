// SPDX-License-Identifier: BSD-3-Clause
// Why a run left no trace.
#ifndef WATTIF_CAMPAIGN_DIAGNOSIS_H
#define WATTIF_CAMPAIGN_DIAGNOSIS_H

#include "base/notes.h"
#include "base/process.h"

// For when no probe has given a reason: adds the likeliest, from the command's words and its end.
void diagnose_silence(char *const *command, struct process_end end, struct notes *reasons);

#endif
