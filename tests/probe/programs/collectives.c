// SPDX-License-Identifier: BSD-3-Clause
// Every collective on three ranks: blocking, non-blocking and in place. A block is two integers,
// and in the v-variants rank r has r + 1.
#include <stdbool.h>

#include "expect.h"

enum { N = 3, B = 8, ROOT = 1 };

static int out[32];
static int in[32];
static const int counts[N] = {1, 2, 3};
static const int places[N] = {0, 8, 16};
static const MPI_Datatype types[N] = {MPI_INT, MPI_INT, MPI_INT};

static bool nonblocking;
static bool in_place;
static MPI_Request request;

#define CALL(blocking, immediate, ...) \
    (nonblocking ? (MPI_##immediate(__VA_ARGS__, &request), #immediate) \
                 : (MPI_##blocking(__VA_ARGS__), #blocking))

static void finish_call(const char *name, const char *peers, const char *operation, bool rooted,
                        int sent, int received, bool flagged)
{
    char record[128];
    snprintf(record, sizeof record, "%s(012 %s %d %d)%s", operation, rooted ? "1" : "-", sent,
             received, flagged ? "[in_place=1]" : "");
    if (nonblocking) {
        expect("%s %sstart", name, peers);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        expect("Wait %s", record);
    } else {
        expect("%s %s%s", name, peers, record);
    }
}

// What MPI ignores is passed as rubbish, which the probe must not read.
static void rooted(void)
{
    bool is_root = rank == ROOT;
    bool own = in_place && is_root;
    int mine = counts[rank];
    int total = is_root ? N * B : 0;
    MPI_Datatype root_type = is_root ? MPI_INT : MPI_DATATYPE_NULL;
    MPI_Datatype own_type = own ? MPI_DATATYPE_NULL : MPI_INT;
    const int *root_counts = is_root ? counts : NULL;
    const void *from = own ? MPI_IN_PLACE : out;
    void *into = own ? MPI_IN_PLACE : in;

    finish_call(CALL(Bcast, Ibcast, in, 2, MPI_INT, ROOT, WORLD), "", "BCAST", true, total, B,
                false);
    finish_call(CALL(Reduce, Ireduce, from, in, 2, MPI_INT, MPI_SUM, ROOT, WORLD), "", "REDUCE",
                true, B, total, own);
    finish_call(CALL(Gather, Igather, from, 2, own_type, in, 2, root_type, ROOT, WORLD), "",
                "GATHER", true, B, total, own);
    finish_call(CALL(Scatter, Iscatter, out, 2, root_type, into, 2, own_type, ROOT, WORLD), "",
                "SCATTER", true, total, B, own);
    finish_call(CALL(Gatherv, Igatherv, from, mine, own_type, in, root_counts, places, root_type,
                     ROOT, WORLD),
                is_root ? "from0=4 from1=8 from2=12 " : "", "GATHERV", true, 4 * mine,
                is_root ? 24 : 0, own);
    finish_call(CALL(Scatterv, Iscatterv, out, root_counts, places, root_type, into, mine, own_type,
                     ROOT, WORLD),
                is_root ? "to0=4 to1=8 to2=12 " : "", "SCATTERV", true, is_root ? 24 : 0, 4 * mine,
                own);
}

static void unrooted(void)
{
    const void *from = in_place ? MPI_IN_PLACE : out;
    MPI_Datatype type = in_place ? MPI_DATATYPE_NULL : MPI_INT;
    int mine = counts[rank];

    finish_call(CALL(Barrier, Ibarrier, WORLD), "", "BARRIER", false, 0, 0, false);
    finish_call(CALL(Allreduce, Iallreduce, from, in, 2, MPI_INT, MPI_SUM, WORLD), "", "ALLREDUCE",
                false, N * B, N * B, in_place);
    finish_call(CALL(Allgather, Iallgather, from, 2, type, in, 2, MPI_INT, WORLD), "", "ALLGATHER",
                false, N * B, N * B, in_place);
    finish_call(CALL(Alltoall, Ialltoall, from, 2, type, in, 2, MPI_INT, WORLD), "", "ALLTOALL",
                false, N * B, N * B, in_place);
    finish_call(CALL(Allgatherv, Iallgatherv, from, mine, type, in, counts, places, MPI_INT, WORLD),
                "", "ALLGATHERV", false, N * 4 * mine, 24, in_place);
    finish_call(CALL(Reduce_scatter, Ireduce_scatter, from, in, counts, MPI_INT, MPI_SUM, WORLD),
                "", "REDUCE_SCATTER", false, 24, N * 4 * mine, in_place);
    finish_call(
        CALL(Reduce_scatter_block, Ireduce_scatter_block, from, in, 2, MPI_INT, MPI_SUM, WORLD), "",
        "REDUCE_SCATTER_BLOCK", false, N * B, N * B, in_place);
    finish_call(CALL(Scan, Iscan, from, in, 2, MPI_INT, MPI_SUM, WORLD), "", "SCAN", false,
                (N - rank) * B, (rank + 1) * B, in_place);
    finish_call(CALL(Exscan, Iexscan, from, in, 2, MPI_INT, MPI_SUM, WORLD), "", "EXSCAN", false,
                (N - rank - 1) * B, rank * B, in_place);

    // Ranks r and s exchange r + s integers.
    static const char *const peers[N] = {"to1=4 to2=8 from1=4 from2=8 ",
                                         "to0=4 to1=8 to2=12 from0=4 from1=8 from2=12 ",
                                         "to0=8 to1=12 to2=16 from0=8 from1=12 from2=16 "};
    const int pairs[N] = {rank, rank + 1, rank + 2};
    const int bytes[N] = {0, 32, 64};
    int total = 4 * (3 * rank + 3);
    finish_call(
        CALL(Alltoallv, Ialltoallv, from, pairs, places, type, in, pairs, places, MPI_INT, WORLD),
        peers[rank], "ALLTOALLV", false, total, total, in_place);
    finish_call(
        CALL(Alltoallw, Ialltoallw, from, pairs, bytes, types, in, pairs, bytes, types, WORLD),
        peers[rank], "ALLTOALLW", false, total, total, in_place);
}

// On a line of three, whose ends have MPI_PROC_NULL for a neighbour.
static void neighbourly(MPI_Comm line)
{
    static const char *const equal[N] = {"to1=8 from1=8 ", "to0=8 to2=8 from0=8 from2=8 ",
                                         "to1=8 from1=8 "};
    static const char *const upward[N] = {"to1=8 from1=0 ", "to0=0 to2=8 from0=8 from2=0 ",
                                          "to1=0 from1=8 "};
    const int both[2] = {2, 2};
    const int up[2] = {0, 2};
    const int down[2] = {2, 0};
    const MPI_Aint bytes[2] = {0, 32};
    int total = rank == 1 ? 2 * B : B;
    int sent = rank < 2 ? B : 0;
    int received = rank > 0 ? B : 0;
    finish_call(
        CALL(Neighbor_allgather, Ineighbor_allgather, out, 2, MPI_INT, in, 2, MPI_INT, line),
        equal[rank], "ALLGATHER", false, total, total, false);
    finish_call(CALL(Neighbor_allgatherv, Ineighbor_allgatherv, out, 2, MPI_INT, in, both, places,
                     MPI_INT, line),
                equal[rank], "ALLGATHERV", false, total, total, false);
    finish_call(CALL(Neighbor_alltoall, Ineighbor_alltoall, out, 2, MPI_INT, in, 2, MPI_INT, line),
                equal[rank], "ALLTOALL", false, total, total, false);
    finish_call(CALL(Neighbor_alltoallv, Ineighbor_alltoallv, out, up, places, MPI_INT, in, down,
                     places, MPI_INT, line),
                upward[rank], "ALLTOALLV", false, sent, received, false);
    finish_call(CALL(Neighbor_alltoallw, Ineighbor_alltoallw, out, up, bytes, types, in, down,
                     bytes, types, line),
                upward[rank], "ALLTOALLW", false, sent, received, false);
}

int main(void)
{
    start(N);
    MPI_Comm line;
    MPI_Cart_create(WORLD, 1, (int[]){N}, (int[]){0}, 0, &line);
    expect("Cart_create CREATE_HANDLE(012 - 0 0)");
    for (int variant = 0; variant < 3; variant++) {
        nonblocking = variant == 1;
        in_place = variant == 2;
        rooted();
        unrooted();
        if (!in_place) {
            neighbourly(line);
        }
    }
    return finish();
}
