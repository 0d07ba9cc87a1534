// SPDX-License-Identifier: BSD-3-Clause
// A tuning so far: its survey and its runs, which one file in its campaign's folder keeps.
#ifndef WATTIF_CAMPAIGN_TUNE_TUNING_H
#define WATTIF_CAMPAIGN_TUNE_TUNING_H

#include "campaign/tune/request.h"
#include "energy/panel.h"

struct tuning {
    const struct plan *plan;
    const char *folder;
    struct tune_request request;
    char **command;
    // `survey` (see survey.h); `covers`, `shared` and `is_estimate`, as the runs had them;
    // `spent_seconds` and `spent_joules`, warm-ups included; `fault`, why it stopped; and `runs`,
    // an array of {id, steps, seconds, joules, failure}. All joules have the base power in them.
    json_t *state;

    // What the search needs of that.
    const struct knob *knobs[SEARCH_MOST_AXES];
    double values[SEARCH_MOST_AXES][KNOB_MOST_VALUES + 1];
    struct search search;
    ARRAY(struct search_run) runs;
};

// With a NULL folder, or before its job has begun, it has no survey and no runs. The caller closes
// the zeroed tuning even after a failure.
wattif_status tuning_open(struct tuning *tuning, const struct plan *plan, const char *folder,
                          wattif_error *err);
void tuning_close(struct tuning *tuning);
wattif_status tuning_save(const struct tuning *tuning, wattif_error *err);

// Surveys this host, and fails as survey_make does. Runs from another host, or with other knobs or
// meters, cannot be compared with new ones, and are forgotten.
wattif_status tuning_survey(struct tuning *tuning, wattif_error *err);

// `failure` is "" for a run that counts.
wattif_status tuning_add(struct tuning *tuning, struct search_run run, const char *id,
                         const char *failure, wattif_error *err);

// Only those that differ from the baseline's.
struct knob_settings tuning_settings(const struct tuning *tuning, struct search_setting setting);
// The same as "cpu.frequency=2GHz,wait=passive", or "baseline".
struct reason tuning_describe(const struct tuning *tuning, struct search_setting setting);

struct tried_setting {
    struct search_outcome outcome; // of its runs that ended well
    const char *failure;           // or ""
};

// Each setting once, the baseline first. Gives how many there are.
size_t tuning_tried(const struct tuning *tuning, struct tried_setting tried[SEARCH_MOST_TRIALS]);

// Of the state; NAN if it has none.
double tuning_number(const struct tuning *tuning, const char *key);
bool tuning_is_estimate(const struct tuning *tuning);

// How many runs with the best setting save what the search has used; NAN if none do.
double tuning_payback_runs(const struct tuning *tuning, const struct search_result *result);

#endif
