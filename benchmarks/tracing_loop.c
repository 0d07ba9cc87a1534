// SPDX-License-Identifier: BSD-3-Clause
// tracing_loop blocking|nonblocking CALLS: one rank sends 8 bytes to itself, and prints the CPU
// time of a call in nanoseconds. That is a mean, so it includes whatever a tracer writes on the
// way.
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static double cpu_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

// Returns how many calls it made.
static long exchange(bool blocking)
{
    double out = 1;
    double in = 0;
    if (blocking) {
        MPI_Send(&out, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
        MPI_Recv(&in, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        return 2;
    }
    MPI_Request requests[2];
    MPI_Irecv(&in, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(&out, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    return 3;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: tracing_loop blocking|nonblocking CALLS\n", stderr);
        return 2;
    }
    bool blocking = strcmp(argv[1], "blocking") == 0;
    long wanted = strtol(argv[2], NULL, 10);
    MPI_Init(&argc, &argv);
    long calls = exchange(blocking);
    long warm_up = calls;
    double start_ns = cpu_ns();
    while (calls < wanted) {
        calls += exchange(blocking);
    }
    printf("ns_per_call %.1f\n", (cpu_ns() - start_ns) / (double)(calls - warm_up));
    return MPI_Finalize();
}
