// SPDX-License-Identifier: BSD-3-Clause
// Two ranks whose regions are traced. Rank 1 is slow in "solve"; with an argument, they doze
// or misbehave.
#include <mpi.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>
#include <time.h>
#include <wattif/regions.h>

static atomic_bool has_called;
static atomic_bool must_stop;

static double cpu_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void compute(const char *region, double ms)
{
    wattif_region_begin(region);
    for (double until_ms = cpu_ms() + ms; cpu_ms() < until_ms;) {
    }
    wattif_region_end(region);
}

static void visit(const char *region)
{
    wattif_region_begin(region);
    wattif_region_end(region);
}

// As if the thread had lost its core.
static void nap(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
}

static void solve(int rank)
{
    compute("setup", 20);
    wattif_region_begin("TRACER_Loop");
    for (int step = 0; step < 3; step++) {
        compute("assemble", 1);
        compute("solve", rank == 1 ? 20 : 1);
        nap();
        wattif_region_begin("meet");
        nap();
        MPI_Barrier(MPI_COMM_WORLD);
        nap();
        wattif_region_end("meet");
    }
    compute("output", 10);
    wattif_region_end("TRACER_Loop");
}

static void doze(void)
{
    for (int i = 0; i < 40; i++) {
        visit("tiny");
    }
    nap();
    nap();
    compute("brief", 0.9);
    visit("tiny");
    for (int i = 0; i < 20; i++) {
        MPI_Barrier(MPI_COMM_SELF);
        wattif_region_begin("wink");
        nanosleep(&(struct timespec){.tv_nsec = 1}, NULL);
        wattif_region_end("wink");
    }
}

// It goes on through MPI_Finalize.
static void *work(void *calls_mpi)
{
    if (calls_mpi) {
        MPI_Barrier(MPI_COMM_SELF);
    }
    wattif_region_begin(calls_mpi ? "worker" : "no_mpi");
    has_called = calls_mpi != NULL;
    while (calls_mpi && !must_stop) {
        visit("chore");
    }
    return NULL;
}

static void poll_in_vain(void)
{
    for (int i = 0, found = 0; i < 20000; i++) {
        wattif_region_begin("poll");
        MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_SELF, &found, MPI_STATUS_IGNORE);
        wattif_region_end("poll");
    }
}

static void misbehave(pthread_t *worker)
{
    wattif_region_end("never_begun");
    wattif_region_begin("outer");
    wattif_region_begin("not_ended");
    MPI_Barrier(MPI_COMM_WORLD);
    wattif_region_end("outer");
    visit("mpi_finalize");
    for (int i = 0; i < 100000; i++) {
        visit("tiny");
        visit("TRACER_tiny");
    }
    compute("long", 2);
    poll_in_vain();
    pthread_create(worker, NULL, work, NULL);
    pthread_join(*worker, NULL);
    pthread_create(worker, NULL, work, &has_called);
    while (!has_called) {
        nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
    }
}

int main(int argc, char **argv)
{
    int level = 0;
    int rank = 0;
    pthread_t worker = {0};
    wattif_region_begin("before_init");
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    visit("inside");
    wattif_region_end("before_init");
    bool dozes = argc > 1 && strcmp(argv[1], "doze") == 0;
    if (dozes) {
        doze();
    } else if (argc > 1) {
        misbehave(&worker);
        wattif_region_begin(argv[1]);
    } else {
        solve(rank);
    }
    MPI_Finalize();
    must_stop = true;
    visit("after_finalize");
    return argc > 1 && !dozes ? pthread_join(worker, NULL) : 0;
}
