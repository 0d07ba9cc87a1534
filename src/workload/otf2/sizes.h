// SPDX-License-Identifier: BSD-3-Clause
// What a collective's two recorded totals say about its blocks. Score-P counts bytes over all
// peers, and leaves out a rank's own block where MPI_IN_PLACE was used, without saying so.
#ifndef WATTIF_WORKLOAD_OTF2_SIZES_H
#define WATTIF_WORKLOAD_OTF2_SIZES_H

#include "workload/collective.h"

struct totals {
    uint64_t sent;
    uint64_t received;
};

// The block size that one member's totals imply, or 0 if only the others can tell.
// `call` gives the kind, size, rank and root.
uint64_t block_from_totals(const struct collective_call *call, struct totals totals,
                           bool sizes_are_blocks);

// Fills offsets[0] to offsets[size] of a kind that has them, from all members' totals.
void offsets_from_totals(const struct collective_call *call, const struct totals *members,
                         bool sizes_are_blocks, uint64_t *offsets);

// A guess at what one member of an Alltoallv sent to another: senders spread their bytes in
// proportion to what each receiver got. `all_bytes` is the sum received by all.
uint64_t pair_from_totals(struct totals sender, struct totals receiver, double all_bytes);

#endif
