// SPDX-License-Identifier: BSD-3-Clause
// The ranks of wattif calibrate: times one pair on a node and one across nodes, while the rest
// sleep.
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/statistics.h"
#include "pair.h"

typedef char host[MPI_MAX_PROCESSOR_NAME];

static void await_all(void)
{
    MPI_Request request;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    for (int is_over = 0;
         MPI_Test(&request, &is_over, MPI_STATUS_IGNORE) == MPI_SUCCESS && !is_over;) {
        nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
    }
}

// Takes the first two ranks that are, or are not, on one host.
static void measure_pair(const char *name, bool same_host, host *hosts, int rank, int size)
{
    for (int first = 0; first < (same_host ? size : 1); first++) {
        for (int second = first + 1; second < size; second++) {
            if ((strcmp(hosts[first], hosts[second]) == 0) != same_host) {
                continue;
            }
            if (rank == first) {
                printf(TIMING_MARK " %s hosts %s %s\n", name, hosts[first], hosts[second]);
            }
            if (rank == first || rank == second) {
                pair_measure(name, first + second - rank, rank == first);
            }
            fflush(stdout);
            await_all();
            return;
        }
    }
}

static double reduce_bytes_per_second(void)
{
    enum { COUNT = 1 << 17, TRIALS = 15 };
    static double numbers[2][COUNT];
    double seconds[TRIALS];
    memset(numbers, 0, sizeof numbers);
    for (int i = 0; i < TRIALS; i++) {
        double start = MPI_Wtime();
        MPI_Reduce_local(numbers[0], numbers[1], COUNT, MPI_DOUBLE, MPI_SUM);
        seconds[i] = MPI_Wtime() - start;
    }
    return sizeof numbers[0] / median_of(seconds, TRIALS);
}

int main(int argc, char **argv)
{
    int rank = 0;
    int size = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    host own = "";
    host *hosts = calloc((size_t)size, sizeof *hosts);
    if (!hosts) {
        return MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    }
    MPI_Get_processor_name(own, &(int){0});
    MPI_Allgather(own, sizeof own, MPI_CHAR, hosts, sizeof own, MPI_CHAR, MPI_COMM_WORLD);
    if (rank == 0) {
        static char version[MPI_MAX_LIBRARY_VERSION_STRING];
        MPI_Get_library_version(version, &(int){0});
        printf("\n" TIMING_MARK " all library %.*s\n", (int)strcspn(version, ",\n"), version);
        printf(TIMING_MARK " all reduce %.9g\n", reduce_bytes_per_second());
    }
    measure_pair("between", false, hosts, rank, size);
    measure_pair("within", true, hosts, rank, size);
    free(hosts);
    return MPI_Finalize();
}
