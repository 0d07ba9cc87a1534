// SPDX-License-Identifier: BSD-3-Clause
// Heat in a rod, of which each rank has a part. It polls for its neighbours' ends.
#include <math.h>
#include <mpi.h>
#include <stdio.h>

enum { CELLS = 250000, STEPS = 80 };

static double heat[2][CELLS + 2];

static void exchange_ends(double *rod, int left, int right)
{
    MPI_Request requests[4];
    MPI_Irecv(&rod[0], 1, MPI_DOUBLE, left, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(&rod[CELLS + 1], 1, MPI_DOUBLE, right, 1, MPI_COMM_WORLD, &requests[1]);
    MPI_Isend(&rod[CELLS], 1, MPI_DOUBLE, right, 0, MPI_COMM_WORLD, &requests[2]);
    MPI_Isend(&rod[1], 1, MPI_DOUBLE, left, 1, MPI_COMM_WORLD, &requests[3]);
    // NOLINTNEXTLINE(clang-analyzer-optin.mpi.MPI-Checker): a test ends the requests
    for (int done = 0; !done;) {
        MPI_Testall(4, requests, &done, MPI_STATUSES_IGNORE);
    }
}

int main(int argc, char **argv)
{
    int rank = 0;
    int size = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (int i = 1; i <= CELLS; i++) {
        heat[0][i] = 1 + i % 7 + rank;
    }
    double total = 0;
    for (int step = 0; step < STEPS; step++) {
        double *old = heat[step % 2];
        double *next = heat[1 - step % 2];
        exchange_ends(old, (rank + size - 1) % size, (rank + 1) % size);
        total = 0;
        for (int i = 1; i <= CELLS; i++) {
            next[i] = old[i] + 0.1 * (old[i - 1] - 2 * old[i] + old[i + 1]) / sqrt(old[i]);
            total += next[i];
        }
        MPI_Allreduce(MPI_IN_PLACE, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    }
    if (rank == 0) {
        printf("heat %g\n", total);
    }
    return MPI_Finalize();
}
