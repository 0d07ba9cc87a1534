// SPDX-License-Identifier: BSD-3-Clause
// One collective to test with, as each of its members sees it.
#ifndef WATTIF_TESTS_COLLECTIVES_SAMPLE_H
#define WATTIF_TESTS_COLLECTIVES_SAMPLE_H

#include "base/text.h"
#include "workload/collective.h"

enum { MAX_MEMBERS = 320 };

struct sample {
    enum collective_kind kind;
    bool nonblocking;
    uint32_t size;
    uint32_t root;  // ignored if the kind has none
    uint64_t bytes; // of a block, or the mean where blocks may differ
    uint64_t seed;  // makes them differ, some being empty; 0 keeps them equal
};

// A call with the arrays it points to.
struct member_call {
    struct collective_call call;
    uint64_t offsets[MAX_MEMBERS + 1];
    uint64_t bytes_to[MAX_MEMBERS];
    uint64_t bytes_from[MAX_MEMBERS];
};

void sample_call(const struct sample *sample, uint32_t rank, struct member_call *out);
struct label sample_label(const struct sample *sample);

bool has_root(enum collective_kind kind);

#endif
