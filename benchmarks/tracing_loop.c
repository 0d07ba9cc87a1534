// SPDX-License-Identifier: BSD-3-Clause
// tracing_loop blocking|nonblocking CALLS: one rank sends 8 bytes to itself, and prints the CPU
// time of a call in nanoseconds. That is the mean over the least disturbed part of the run, which
// is long enough to include the blocks that a tracer writes on the way.
#include <math.h>
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { PARTS = 40 };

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
    double least_ns = INFINITY;
    for (long part = 1; part <= PARTS; part++) {
        long earlier = calls;
        double start_ns = cpu_ns();
        while (calls < wanted * part / PARTS) {
            calls += exchange(blocking);
        }
        double ns = (cpu_ns() - start_ns) / (double)(calls - earlier);
        least_ns = ns < least_ns ? ns : least_ns;
    }
    printf("ns_per_call %.1f\n", least_ns);
    return MPI_Finalize();
}
