// SPDX-License-Identifier: BSD-3-Clause
// Ways to make a communicator on three ranks, each followed by traffic on it.
#include "expect.h"

static int data[8];

static void use_and_free(MPI_Comm *comm, const char *members)
{
    if (*comm != MPI_COMM_NULL) {
        MPI_Barrier(*comm);
        expect("Barrier BARRIER(%s - 0 0)", members);
        MPI_Comm_free(comm);
        expect("Comm_free");
    }
}

// Used in different orders by the two ends, so that mixing them up would mismatch the lengths.
static void twins(void)
{
    MPI_Comm twin[2];
    MPI_Request requests[2];
    MPI_Comm_dup(WORLD, &twin[0]);
    expect("Comm_dup CREATE_HANDLE(012 - 0 0)");
    MPI_Comm_idup(WORLD, &twin[1], requests);
    expect("Comm_idup start");
    MPI_Wait(requests, MPI_STATUS_IGNORE);
    expect("Wait CREATE_HANDLE(012 - 0 0)");
    for (int i = 0; i < 2 && rank == 0; i++) {
        MPI_Isend(data, i + 1, MPI_INT, 2, 0, twin[i], &requests[i]);
        expect("Isend isend(012 2 0 %d)", 4 * (i + 1));
    }
    if (rank == 0) {
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        expect("Waitall sent(0) sent(0)");
    }
    for (int i = 1; i >= 0 && rank == 2; i--) {
        MPI_Recv(data, 8, MPI_INT, 0, 0, twin[i], MPI_STATUS_IGNORE);
        expect("Recv recv(012 0 0 %d)", 4 * (i + 1));
    }
    use_and_free(&twin[0], "012");
    use_and_free(&twin[1], "012");
}

static void subsets(void)
{
    MPI_Comm comm;
    MPI_Group everyone;
    MPI_Group ends;
    MPI_Comm_group(WORLD, &everyone);
    MPI_Group_incl(everyone, 2, (int[]){2, 0}, &ends);
    MPI_Comm_create(WORLD, ends, &comm);
    expect("Comm_create CREATE_HANDLE(012 - 0 0)");
    use_and_free(&comm, "20");
    if (rank != 1) {
        MPI_Comm_create_group(WORLD, ends, 7, &comm);
        expect("Comm_create_group");
        use_and_free(&comm, "20");
    }
    MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, -rank, MPI_INFO_NULL, &comm);
    expect("Comm_split_type CREATE_HANDLE(012 - 0 0)");
    use_and_free(&comm, "210");
    MPI_Barrier(MPI_COMM_SELF);
    expect("Barrier BARRIER(%d - 0 0)", rank);
}

static void ring(void)
{
    MPI_Comm comm;
    int next = (rank + 1) % 3;
    int previous = (rank + 2) % 3;
    int weight = 1;
    MPI_Dist_graph_create_adjacent(WORLD, 1, &previous, &weight, 1, &next, &weight, MPI_INFO_NULL,
                                   0, &comm);
    expect("Dist_graph_create_adjacent CREATE_HANDLE(012 - 0 0)");
    MPI_Neighbor_alltoall(data, 1, MPI_INT, data + 1, 1, MPI_INT, comm);
    expect("Neighbor_alltoall to%d=4 from%d=4 ALLTOALL(012 - 4 4)", next, previous);
    use_and_free(&comm, "012");
}

// Ranks 2 and 0, in that order, face rank 1.
static void bridge(void)
{
    static const char *const broadcasts[] = {"group 0 0", "0 0 8", "self 8 0"};
    const char *side = rank == 1 ? "1" : "20";
    MPI_Comm half;
    MPI_Comm inter;
    MPI_Comm merged;
    MPI_Comm_split(WORLD, rank % 2, -rank, &half);
    expect("Comm_split CREATE_HANDLE(012 - 0 0)");
    MPI_Intercomm_create(half, 0, WORLD, rank == 1 ? 2 : 1, 5, &inter);
    expect("Intercomm_create CREATE_HANDLE(%s - 0 0)", side);
    if (rank == 1) {
        MPI_Send(data, 3, MPI_INT, 1, 6, inter);
        expect("Send send(1|20 1 6 12)");
    } else if (rank == 0) {
        MPI_Recv(data, 8, MPI_INT, MPI_ANY_SOURCE, 6, inter, MPI_STATUS_IGNORE);
        expect("Recv recv(1|20 0 6 12)[wildcard=1]");
    }
    MPI_Bcast(data, 2, MPI_INT, (int[]){MPI_PROC_NULL, 0, MPI_ROOT}[rank], inter);
    expect("Bcast BCAST(1|20 %s)", broadcasts[rank % 3]);
    MPI_Intercomm_merge(inter, rank != 1, &merged);
    expect("Intercomm_merge CREATE_HANDLE(1|20 - 0 0)");
    use_and_free(&merged, "120");
    use_and_free(&inter, "1|20");
    use_and_free(&half, side);
}

int main(void)
{
    start(3);
    twins();
    subsets();
    ring();
    bridge();
    return finish();
}
