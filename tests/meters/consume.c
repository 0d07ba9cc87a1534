// SPDX-License-Identifier: BSD-3-Clause
// consume FILE MICROJOULES: an MPI program that moves an energy counter while all its ranks run.
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0) {
        FILE *counter = argc == 3 ? fopen(argv[1], "w") : NULL;
        if (!counter || fputs(argv[2], counter) < 0 || fclose(counter) != 0) {
            MPI_Abort(MPI_COMM_WORLD, 1);
        }
    }
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
    return 0;
}
