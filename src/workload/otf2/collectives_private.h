// SPDX-License-Identifier: BSD-3-Clause
// How an archive's collectives lie in scratch space.
#ifndef WATTIF_WORKLOAD_OTF2_COLLECTIVES_PRIVATE_H
#define WATTIF_WORKLOAD_OTF2_COLLECTIVES_PRIVATE_H

#include "workload/otf2/collectives.h"
#include "workload/otf2/sizes.h"

struct instance {
    uint32_t number;
    uint32_t root;
    uint32_t joined;
    uint32_t kind;
    uint64_t block_bytes;
    uint64_t vectors; // the members' totals, then the offsets; 0 if the kind needs neither
};

// Followed by the messages, sends first.
struct list_header {
    uint32_t number;
    uint32_t sends;
    uint32_t receives;
};

enum { INSTANCE, LIST }; // in op.collective.detail

#endif
