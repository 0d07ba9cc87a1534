// SPDX-License-Identifier: BSD-3-Clause
// Which algorithm Open MPI 4.1's `tuned` component picks, as observed from outside the library.
// tests/collectives/openmpi_choices.c repeats the observation.
#include "workload/collectives/openmpi.h"

#include "workload/collectives/blocks.h"

#define KIB 1024
#define MIB (1024 * KIB)

enum { MAX_RANGES = 11 };

// Holds from `min_ranks` up to the next band. Bands and their ranges end with a zeroed entry.
struct band {
    uint32_t min_ranks;
    struct range {
        uint32_t min_bytes;
        enum tuned_choice choice;
    } ranges[MAX_RANGES];
};

// clang-format off
static const struct band barrier[] = {
    {2, {{0, DOUBLING}}},
    {4, {{0, LINEAR}}},
    {8, {{0, DOUBLING}}},
    {64, {{0, BRUCK}}},
    {256, {{0, TREE}}},
    {512, {{0, BRUCK}}},
    {1024, {{0, TREE}}},
    {4096, {{0, BRUCK}}},
    {0},
};

static const struct band bcast[] = {
    {2, {{0, CHAIN}, {32, BINARY}, {256, CHAIN}, {512, RADIX4}, {1 * KIB, LINEAR},
         {32 * KIB, BINARY}, {128 * KIB, CHAIN}, {256 * KIB, LINEAR}, {512 * KIB, BINOMIAL},
         {1 * MIB, BINARY}}},
    {4, {{0, BINARY}, {64, BINOMIAL}, {128, BINARY}, {2 * KIB, BINOMIAL}, {8 * KIB, LINEAR},
         {1 * MIB, CHAIN}}},
    {8, {{0, RADIX4}, {8, BINARY}, {64, RADIX4}, {4 * KIB, BINARY}, {16 * KIB, BINOMIAL},
         {32 * KIB, LINEAR}}},
    {16, {{0, RADIX4}, {4 * KIB, BINOMIAL}, {1 * MIB, SCATTER_DOUBLING}}},
    {32, {{0, BINOMIAL}, {2 * KIB, RADIX4}}},
    {64, {{0, RADIX4}}},
    {128, {{0, BINOMIAL}, {2, BINARY}, {16 * KIB, LINEAR}, {32 * KIB, BINARY}, {64 * KIB, RADIX4}}},
    {256, {{0, RADIX4}, {16 * KIB, SPLIT_BINARY}, {32 * KIB, RADIX4}}},
    {1024, {{0, RADIX4}, {512 * KIB, SCATTER_DOUBLING}}},
    {2048, {{0, RADIX4}, {256 * KIB, SCATTER_DOUBLING}}},
    {4096, {{0, RADIX4}, {8 * KIB, BINARY}, {16 * KIB, RADIX4}, {256 * KIB, SCATTER_DOUBLING}}},
    {0},
};

static const struct band gather[] = {
    {2, {{0, LINEAR_SYNC}, {2, LINEAR}, {4, BINOMIAL}, {32 * KIB, LINEAR}, {64 * KIB, BINOMIAL},
         {128 * KIB, LINEAR_SYNC}}},
    {4, {{0, BINOMIAL}, {1 * KIB, LINEAR}, {8 * KIB, BINOMIAL}, {32 * KIB, LINEAR},
         {256 * KIB, LINEAR_SYNC}}},
    {8, {{0, BINOMIAL}}},
    {256, {{0, BINOMIAL}, {2 * KIB, LINEAR}, {8 * KIB, BINOMIAL}}},
    {512, {{0, BINOMIAL}}},
    {0},
};

static const struct band scatter[] = {
    {2, {{0, LINEAR_AT_ONCE}, {2, LINEAR}, {128 * KIB, LINEAR_AT_ONCE}, {256 * KIB, LINEAR}}},
    {4, {{0, BINOMIAL}, {2 * KIB, LINEAR}, {4 * KIB, BINOMIAL}, {8 * KIB, LINEAR},
         {32 * KIB, LINEAR_AT_ONCE}, {1 * MIB, LINEAR}}},
    {8, {{0, BINOMIAL}, {16 * KIB, LINEAR_AT_ONCE}, {1 * MIB, LINEAR}}},
    {16, {{0, BINOMIAL}, {16 * KIB, LINEAR}, {32 * KIB, LINEAR_AT_ONCE}}},
    {32, {{0, BINOMIAL}, {512, LINEAR_AT_ONCE}, {8 * KIB, BINOMIAL}, {16 * KIB, LINEAR_AT_ONCE}}},
    {64, {{0, BINOMIAL}, {512, LINEAR_AT_ONCE}}},
    {0},
};

static const struct band allgather[] = {
    {2, {{0, TWO_RANKS}}},
    {3, {{0, DOUBLING}}},
    {32, {{0, DOUBLING}, {1 * KIB, NEIGHBOURS}, {64 * KIB, RING}}},
    {64, {{0, DOUBLING}, {512, NEIGHBOURS}, {64 * KIB, RING}}},
    {128, {{0, DOUBLING}, {512, NEIGHBOURS}, {128 * KIB, RING}, {512 * KIB, NEIGHBOURS},
           {1 * MIB, RING}}},
    {256, {{0, DOUBLING}, {32, BRUCK}, {128, DOUBLING}, {1 * KIB, NEIGHBOURS}, {128 * KIB, RING},
           {512 * KIB, NEIGHBOURS}, {1 * MIB, RING}}},
    {512, {{0, DOUBLING}, {64, BRUCK}, {256, DOUBLING}, {2 * KIB, NEIGHBOURS}}},
    {1024, {{0, DOUBLING}, {4, BRUCK}, {8, DOUBLING}, {16, BRUCK}, {32, DOUBLING}, {256, BRUCK},
            {512, DOUBLING}, {4 * KIB, NEIGHBOURS}}},
    {2048, {{0, BRUCK}, {32, DOUBLING}, {128, BRUCK}, {512, DOUBLING}, {4 * KIB, NEIGHBOURS}}},
    {4096, {{0, DOUBLING}, {2, BRUCK}, {8, DOUBLING}, {16, BRUCK}, {512, DOUBLING},
            {4 * KIB, NEIGHBOURS}}},
    {0},
};

static const struct band allgatherv[] = {
    {2, {{0, RING}, {2 * KIB, TWO_RANKS}, {4 * KIB, RING}, {8 * KIB, TWO_RANKS}}},
    {3, {{0, IN_TWO_CALLS}, {256, NEIGHBOURS}, {4 * KIB, RING}, {8 * KIB, NEIGHBOURS},
         {16 * KIB, BRUCK}, {256 * KIB, NEIGHBOURS}}},
    {8, {{0, IN_TWO_CALLS}, {1 * KIB, BRUCK}}},
    {16, {{0, IN_TWO_CALLS}, {128, BRUCK}, {256 * KIB, RING}}},
    {32, {{0, IN_TWO_CALLS}, {256, BRUCK}, {8 * KIB, RING}}},
    {64, {{0, IN_TWO_CALLS}, {256, BRUCK}, {4 * KIB, RING}}},
    {128, {{0, BRUCK}, {1 * KIB, NEIGHBOURS}, {64 * KIB, RING}}},
    {256, {{0, BRUCK}, {1 * KIB, RING}}},
    {512, {{0, BRUCK}, {512, IN_TWO_CALLS}, {1 * KIB, BRUCK}, {4 * KIB, NEIGHBOURS},
           {1 * MIB, RING}}},
    {1024, {{0, BRUCK}, {4 * KIB, NEIGHBOURS}}},
    {0},
};

static const struct band alltoall[] = {
    {2, {{0, PAIRWISE}, {2, TWO_RANKS}, {4, PAIRWISE}, {16, TWO_RANKS}, {64, PAIRWISE},
         {256, TWO_RANKS}, {4 * KIB, PAIRWISE}, {32 * KIB, LINEAR_SYNC}, {256 * KIB, TWO_RANKS},
         {1 * MIB, PAIRWISE}}},
    {3, {{0, LINEAR_SYNC}, {8 * KIB, LINEAR}, {16 * KIB, LINEAR_SYNC}, {64 * KIB, LINEAR},
         {512 * KIB, PAIRWISE}, {1 * MIB, LINEAR}}},
    {8, {{0, LINEAR_SYNC}, {256 * KIB, LINEAR}}},
    {16, {{0, LINEAR_SYNC}, {4, BRUCK}, {512, LINEAR_SYNC}, {8 * KIB, LINEAR},
          {32 * KIB, LINEAR_SYNC}, {256 * KIB, LINEAR}, {512 * KIB, LINEAR_SYNC}}},
    {32, {{0, BRUCK}, {512, LINEAR}, {512 * KIB, LINEAR_SYNC}}},
    {64, {{0, BRUCK}, {1 * KIB, LINEAR}, {2 * KIB, LINEAR_SYNC}, {4 * KIB, LINEAR},
          {256 * KIB, PAIRWISE}}},
    {128, {{0, BRUCK}, {1 * KIB, LINEAR_SYNC}, {2 * KIB, LINEAR}, {256 * KIB, PAIRWISE}}},
    {256, {{0, BRUCK}, {1 * KIB, LINEAR_SYNC}, {8 * KIB, LINEAR}, {32 * KIB, PAIRWISE}}},
    {512, {{0, BRUCK}, {512, LINEAR_SYNC}, {8 * KIB, LINEAR}, {16 * KIB, LINEAR_SYNC},
           {128 * KIB, LINEAR}, {256 * KIB, PAIRWISE}}},
    {1024, {{0, BRUCK}, {512, LINEAR_SYNC}, {1 * KIB, LINEAR}, {2 * KIB, LINEAR_SYNC},
            {16 * KIB, LINEAR}, {256 * KIB, LINEAR_SYNC}}},
    {2048, {{0, BRUCK}, {1 * KIB, LINEAR_SYNC}, {4 * KIB, LINEAR}, {8 * KIB, LINEAR_SYNC},
            {128 * KIB, LINEAR}}},
    {4096, {{0, BRUCK}, {2 * KIB, LINEAR_SYNC}, {8 * KIB, LINEAR}, {16 * KIB, LINEAR_SYNC},
            {32 * KIB, LINEAR}, {64 * KIB, LINEAR_SYNC}}},
    {0},
};

static const struct band alltoallv[] = {
    {2, {{0, PAIRWISE}}},
    {4, {{0, LINEAR}}},
    {64, {{0, PAIRWISE}}},
    {128, {{0, LINEAR}}},
    {256, {{0, PAIRWISE}}},
    {1024, {{0, LINEAR}}},
    {0},
};

static const struct band reduce[] = {
    {2, {{0, RABENSEIFNER}, {8, BINARY}, {16, CHAIN}, {32, LINEAR}, {256 * KIB, CHAIN}}},
    {4, {{0, BINARY}, {4 * KIB, CHAIN}, {64 * KIB, BINOMIAL}, {256 * KIB, LINEAR},
         {512 * KIB, BINOMIAL}, {1 * MIB, LINEAR}}},
    {8, {{0, BINARY}, {8 * KIB, BINOMIAL}}},
    {16, {{0, BINARY}, {4 * KIB, BINOMIAL}}},
    {32, {{0, BINOMIAL}}},
    {256, {{0, BINOMIAL}, {8 * KIB, IN_ORDER}, {16 * KIB, BINOMIAL}}},
    {512, {{0, BINOMIAL}}},
    {2048, {{0, BINOMIAL}, {512, IN_ORDER}, {1 * KIB, BINOMIAL}, {8 * KIB, IN_ORDER},
            {16 * KIB, BINOMIAL}}},
    {4096, {{0, BINOMIAL}, {16, IN_ORDER}, {32, BINOMIAL}, {1 * KIB, IN_ORDER}, {2 * KIB, BINOMIAL},
            {8 * KIB, IN_ORDER}, {16 * KIB, BINOMIAL}}},
    {0},
};

static const struct band allreduce[] = {
    {2, {{0, RING}, {8, DOUBLING}, {4 * KIB, RING}, {8 * KIB, DOUBLING}, {16 * KIB, RING},
         {256 * KIB, RABENSEIFNER}}},
    {4, {{0, RING}, {16, DOUBLING}, {8 * KIB, RABENSEIFNER}}},
    {8, {{0, DOUBLING}, {8 * KIB, RABENSEIFNER}}},
    {16, {{0, RING}, {64, DOUBLING}, {4 * KIB, RABENSEIFNER}}},
    {32, {{0, RING}, {128, RABENSEIFNER}}},
    {64, {{0, DOUBLING}, {256 * KIB, RABENSEIFNER}}},
    {128, {{0, IN_TWO_CALLS}, {128 * KIB, DOUBLING}, {256 * KIB, RABENSEIFNER}}},
    {256, {{0, IN_TWO_CALLS}, {4 * KIB, RABENSEIFNER}}},
    {512, {{0, IN_TWO_CALLS}, {2 * KIB, DOUBLING}, {16 * KIB, RABENSEIFNER}}},
    {2048, {{0, IN_TWO_CALLS}, {2 * KIB, RING}, {4 * KIB, DOUBLING}, {16 * KIB, RABENSEIFNER}}},
    {4096, {{0, IN_TWO_CALLS}, {2 * KIB, RING}, {16 * KIB, DOUBLING}, {32 * KIB, RABENSEIFNER}}},
    {0},
};

static const struct band reduce_scatter[] = {
    {2, {{0, RING}, {64 * KIB, BUTTERFLY}, {128 * KIB, RING}}},
    {4, {{0, IN_TWO_CALLS}, {8, HALVING}, {256 * KIB, RING}}},
    {8, {{0, HALVING}, {256 * KIB, RING}}},
    {32, {{0, IN_TWO_CALLS}, {64, HALVING}, {2 * KIB, BUTTERFLY}, {512 * KIB, RING}}},
    {64, {{0, IN_TWO_CALLS}, {256, HALVING}, {512, BUTTERFLY}, {2 * KIB, HALVING},
          {4 * KIB, BUTTERFLY}}},
    {128, {{0, IN_TWO_CALLS}, {256, HALVING}, {512, BUTTERFLY}}},
    {256, {{0, IN_TWO_CALLS}, {256, HALVING}, {1 * KIB, BUTTERFLY}}},
    {512, {{0, IN_TWO_CALLS}, {512, HALVING}, {2 * KIB, BUTTERFLY}, {8 * KIB, HALVING},
           {16 * KIB, BUTTERFLY}}},
    {1024, {{0, IN_TWO_CALLS}, {512, HALVING}, {4 * KIB, BUTTERFLY}, {16 * KIB, HALVING},
            {32 * KIB, BUTTERFLY}}},
    {2048, {{0, IN_TWO_CALLS}, {512, HALVING}, {4 * KIB, BUTTERFLY}}},
    {4096, {{0, IN_TWO_CALLS}, {1 * KIB, HALVING}, {8 * KIB, BUTTERFLY}}},
    {0},
};

static const struct band reduce_scatter_block[] = {
    {2, {{0, DOUBLING}, {4, BUTTERFLY}, {8, HALVING}, {16, BUTTERFLY}, {128, HALVING},
         {256, BUTTERFLY}, {4 * KIB, HALVING}, {8 * KIB, BUTTERFLY}, {128 * KIB, IN_TWO_CALLS}}},
    {4, {{0, HALVING}, {8, DOUBLING}, {32, BUTTERFLY}, {256, HALVING}, {8 * KIB, BUTTERFLY},
         {16 * KIB, HALVING}, {1 * MIB, IN_TWO_CALLS}}},
    {8, {{0, IN_TWO_CALLS}, {4, HALVING}, {32, BUTTERFLY}, {128, HALVING},
         {512 * KIB, IN_TWO_CALLS}, {4 * MIB, BUTTERFLY}}},
    {16, {{0, IN_TWO_CALLS}, {32, HALVING}, {512 * KIB, IN_TWO_CALLS}, {2 * MIB, HALVING},
          {4 * MIB, BUTTERFLY}}},
    {32, {{0, HALVING}, {4, IN_TWO_CALLS}, {16, BUTTERFLY}, {64 * KIB, IN_TWO_CALLS},
          {256 * KIB, BUTTERFLY}}},
    {0},
};
// clang-format on

static const struct band *const bands[COLLECTIVE_KINDS] = {
    [COLLECTIVE_BARRIER] = barrier,
    [COLLECTIVE_BCAST] = bcast,
    [COLLECTIVE_GATHER] = gather,
    [COLLECTIVE_SCATTER] = scatter,
    [COLLECTIVE_ALLGATHER] = allgather,
    [COLLECTIVE_ALLGATHERV] = allgatherv,
    [COLLECTIVE_ALLTOALL] = alltoall,
    [COLLECTIVE_ALLTOALLV] = alltoallv,
    [COLLECTIVE_REDUCE] = reduce,
    [COLLECTIVE_ALLREDUCE] = allreduce,
    [COLLECTIVE_REDUCE_SCATTER] = reduce_scatter,
    [COLLECTIVE_REDUCE_SCATTER_BLOCK] = reduce_scatter_block,
};

static uint64_t deciding_bytes(const struct collective_call *call)
{
    switch (call->kind) {
    case COLLECTIVE_ALLGATHERV:
        return blocks_of(call).total_bytes / call->size;
    case COLLECTIVE_REDUCE_SCATTER:
        return blocks_of(call).total_bytes;
    default:
        return call->block_bytes;
    }
}

enum tuned_choice tuned_choose(const struct collective_call *call)
{
    const struct band *band = bands[call->kind];
    if (!band) {
        return LINEAR;
    }
    while (band[1].min_ranks != 0 && band[1].min_ranks <= call->size) {
        band++;
    }
    uint64_t bytes = deciding_bytes(call);
    const struct range *range = band->ranges;
    while (range[1].min_bytes != 0 && range[1].min_bytes <= bytes) {
        range++;
    }
    return range->choice;
}
