// SPDX-License-Identifier: BSD-3-Clause
// The files of a campaign.
#ifndef WATTIF_CAMPAIGN_SWEEP_LAYOUT_H
#define WATTIF_CAMPAIGN_SWEEP_LAYOUT_H

// STORE.campaigns/NAME/   the lock, times.json, and `current`, a link to the newest
//     ID/                 plan.json, journal
//         jobs/           N.sh and N.json: job N's script and tasks
//         logs/           N-I.log: the output of its task I; N-I.failed: why that gave no result
//         done/           a file for each task whose run is in the store or its inbox

#include <string.h>

#include "base/files.h"
#include "base/text.h"

static inline struct path job_file(const char *folder, size_t job, const char *suffix)
{
    return path_join(folder, label_format("jobs/%zu.%s", job, suffix).text);
}

static inline struct path attempt_file(const char *folder, size_t job, size_t index,
                                       const char *suffix)
{
    return path_join(folder, label_format("logs/%zu-%zu.%s", job, index, suffix).text);
}

static inline struct path done_file(const char *folder, size_t task)
{
    return path_join(folder, label_format("done/%zu", task).text);
}

static inline const char *campaign_id(const char *folder)
{
    return basename(folder);
}

#endif
