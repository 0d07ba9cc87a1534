// SPDX-License-Identifier: BSD-3-Clause
// A rank of the MPI job that makes network noise; talkers.h has its protocol.
#include <inttypes.h>
#include <mpi.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

#include "base/host.h"
#include "base/process.h"
#include "noise/talkers.h"

static int rank;
static int ranks;
static char outgoing[TALKERS_MOST_BYTES];
static char incoming[TALKERS_MOST_BYTES];

// Takes a list such as "1,4-7". Where those CPUs are not ours, the launcher's choice stays.
static void move_to(char *list)
{
    cpu_set_t cpus;
    CPU_ZERO(&cpus);
    for (const char *range; (range = strsep(&list, ","));) {
        char *end = NULL;
        unsigned long first = strtoul(range, &end, 10);
        unsigned long last = *end == '-' ? strtoul(end + 1, NULL, 10) : first;
        for (unsigned long cpu = first; cpu <= last && cpu < CPU_SETSIZE; cpu++) {
            CPU_SET(cpu, &cpus);
        }
    }
    sched_setaffinity(0, sizeof cpus, &cpus);
}

// MPI's own waiting spins, which would be noise of another kind.
static void await(MPI_Request *request)
{
    double start = host_steady_seconds();
    int is_done = 0;
    while (MPI_Request_get_status(*request, &is_done, MPI_STATUS_IGNORE), !is_done) {
        if (host_steady_seconds() - start > 0.02) {
            process_sleep(0.001);
        } else {
            sched_yield();
        }
    }
}

// Rank 0 names the size of the next messages, or 0 for the end. Each round has other partners, so
// that all pairs talk in turn.
static bool take_round(int bytes)
{
    static int distance;
    MPI_Request order;
    MPI_Ibcast(&bytes, 1, MPI_INT, 0, MPI_COMM_WORLD, &order);
    await(&order);
    MPI_Wait(&order, MPI_STATUS_IGNORE);
    if (bytes == 0) {
        return false;
    }
    static int touched_bytes; // untouched pages are all one page, which stays in the cache
    if (bytes > touched_bytes) {
        memset(outgoing, 1, (size_t)bytes);
        touched_bytes = bytes;
    }
    distance = distance % (ranks - 1) + 1;
    MPI_Request requests[2];
    MPI_Irecv(incoming, bytes, MPI_BYTE, (rank + ranks - distance) % ranks, 0, MPI_COMM_WORLD,
              &requests[0]);
    MPI_Isend(outgoing, bytes, MPI_BYTE, (rank + distance) % ranks, 0, MPI_COMM_WORLD,
              &requests[1]);
    await(&requests[0]);
    await(&requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    return true;
}

static void lead(void)
{
    char order[64];
    uint64_t sent_bytes = 0;
    while (printf(TALKERS_REPLY "%" PRIu64 "\n", sent_bytes) > 0 && fflush(stdout) == 0 &&
           fgets(order, sizeof order, stdin)) {
        char *rest = NULL;
        long bytes = strtol(order, &rest, 10);
        double deadline = host_steady_seconds() + strtod(rest, NULL) * 1e-6;
        if (bytes < 1 || bytes > TALKERS_MOST_BYTES) {
            break;
        }
        sent_bytes = 0;
        do {
            take_round((int)bytes);
            sent_bytes += (uint64_t)bytes * (uint64_t)ranks;
        } while (host_steady_seconds() < deadline);
    }
    take_round(0);
}

int main(int argc, char **argv)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (argc > 1) {
        move_to(argv[1]);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    if (argc > 2 && strcmp(argv[2], TALKERS_GIVE_WAY) == 0) {
        sched_setscheduler(0, SCHED_IDLE, &(struct sched_param){0});
    }
    if (rank == 0 && ranks > 1) {
        lead();
    }
    while (rank > 0 && take_round(0)) {
    }
    MPI_Finalize();
    return ranks > 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
