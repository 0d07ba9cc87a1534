// SPDX-License-Identifier: BSD-3-Clause
// The findings of wattif doctor.
#ifndef WATTIF_CLI_MEASURE_CHECKUP_H
#define WATTIF_CLI_MEASURE_CHECKUP_H

#include "sense/node/node.h"

enum topic {
    TOPIC_COUNTERS,
    TOPIC_ENERGY,
    TOPIC_GPUS,
    TOPIC_PROBES,
    TOPIC_STORE,
    TOPIC_CONTROLS,
    TOPICS,
};

struct finding {
    enum topic topic;
    struct label name;
    bool is_available;
    struct reason detail;
    struct reason remedy; // for an administrator, or ""
};

struct checkup {
    ARRAY(struct finding) findings;
    struct notes covers;   // the meters that a run's energy would sum
    struct notes requests; // each remedy once
    struct notes warnings;
    bool is_out_of_memory;
};

// It changes nothing on the machine. The caller clears the zeroed `checkup`, also on failure.
wattif_status checkup_make(struct checkup *checkup, wattif_error *err);
void checkup_clear(struct checkup *checkup);

#endif
