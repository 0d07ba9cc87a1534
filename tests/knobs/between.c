// SPDX-License-Identifier: BSD-3-Clause
// between PROGRAM...: an MPI program whose ranks each run that one while all are in MPI.
#include <mpi.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    pid_t child;
    int status = 1;
    MPI_Init(&argc, &argv);
    MPI_Barrier(MPI_COMM_WORLD);
    if (argc > 1 && posix_spawnp(&child, argv[1], NULL, NULL, argv + 1, environ) == 0) {
        waitpid(child, &status, 0);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
    return status != 0;
}
