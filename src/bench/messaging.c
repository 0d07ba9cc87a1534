// SPDX-License-Identifier: BSD-3-Clause
// Timing what is too short to time once, and messages that go back and forth.
#include "bench/messaging.h"

#include <dlfcn.h>
#include <math.h>
#include <string.h>

#include "base/host.h"
#include "base/process.h"
#include "base/random.h"

enum { BATCHES = 7, LEAST_BATCHES = 2, MOST_REPEATS = 1 << 20, MOST_GROWTH = 16 };

double activity_seconds(struct activity activity, double batch_seconds)
{
    // Finding the length of a batch also makes the connections and warms the caches.
    int repeats = 1;
    for (;;) {
        double seconds = activity.time(activity.context, repeats);
        if (seconds >= batch_seconds / 2 || repeats == MOST_REPEATS) {
            break;
        }
        repeats = (int)fmin(repeats * fmin(batch_seconds / seconds, MOST_GROWTH), MOST_REPEATS);
    }
    double best = INFINITY;
    double spent = 0;
    for (int i = 0; i < BATCHES && (i < LEAST_BATCHES || spent < BATCHES * batch_seconds); i++) {
        double seconds = activity.time(activity.context, repeats);
        best = fmin(best, seconds / repeats);
        spent += seconds;
    }
    return best;
}

// The probe stands in front of the PMPI names too, though not of PMPI_Comm_rank. NULL if MPI is
// linked statically.
static void *function_of_mpi_itself(const char *name)
{
    Dl_info owner;
    void *mpi = dladdr(dlsym(RTLD_DEFAULT, "PMPI_Comm_rank"), &owner)
                    ? dlopen(owner.dli_fname, RTLD_LAZY | RTLD_NOLOAD)
                    : NULL;
    void *address = mpi ? dlsym(mpi, name) : NULL;
    if (mpi) {
        dlclose(mpi);
    }
    return address;
}

// The probe's profile would add to the latency of shared memory, so only a trace sees these calls.
static void choose_calls(struct rally *rally)
{
    void *send = rally->session->is_traced ? NULL : function_of_mpi_itself("PMPI_Send");
    void *receive = rally->session->is_traced ? NULL : function_of_mpi_itself("PMPI_Recv");
    rally->send = send ? (__typeof__(rally->send))send : MPI_Send;
    rally->receive = receive ? (__typeof__(rally->receive))receive : MPI_Recv;
}

static void bounce(struct rally *rally, int repeats)
{
    const struct session *session = rally->session;
    __typeof__(&MPI_Send) send = rally->send;
    __typeof__(&MPI_Recv) receive = rally->receive;
    char *ball = session->memory;
    int bytes = (int)rally->bytes;
    int partner = rally->partner;
    for (int i = 0; i < repeats; i++) {
        if (session->rank == partner) {
            MPI_Sendrecv(ball, bytes, MPI_BYTE, partner, 0, ball + bytes, bytes, MPI_BYTE, partner,
                         0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        } else if (session->rank < partner) {
            send(ball, bytes, MPI_BYTE, partner, 0, MPI_COMM_WORLD);
            receive(ball, bytes, MPI_BYTE, partner, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        } else {
            receive(ball, bytes, MPI_BYTE, partner, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            send(ball, bytes, MPI_BYTE, partner, 0, MPI_COMM_WORLD);
        }
    }
    rally->sent_bytes += (double)bytes * repeats;
}

// The rank that serves sees whole round trips, and tells the other.
static double time_rally(void *context, int repeats)
{
    struct rally *rally = context;
    double start = host_steady_seconds();
    bounce(rally, repeats);
    double seconds = host_steady_seconds() - start;
    double others = 0;
    MPI_Sendrecv(&seconds, 1, MPI_DOUBLE, rally->partner, 1, &others, 1, MPI_DOUBLE, rally->partner,
                 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return rally->session->rank < rally->partner ? seconds : others;
}

static unsigned char pattern(size_t bytes, size_t index)
{
    return (unsigned char)(hash_mix(bytes + index / 8) >> index % 8 * 8);
}

double rally_seconds(struct rally *rally)
{
    struct session *session = rally->session;
    bool is_alone = session->rank == rally->partner;
    unsigned char *ball = session->memory;
    unsigned char *arrival = is_alone ? ball + rally->bytes : ball;
    for (size_t i = 0; i < rally->bytes; i++) {
        arrival[i] = (unsigned char)~pattern(rally->bytes, i);
        ball[i] = session->rank <= rally->partner ? pattern(rally->bytes, i) : arrival[i];
    }
    choose_calls(rally);
    time_rally(rally, 0); // so that the first batch does not wait for the partner
    double seconds = activity_seconds((struct activity){rally, time_rally}, rally->batch_seconds);
    // Each sends on what it received, so damage to any message lasts until here.
    for (size_t i = 0; i < rally->bytes; i++) {
        session->is_right &= arrival[i] == pattern(rally->bytes, i);
    }
    return is_alone ? seconds : seconds / 2;
}

void rest_until_all_arrive(MPI_Comm ranks)
{
    MPI_Request request;
    MPI_Ibarrier(ranks, &request);
    for (int is_done = 0; MPI_Test(&request, &is_done, MPI_STATUS_IGNORE), !is_done;) {
        process_sleep(1e-3);
    }
}
