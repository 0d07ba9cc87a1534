// SPDX-License-Identifier: BSD-3-Clause
// A trace's collectives. One record rarely tells a collective's sizes, so all members' records are
// gathered in scratch space, and the replay reads the outcome.
#ifndef WATTIF_WORKLOAD_OTF2_COLLECTIVES_H
#define WATTIF_WORKLOAD_OTF2_COLLECTIVES_H

#include "base/spill.h"
#include "workload/otf2/definitions.h"
#include "workload/otf2/record.h"

// Per-peer sizes that came with a collective. Peers are as the archive has them.
struct peer_sizes {
    ARRAY(struct round_message) to;
    ARRAY(struct round_message) from;
};

struct collective_store {
    const struct definitions *definitions;
    struct spill *spill;
    struct ledger *ledgers; // one for each communicator
    bool sizes_are_blocks;  // as EZTrace writes them, not Score-P
    bool lists_peer_sizes;  // as wattif does
    uint64_t estimated;     // Alltoallv calls whose traffic is a guess from their totals
    uint64_t incomplete;    // collectives that some member has not joined so far
};

// Sets up a zeroed store whose first field and flags are filled in. False when memory runs out.
bool collective_store_open(struct collective_store *store);
void collective_store_close(struct collective_store *store);

// Enters one rank's part, and completes `op`, which becomes OP_NOTHING if no message is needed.
// A rank's calls come in the order it started them, and ranks come one after another.
wattif_status collective_store_add(struct collective_store *store, uint32_t rank,
                                   const struct record *record, const struct peer_sizes *sizes,
                                   bool is_neighbourhood, struct op *op, wattif_error *err);

// False when memory runs out.
bool collective_store_get(const struct collective_store *store, const struct op *op,
                          struct collective_part *out);

void peer_sizes_clear(struct peer_sizes *sizes);

#endif
