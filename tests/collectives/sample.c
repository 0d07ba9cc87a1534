// SPDX-License-Identifier: BSD-3-Clause
// Makes the members' calls of a sample.
#include "collectives/sample.h"

#include <assert.h>
#include <inttypes.h>

#include "base/random.h"
#include "workload/collectives/blocks.h"

bool has_root(enum collective_kind kind)
{
    return kind == COLLECTIVE_BCAST || kind == COLLECTIVE_REDUCE || kind == COLLECTIVE_GATHER ||
           kind == COLLECTIVE_GATHERV || kind == COLLECTIVE_SCATTER || kind == COLLECTIVE_SCATTERV;
}

static uint64_t ragged_bytes(const struct sample *sample, uint32_t from, uint32_t to)
{
    if (sample->seed == 0) {
        return sample->bytes;
    }
    struct random random = random_stream(sample->seed, from * MAX_MEMBERS + to);
    if (random_below(&random, 5) == 0) {
        return 0;
    }
    uint64_t elements = random_next(&random) % (element_count(sample->bytes) * 5 / 2 + 1);
    return elements * element_bytes(sample->bytes);
}

void sample_call(const struct sample *sample, uint32_t rank, struct member_call *out)
{
    assert(sample->size <= MAX_MEMBERS);
    out->call = (struct collective_call){.kind = sample->kind,
                                         .nonblocking = sample->nonblocking,
                                         .size = sample->size,
                                         .rank = rank,
                                         .root = has_root(sample->kind) ? sample->root : 0};
    if (has_offsets(sample->kind)) {
        out->offsets[0] = 0;
        for (uint32_t i = 0; i < sample->size; i++) {
            out->offsets[i + 1] = out->offsets[i] + ragged_bytes(sample, i, i);
        }
        out->call.offsets = out->offsets;
    } else if (has_peer_sizes(sample->kind)) {
        for (uint32_t i = 0; i < sample->size; i++) {
            out->bytes_to[i] = ragged_bytes(sample, rank, i);
            out->bytes_from[i] = ragged_bytes(sample, i, rank);
        }
        out->call.bytes_to = out->bytes_to;
        out->call.bytes_from = out->bytes_from;
    } else if (sample->kind != COLLECTIVE_BARRIER) {
        out->call.block_bytes = sample->bytes;
    }
}

struct label sample_label(const struct sample *sample)
{
    static const char *const names[COLLECTIVE_KINDS] = {
        "barrier",   "bcast",     "gather",     "gatherv",        "scatter",
        "scatterv",  "allgather", "allgatherv", "alltoall",       "alltoallv",
        "alltoallw", "reduce",    "allreduce",  "reduce_scatter", "reduce_scatter_block",
        "scan",      "exscan"};
    return label_format("%s%s, %u ranks, root %u, %" PRIu64 " bytes, seed %" PRIu64,
                        sample->nonblocking ? "i" : "", names[sample->kind], sample->size,
                        sample->root, sample->bytes, sample->seed);
}
