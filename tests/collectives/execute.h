// SPDX-License-Identifier: BSD-3-Clause
// Runs all members of a collective under the strictest semantics: a message moves only while
// both ends are in the rounds that post it.
#ifndef WATTIF_TESTS_COLLECTIVES_EXECUTE_H
#define WATTIF_TESTS_COLLECTIVES_EXECUTE_H

#include "collectives/sample.h"

struct outcome {
    uint64_t sent_bytes;
    uint64_t received_bytes;
    uint64_t reduced_bytes;
    bool heard_from[MAX_MEMBERS]; // by a chain of messages that all had bytes, Barrier aside
};

struct execution {
    const char *algorithm;
    struct member_call calls[MAX_MEMBERS];
    struct outcome outcomes[MAX_MEMBERS];
};

// Fails the running test on a deadlock, or on any breach of what collective.h promises.
void execute(const struct collective_set *set, const struct sample *sample, struct execution *out);

#endif
