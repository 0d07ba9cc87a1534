// SPDX-License-Identifier: BSD-3-Clause
// An explanation as text, as JSON and in a run.
#ifndef WATTIF_CLI_REPLAY_EXPLANATION_H
#define WATTIF_CLI_REPLAY_EXPLANATION_H

#include "cli/output.h"
#include "record/run.h"
#include "replay/explanation.h"

// `job` is the workload that was explained.
void explanation_print(const struct explanation *explanation, const struct workload *job);
json_t *explanation_as_json(const struct explanation *explanation, const struct workload *job);
void explanation_add_values(const struct explanation *explanation, struct run *run);
void explanation_attach(const struct explanation *explanation, const struct workload *job,
                        struct run *run);

// The rest is shared by those.
struct explained_name {
    const char *key;
    const char *words;
};

extern const struct explained_name explanation_causes[CAUSES];
extern const struct explained_name explanation_waits[WAIT_CAUSES];

enum { MOST_BLAMED = 10, MOST_SENTENCES = 6 };

// Those with the most waiting of one cause, the most first.
struct blamed {
    uint32_t indices[MOST_BLAMED];
    size_t count;
    double total_seconds; // of all, listed or not
};

struct blamed explanation_blame(const struct waiting *waiting, size_t count, enum wait_cause cause);

// Returns how many there are.
size_t explanation_conclude(const struct explanation *explanation,
                            struct label sentences[MOST_SENTENCES]);

#endif
