// SPDX-License-Identifier: BSD-3-Clause
// One rank whose threads send to themselves at once, and leave a receive for the main thread to
// finish. That one then polls in vain.
#include <mpi.h>
#include <pthread.h>

enum { THREADS = 4, ROUNDS = 1500, POLLS = 100000 };

struct worker {
    pthread_t thread;
    int tag;
    int last;
    MPI_Request left_over;
};

static void *work(void *argument)
{
    struct worker *worker = argument;
    int out[THREADS + 1] = {0};
    int in[THREADS + 1];
    for (int round = 0; round < ROUNDS; round++) {
        MPI_Request requests[2];
        MPI_Irecv(in, THREADS + 1, MPI_INT, 0, worker->tag, MPI_COMM_WORLD, &requests[0]);
        MPI_Isend(out, worker->tag + 1, MPI_INT, 0, worker->tag, MPI_COMM_WORLD, &requests[1]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    }
    MPI_Irecv(&worker->last, 1, MPI_INT, 0, worker->tag, MPI_COMM_WORLD, &worker->left_over);
    return NULL;
}

int main(void)
{
    int level = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &level);
    struct worker workers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        workers[i].tag = i;
        if (level != MPI_THREAD_MULTIPLE ||
            pthread_create(&workers[i].thread, NULL, work, &workers[i]) != 0) {
            return 1;
        }
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(workers[i].thread, NULL);
        MPI_Send(&i, 1, MPI_INT, 0, i, MPI_COMM_WORLD);
        MPI_Wait(&workers[i].left_over, MPI_STATUS_IGNORE);
    }
    for (int i = 0, found = 0; i < POLLS; i++) {
        MPI_Iprobe(0, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
    }
    return MPI_Finalize();
}
