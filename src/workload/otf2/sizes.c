// SPDX-License-Identifier: BSD-3-Clause
// Block sizes from the totals in collective records.
#include "workload/otf2/sizes.h"

// The totals count N blocks, or N - 1 in place. Where both divide, the first is the likelier.
static uint64_t one_of_many(uint64_t total, uint32_t size)
{
    return total % size == 0 ? total / size : total / (size - 1);
}

static uint64_t scan_block(const struct collective_call *call, struct totals totals)
{
    uint64_t sum = totals.sent + totals.received;
    uint64_t block = sum / (call->size + 1);
    bool counts_own = call->kind == COLLECTIVE_SCAN &&
                      totals.received == (call->rank + 1) * block &&
                      totals.sent == (call->size - call->rank) * block;
    return counts_own ? block : sum / (call->size - 1);
}

uint64_t block_from_totals(const struct collective_call *call, struct totals totals,
                           bool sizes_are_blocks)
{
    bool is_root = call->rank == call->root;
    switch (call->kind) {
    case COLLECTIVE_BCAST:
    case COLLECTIVE_SCATTER:
        return is_root ? 0 : totals.received;
    case COLLECTIVE_GATHER:
    case COLLECTIVE_REDUCE:
        return is_root ? 0 : totals.sent;
    case COLLECTIVE_ALLREDUCE:
    case COLLECTIVE_ALLGATHER:
    case COLLECTIVE_ALLTOALL:
    case COLLECTIVE_REDUCE_SCATTER_BLOCK:
        return sizes_are_blocks ? totals.received : one_of_many(totals.sent, call->size);
    case COLLECTIVE_SCAN:
    case COLLECTIVE_EXSCAN:
        return sizes_are_blocks ? totals.sent : scan_block(call, totals);
    default:
        return 0;
    }
}

// In Allgatherv and Reduce_scatter one total is N times the member's block and the other is the
// sum of all blocks, the same for everyone. In place, both lack one of the member's blocks.
static uint32_t copies_of_block(const struct collective_call *call, const struct totals *members)
{
    bool gathers = call->kind == COLLECTIVE_ALLGATHERV;
    for (uint32_t i = 0; i < call->size; i++) {
        uint64_t copies = gathers ? members[i].sent : members[i].received;
        bool same_sum = gathers ? members[i].received == members[0].received
                                : members[i].sent == members[0].sent;
        if (copies % call->size != 0 || !same_sum) {
            return call->size - 1;
        }
    }
    return call->size;
}

void offsets_from_totals(const struct collective_call *call, const struct totals *members,
                         bool sizes_are_blocks, uint64_t *offsets)
{
    bool gathers = call->kind == COLLECTIVE_GATHERV || call->kind == COLLECTIVE_ALLGATHERV;
    uint32_t copies = 1;
    if (call->kind == COLLECTIVE_ALLGATHERV && !sizes_are_blocks) {
        copies = copies_of_block(call, members);
    } else if (call->kind == COLLECTIVE_REDUCE_SCATTER) {
        // EZTrace gives only the sum, which is then shared out evenly.
        copies = sizes_are_blocks ? call->size : copies_of_block(call, members);
    }
    offsets[0] = 0;
    for (uint32_t i = 0; i < call->size; i++) {
        offsets[i + 1] = offsets[i] + (gathers ? members[i].sent : members[i].received) / copies;
    }
}

uint64_t pair_from_totals(struct totals sender, struct totals receiver, double all_bytes)
{
    double share = all_bytes > 0 ? (double)receiver.received / all_bytes : 0;
    return (uint64_t)((double)sender.sent * share + 0.5);
}
