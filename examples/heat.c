// SPDX-License-Identifier: BSD-3-Clause
// Heat spreading in a plate, by Jacobi sweeps over strips of rows: a small MPI program to trace.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#include <wattif/regions.h>

enum { ROWS = 32, COLUMNS = 4096, SWEEPS = 200, SWEEPS_PER_CHECK = 10 };

// A rank's rows lie between two that mirror its neighbours'.
typedef double strip[ROWS + 2][COLUMNS];

static void exchange_edges(strip heat, int above, int below)
{
    MPI_Request requests[4];
    wattif_region_begin("exchange");
    MPI_Irecv(heat[0], COLUMNS, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(heat[ROWS + 1], COLUMNS, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Isend(heat[1], COLUMNS, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &requests[2]);
    MPI_Isend(heat[ROWS], COLUMNS, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &requests[3]);
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
    wattif_region_end("exchange");
}

// Returns the sum of the squared changes.
static double sweep(strip from, strip to)
{
    double change = 0;
    wattif_region_begin("sweep");
    for (int i = 1; i <= ROWS; i++) {
        for (int j = 1; j < COLUMNS - 1; j++) {
            to[i][j] = (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1]) / 4;
            change += (to[i][j] - from[i][j]) * (to[i][j] - from[i][j]);
        }
    }
    wattif_region_end("sweep");
    return change;
}

int main(int argc, char **argv)
{
    static strip heat[2];
    int rank = 0;
    int ranks = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    // The left edge is held hot.
    for (int i = 0; i < ROWS + 2; i++) {
        heat[0][i][0] = heat[1][i][0] = 100;
    }
    double change = 0;
    for (int step = 1; step <= SWEEPS; step++) {
        exchange_edges(heat[step % 2], rank > 0 ? rank - 1 : MPI_PROC_NULL,
                       rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL);
        change = sweep(heat[step % 2], heat[1 - step % 2]);
        if (step % SWEEPS_PER_CHECK == 0) {
            wattif_region_begin("check");
            MPI_Allreduce(MPI_IN_PLACE, &change, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
            wattif_region_end("check");
        }
    }
    if (rank == 0) {
        printf("heat: %d sweeps on %d rank%s, last change %.4g\n", SWEEPS, ranks,
               ranks == 1 ? "" : "s", change);
    }
    MPI_Finalize();
    return EXIT_SUCCESS;
}
