// SPDX-License-Identifier: BSD-3-Clause
// openmpi_choices PATH/mca_coll_tuned.so: asks Open MPI's decision functions about communicators
// of up to a million ranks, and compares their answers with our tables. It shows them a
// communicator that only claims the size, and replaces the algorithms with ones that report in.
#include <ompi_config.h>

#include <dlfcn.h>
#include <inttypes.h>
#include <ompi/communicator/communicator.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "workload/collectives/openmpi.h"

enum { MAX_RANKS = 1 << 20, MAX_RANKS_WITH_COUNTS = 1 << 14, MAX_BYTES = 1 << 30 };

// They ignore their arguments, and give their choice as the status.
#define TUNED(kind, name, function, choice, number) \
    __attribute__((visibility("default"))) int ompi_coll_base_##name##_##function(void); \
    int ompi_coll_base_##name##_##function(void) \
    { \
        return choice; \
    }
#include "collectives/tuned_names.h"
#undef TUNED

static const char *const names[COLLECTIVE_KINDS] = {
    [COLLECTIVE_BARRIER] = "barrier",
    [COLLECTIVE_BCAST] = "bcast",
    [COLLECTIVE_GATHER] = "gather",
    [COLLECTIVE_SCATTER] = "scatter",
    [COLLECTIVE_ALLGATHER] = "allgather",
    [COLLECTIVE_ALLGATHERV] = "allgatherv",
    [COLLECTIVE_ALLTOALL] = "alltoall",
    [COLLECTIVE_ALLTOALLV] = "alltoallv",
    [COLLECTIVE_REDUCE] = "reduce",
    [COLLECTIVE_ALLREDUCE] = "allreduce",
    [COLLECTIVE_REDUCE_SCATTER] = "reduce_scatter",
    [COLLECTIVE_REDUCE_SCATTER_BLOCK] = "reduce_scatter_block",
};

static int counts[MAX_RANKS_WITH_COUNTS];
static uint64_t offsets[MAX_RANKS_WITH_COUNTS + 1];

// A decision function takes the arguments of the MPI function, and then its module.
static int ask(void *decide, enum collective_kind kind, int count, MPI_Comm comm)
{
    typedef void *ptr;
    ptr type = MPI_BYTE;
    ptr op = MPI_BOR;
    ptr none = NULL;
    switch (kind) {
    case COLLECTIVE_BARRIER:
        return ((int (*)(ptr, ptr))decide)(comm, none);
    case COLLECTIVE_BCAST:
        return ((int (*)(ptr, int, ptr, int, ptr, ptr))decide)(none, count, type, 0, comm, none);
    case COLLECTIVE_GATHER:
    case COLLECTIVE_SCATTER:
        return ((int (*)(ptr, int, ptr, ptr, int, ptr, int, ptr, ptr))decide)(
            none, count, type, none, count, type, 0, comm, none);
    case COLLECTIVE_ALLGATHER:
    case COLLECTIVE_ALLTOALL:
        return ((int (*)(ptr, int, ptr, ptr, int, ptr, ptr, ptr))decide)(none, count, type, none,
                                                                         count, type, comm, none);
    case COLLECTIVE_ALLGATHERV:
        return ((int (*)(ptr, int, ptr, ptr, ptr, ptr, ptr, ptr, ptr))decide)(
            none, count, type, none, counts, none, type, comm, none);
    case COLLECTIVE_ALLTOALLV:
        return ((int (*)(ptr, ptr, ptr, ptr, ptr, ptr, ptr, ptr, ptr, ptr))decide)(
            none, none, none, type, none, none, none, type, comm, none);
    case COLLECTIVE_REDUCE:
        return ((int (*)(ptr, ptr, int, ptr, ptr, int, ptr, ptr))decide)(none, none, count, type,
                                                                         op, 0, comm, none);
    case COLLECTIVE_REDUCE_SCATTER:
        return ((int (*)(ptr, ptr, ptr, ptr, ptr, ptr, ptr))decide)(none, none, counts, type, op,
                                                                    comm, none);
    default:
        return ((int (*)(ptr, ptr, int, ptr, ptr, ptr, ptr))decide)(none, none, count, type, op,
                                                                    comm, none);
    }
}

static bool takes_counts(enum collective_kind kind)
{
    return kind == COLLECTIVE_ALLGATHERV || kind == COLLECTIVE_REDUCE_SCATTER;
}

static bool agrees(void *decide, enum collective_kind kind, int size, int bytes)
{
    ompi_group_t group = {.grp_proc_count = size};
    ompi_communicator_t comm = {.c_local_group = &group, .c_remote_group = &group};
    // Reduce_scatter decides by the total, so one member gets everything.
    for (int i = 0; takes_counts(kind) && i < size; i++) {
        counts[i] = kind == COLLECTIVE_ALLGATHERV || i == 0 ? bytes : 0;
        offsets[i + 1] = offsets[i] + (uint64_t)counts[i];
    }
    struct collective_call call = {
        .kind = kind, .size = (uint32_t)size, .block_bytes = (uint64_t)bytes, .offsets = offsets};
    int theirs = ask(decide, kind, bytes, &comm);
    int ours = (int)tuned_choose(&call);
    if (theirs != ours) {
        printf("%s, %d ranks, %d bytes: choice %d, not %d\n", names[kind], size, bytes, theirs,
               ours);
    }
    return theirs == ours;
}

// 1, 2, 3, 4, 6, 7, 8, 12, 15, 16...: both sides of every power of two, and a point between.
static int next_probe(int number)
{
    if ((number & (number + 1)) == 0) {
        return number + 1;
    }
    return (number & (number - 1)) == 0 ? number / 2 * 3 : number / 3 * 4 - 1;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    void *tuned = dlopen(argv[1], RTLD_NOW);
    uint64_t decisions = 0;
    uint64_t differences = 0;
    for (enum collective_kind kind = 0; kind < COLLECTIVE_KINDS; kind++) {
        if (!names[kind]) {
            continue;
        }
        struct label symbol = label_format("ompi_coll_tuned_%s_intra_dec_fixed", names[kind]);
        void *decide = tuned ? dlsym(tuned, symbol.text) : NULL;
        if (!decide) {
            fprintf(stderr, "cannot find %s in %s\n", symbol.text, argv[1]);
            return EXIT_FAILURE;
        }
        int max_ranks = takes_counts(kind) ? MAX_RANKS_WITH_COUNTS : MAX_RANKS;
        for (int size = 2; size <= max_ranks; size = next_probe(size)) {
            for (int bytes = 0; bytes <= MAX_BYTES; bytes = next_probe(bytes)) {
                decisions++;
                differences += !agrees(decide, kind, size, bytes);
            }
        }
    }
    printf("%" PRIu64 " decisions, %" PRIu64 " differences\n", decisions, differences);
    MPI_Finalize();
    return differences == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
