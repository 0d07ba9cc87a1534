// SPDX-License-Identifier: BSD-3-Clause
// Loading the runs that a word on the command line means.
#ifndef WATTIF_CAMPAIGN_STORED_RUNS_H
#define WATTIF_CAMPAIGN_STORED_RUNS_H

#include "analyse/repetitions.h"
#include "store/store.h"

// `word` is as for store_resolve. Only the newest run gets more than DETAIL_VALUES. The caller
// clears the zeroed list, also on failure.
wattif_status stored_runs_load(struct store *store, const char *word, enum run_detail detail,
                               runs *list, wattif_error *err);

// Gives the trace of the run that `word` names, unless there is a file of that name or no such run;
// then it gives `word`.
wattif_status stored_runs_find_trace(const char *word, struct path *trace, wattif_error *err);

// Passes on the status of reading a trace, and adds the remedy if its path is not there.
wattif_status stored_runs_advise(const char *path, wattif_status status, wattif_error *err);

#endif
