// SPDX-License-Identifier: BSD-3-Clause
// late [threads]: rank 0 comes late to one call of each kind, and rank 1 prints all that they gave
// it. With "threads", a second thread of each rank exchanges messages meanwhile.
#include <errno.h>
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <time.h>

enum { LATE_NS = 15000000, NUMBERS = 100000, EXCHANGES = 20 };

static int rank;
static double numbers[NUMBERS];

static void pause_for(long ns)
{
    if (nanosleep(&(struct timespec){.tv_nsec = ns}, NULL) != 0) {
        printf("rank %d was interrupted: %d\n", rank, errno);
    }
}

static void print_message(const char *way, const MPI_Status *status)
{
    int count = 0;
    MPI_Get_count(status, MPI_DOUBLE, &count);
    printf("%s: %d from %d with tag %d, last %a\n", way, count, status->MPI_SOURCE, status->MPI_TAG,
           numbers[count - 1]);
}

enum way { RECV, PROBE, MPROBE, WAIT, WAITALL, WAITANY, WAITSOME, WAYS };

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it knows only MPI_Wait and MPI_Waitall
static void complete(enum way way, MPI_Status *status)
{
    MPI_Request requests[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
    MPI_Status statuses[2];
    int which[2] = {0};
    int count = 0;
    MPI_Irecv(numbers, NUMBERS, MPI_DOUBLE, 0, MPI_ANY_TAG, MPI_COMM_WORLD, &requests[1]);
    if (way == WAIT) {
        MPI_Wait(&requests[1], status);
    } else if (way == WAITANY) {
        MPI_Waitany(2, requests, which, status);
    } else if (way == WAITALL) {
        MPI_Waitall(2, requests, statuses);
        *status = statuses[1];
    } else {
        MPI_Waitsome(2, requests, &count, which, statuses);
        *status = statuses[0];
        MPI_Waitsome(2, requests, &which[1], which, statuses);
    }
    printf("%d %d %d %d ", count, which[0], which[1], requests[1] == MPI_REQUEST_NULL);
}
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

static void receive(enum way way)
{
    static const char *const names[WAYS] = {"recv",    "probe",   "mprobe",  "wait",
                                            "waitall", "waitany", "waitsome"};
    MPI_Status status;
    if (way == MPROBE) {
        MPI_Message message;
        MPI_Mprobe(0, MPI_ANY_TAG, MPI_COMM_WORLD, &message, &status);
        MPI_Mrecv(numbers, NUMBERS, MPI_DOUBLE, &message, &status);
    } else if (way >= WAIT) {
        complete(way, &status);
    } else {
        if (way == PROBE) {
            MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
        }
        MPI_Recv(numbers, NUMBERS, MPI_DOUBLE, 0, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
    }
    print_message(names[way], &status);
}

static void *exchange(void *comm)
{
    int token = rank;
    for (int i = 0; i < EXCHANGES; i++) {
        pause_for(LATE_NS / 5);
        MPI_Sendrecv_replace(&token, 1, MPI_INT, 1 - rank, 0, 1 - rank, 0, *(MPI_Comm *)comm,
                             MPI_STATUS_IGNORE);
    }
    if (token != rank) {
        printf("rank %d has the wrong token\n", rank);
    }
    return NULL;
}

static void meet_late(void)
{
    for (int i = 0; i < NUMBERS; i++) {
        numbers[i] = 1.0 / (i + 3 + rank);
    }
    if (rank == 0) {
        pause_for(LATE_NS);
    }
    MPI_Allreduce(MPI_IN_PLACE, numbers, NUMBERS, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 1) {
        printf("allreduce: %a %a\n", numbers[0], numbers[NUMBERS - 1]);
    }
    for (int way = 0; way < WAYS; way++) {
        if (rank == 0) {
            pause_for(LATE_NS);
            MPI_Send(numbers, way % 2 ? NUMBERS - way : way + 1, MPI_DOUBLE, 1, way,
                     MPI_COMM_WORLD);
        } else {
            receive((enum way)way);
        }
    }
}

int main(int argc, char **argv)
{
    int has_threads = argc > 1;
    int level = 0;
    MPI_Init_thread(&argc, &argv, has_threads ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int timer_slack_ns = prctl(PR_GET_TIMERSLACK);
    if (has_threads) {
        MPI_Comm other;
        pthread_t thread;
        MPI_Comm_dup(MPI_COMM_WORLD, &other);
        pthread_create(&thread, NULL, exchange, &other);
        meet_late();
        pthread_join(thread, NULL);
    } else {
        meet_late();
    }
    if (prctl(PR_GET_TIMERSLACK) != timer_slack_ns) {
        printf("rank %d has another timer slack\n", rank);
    }
    MPI_Finalize();
    return 0;
}
