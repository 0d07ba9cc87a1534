// SPDX-License-Identifier: BSD-3-Clause
// phases [WAY ROUNDS BUSY_US IDLE_US BYTES]...: in each round rank 0 spins for BUSY_US and rank 1
// for IDLE_US, and then they meet. For each case rank 1 prints its wall and CPU seconds.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { WORDS_PER_CASE = 5 };

static int rank;

static double seconds_of(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void spin(double seconds)
{
    for (double until = seconds_of(CLOCK_MONOTONIC) + seconds;
         seconds_of(CLOCK_MONOTONIC) < until;) {
    }
}

// Rank 0 needs an answer, so that a rank which wakes late holds it up.
static void meet(const char *way, char *buffer, int bytes)
{
    if (strcmp(way, "collective") == 0) {
        MPI_Bcast(buffer, bytes, MPI_BYTE, 0, MPI_COMM_WORLD);
        MPI_Allreduce(MPI_IN_PLACE, buffer, bytes, MPI_BYTE, MPI_BOR, MPI_COMM_WORLD);
        return;
    }
    for (int sender = 0; sender < 2; sender++) {
        if (rank == sender) {
            MPI_Send(buffer, bytes, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD);
        } else {
            MPI_Recv(buffer, bytes, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        }
    }
}

static void run_case(char **words)
{
    long rounds = strtol(words[1], NULL, 10);
    double phase_seconds = strtod(words[2 + rank], NULL) * 1e-6;
    int bytes = (int)strtol(words[4], NULL, 10);
    char *buffer = calloc((size_t)bytes, 1);
    meet(words[0], buffer, bytes);
    MPI_Barrier(MPI_COMM_WORLD);
    double wall = seconds_of(CLOCK_MONOTONIC);
    double cpu = seconds_of(CLOCK_PROCESS_CPUTIME_ID);
    for (long round = 0; round < rounds; round++) {
        if (phase_seconds > 0) {
            spin(phase_seconds);
        }
        meet(words[0], buffer, bytes);
    }
    if (rank == 1) {
        printf("%.6f %.6f\n", seconds_of(CLOCK_MONOTONIC) - wall,
               seconds_of(CLOCK_PROCESS_CPUTIME_ID) - cpu);
    }
    free(buffer);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int first = 1; first + WORDS_PER_CASE <= argc; first += WORDS_PER_CASE) {
        run_case(argv + first);
    }
    MPI_Finalize();
    return 0;
}
