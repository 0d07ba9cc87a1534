// SPDX-License-Identifier: BSD-3-Clause
// Rank 0 works for 60 ms of CPU time and 300,000 blocks, and sleeps; rank 1 does a third of that
// work, and waits in every way. With an argument, a thread that calls no MPI works too.
#include <mpi.h>
#include <pthread.h>
#include <time.h>
#include <unistd.h>

void one_block(void);

static double cpu_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void *work(void *unused)
{
    double until = cpu_seconds() + 0.02;
    for (int i = 0; i < 100000; i++) {
        one_block();
    }
    while (cpu_seconds() < until) {
    }
    return unused;
}

static void wait_in_every_way(void)
{
    MPI_Request request;
    int done = 0;
    MPI_Irecv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
    while (!done) {
        one_block();
        MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    }
    // NOLINTNEXTLINE(clang-analyzer-optin.mpi.MPI-Checker): the test has ended the request
    MPI_Iprobe(0, 0, MPI_COMM_WORLD, &done, MPI_STATUS_IGNORE);
    work(NULL); // between two polls
    do {
        MPI_Iprobe(0, 0, MPI_COMM_WORLD, &done, MPI_STATUS_IGNORE);
    } while (!done && usleep(200) == 0);
    MPI_Recv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Recv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv)
{
    int rank = 0;
    int level = 0;
    work(NULL); // no part of the trace
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; rank == 0 && i < 3; i++) {
        work(NULL);
        usleep(80000);
        MPI_Send(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD);
    }
    if (rank == 1) {
        wait_in_every_way();
    }
    pthread_t helper;
    if (argc > 1 && pthread_create(&helper, NULL, work, NULL) == 0) {
        pthread_join(helper, NULL);
    }
    return MPI_Finalize();
}
