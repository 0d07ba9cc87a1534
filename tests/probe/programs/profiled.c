// SPDX-License-Identifier: BSD-3-Clause
// profiled SCENE [ARGUMENT...]: two ranks do something whose profile is known.
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "expect.h"

static char **arguments;
static volatile sig_atomic_t has_heard_of_child;

static long number(int index)
{
    return strtol(arguments[index], NULL, 10);
}

static void sleep_ms(long milliseconds)
{
    nanosleep(&(struct timespec){0, milliseconds * 1000000}, NULL);
}

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it knows no persistent requests
static void move_bytes(void)
{
    static int out[100];
    static int in[200];
    int other = 1 - rank;
    MPI_Request requests[2];
    for (int i = 0; i < 3; i++) {
        MPI_Irecv(in, 200, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, &requests[0]);
        MPI_Isend(out, 10 + rank, MPI_INT, other, 0, WORLD, &requests[1]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    }
    MPI_Recv_init(in, 200, MPI_INT, other, 1, WORLD, &requests[0]);
    MPI_Send_init(out, 7, MPI_INT, other, 1, WORLD, &requests[1]);
    for (int i = 0; i < 5; i++) {
        MPI_Startall(2, requests);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    }
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
    MPI_Send(out, 100, MPI_INT, MPI_PROC_NULL, 0, WORLD);
    for (int i = 0, found = 0; i < 9; i++) {
        MPI_Iprobe(other, 99, WORLD, &found, MPI_STATUS_IGNORE);
    }
    MPI_Bcast(out, 25, MPI_INT, 0, WORLD);

    int *cells = NULL;
    MPI_Win window;
    MPI_Win_allocate(400, sizeof *cells, MPI_INFO_NULL, WORLD, &cells, &window);
    MPI_Win_fence(0, window);
    MPI_Put(out, 6, MPI_INT, other, 0, 6, MPI_INT, window);
    MPI_Get(in, 8, MPI_INT, other, 50, 8, MPI_INT, window);
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
}
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

// Rank 1 prints how long it has waited, by its own clock.
static void keep_waiting(void)
{
    if (rank == 0) {
        MPI_Recv(NULL, 0, MPI_INT, 1, 0, WORLD, MPI_STATUS_IGNORE);
        sleep_ms(200);
        MPI_Send(NULL, 0, MPI_INT, 1, 0, WORLD);
    } else {
        double from = MPI_Wtime();
        MPI_Sendrecv(NULL, 0, MPI_INT, 0, 0, NULL, 0, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
        printf("%.6f\n", MPI_Wtime() - from);
    }
}

static void touch(long pages)
{
    long page_bytes = sysconf(_SC_PAGESIZE);
    size_t bytes = (size_t)(pages * page_bytes);
    volatile char *memory =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    require(memory != MAP_FAILED, "there is memory");
    madvise((void *)memory, bytes, MADV_NOHUGEPAGE);
    for (long page = 0; page < pages; page++) {
        memory[page * page_bytes] = 1;
    }
}

// NOLINTNEXTLINE(readability-non-const-parameter): MPI's signature
static void touch_once(void *in, void *in_out, int *length, MPI_Datatype *type)
{
    (void)in, (void)in_out, (void)length, (void)type;
    static bool is_done;
    if (!is_done) {
        touch(number(1));
    }
    is_done = true;
}

static void *reduce(void *unused)
{
    MPI_Op op;
    MPI_Op_create(touch_once, 1, &op);
    MPI_Allreduce(&rank, &(int){0}, 1, MPI_INT, op, WORLD);
    return unused;
}

static void *touch_in_thread(void *unused)
{
    touch(number(0));
    return unused;
}

// pages OUTSIDE INSIDE CALLS: besides OUTSIDE in main, each rank touches as many in a thread, and
// rank 1 as many again. Both touch INSIDE in a reduction.
static void touch_pages(void)
{
    pthread_t thread;
    require(pthread_create(&thread, NULL, touch_in_thread, NULL) == 0, "a thread starts");
    pthread_join(thread, NULL);
    touch(1 + rank * number(0));
    reduce(NULL);
    for (long i = 0; i < number(2); i++) {
        MPI_Iprobe(0, 99, WORLD, &(int){0}, MPI_STATUS_IGNORE);
    }
}

// worker 0 INSIDE: a second thread touches INSIDE pages in a reduction.
static void reduce_in_thread(void)
{
    pthread_t thread;
    require(pthread_create(&thread, NULL, reduce, NULL) == 0, "a thread starts");
    pthread_join(thread, NULL);
}

// joules FILE: adds 5 J to a RAPL counter.
static void spend_joules(void)
{
    MPI_Barrier(WORLD);
    if (rank == 0) {
        char text[32] = "";
        FILE *file = fopen(arguments[0], "r+");
        require(file && fgets(text, sizeof text, file), "the counter is there");
        rewind(file);
        fprintf(file, "%ld\n", strtol(text, NULL, 10) + 5000000);
        fclose(file);
        sleep_ms(50);
    }
    MPI_Barrier(WORLD);
    require(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD, "the rank has no child");
    require(!has_heard_of_child, "no child has ended");
}

static void hear_of_child(int signal_number)
{
    has_heard_of_child = signal_number;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*play)(void);
    } scenes[] = {{"bytes", move_bytes},
                  {"waiting", keep_waiting},
                  {"pages", touch_pages},
                  {"worker", reduce_in_thread},
                  {"joules", spend_joules}};
    if (argc < 2) {
        return 2;
    }
    arguments = argv + 2;
    signal(SIGCHLD, hear_of_child);
    if (strcmp(argv[1], "pages") == 0) {
        touch(number(0));
    }
    if (strcmp(argv[1], "worker") == 0) {
        MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &(int){0});
        MPI_Comm_rank(WORLD, &rank);
    } else {
        start(2);
    }
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) {
        if (strcmp(argv[1], scenes[i].name) == 0) {
            scenes[i].play();
        }
    }
    return finish();
}
