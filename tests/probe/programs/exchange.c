// SPDX-License-Identifier: BSD-3-Clause
// exchange [ROUNDS [ENDING]]: ranks pass messages round a ring, and the last then ends as told.
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

__attribute__((visibility("default"))) int main(int argc, char **argv)
{
    long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 1;
    int rank = 0;
    int size = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (long round = 0; round < rounds; round++) {
        int received = 0;
        MPI_Sendrecv(&rank, 1, MPI_INT, (rank + 1) % size, 0, &received, 1, MPI_INT,
                     (rank + size - 1) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    MPI_Barrier(MPI_COMM_WORLD);

    const char *ending = argc > 2 && rank == size - 1 ? argv[2] : "";
    if (strcmp(ending, "kill") == 0) {
        raise(SIGKILL);
    } else if (strcmp(ending, "abort") == 0) {
        MPI_Abort(MPI_COMM_WORLD, 7);
    } else if (strcmp(ending, "exit") == 0) {
        exit(0);
    } else if (strcmp(ending, "fork") == 0) {
        if (fork() == 0) {
            exit(0);
        }
        wait(NULL);
    }
    MPI_Finalize();
    if (rank == 0) {
        puts("finished");
    }
    return strcmp(ending, "fail") == 0 ? 3 : 0;
}
