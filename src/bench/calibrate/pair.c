// SPDX-License-Identifier: BSD-3-Clause
// Timing messages between two ranks.
#include "pair.h"

#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "base/array.h"
#include "base/statistics.h"

enum { TAG_DATA, TAG_CONTROL };
enum { SMALLEST_BYTES = 8, FIRST_STEP_BYTES = 256, LARGEST_BYTES = 8 << 20, MOST_SIZES = 20 };
enum { PASSES = 3, BATCHES_PER_PASS = 3 };
static const double BATCH_SECONDS = 0.01;
// Sizes stop growing once a message takes this long, which bounds the time on a slow link.
static const double LONG_SECONDS = 0.12;

static char outgoing[LARGEST_BYTES];
static char incoming[LARGEST_BYTES];

struct pair {
    int peer;
    bool is_leader;
};

typedef void step(struct pair pair, int bytes);

// Both get the leader's number, and leave at about the same time.
static double agree(struct pair pair, double number)
{
    double other = 0;
    MPI_Sendrecv(&number, 1, MPI_DOUBLE, pair.peer, TAG_CONTROL, &other, 1, MPI_DOUBLE, pair.peer,
                 TAG_CONTROL, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return pair.is_leader ? number : other;
}

static void there_and_back(struct pair pair, int bytes)
{
    for (int turn = 0; turn < 2; turn++) {
        if (turn == pair.is_leader) {
            MPI_Recv(incoming, bytes, MPI_BYTE, pair.peer, TAG_DATA, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
        } else {
            MPI_Send(outgoing, bytes, MPI_BYTE, pair.peer, TAG_DATA, MPI_COMM_WORLD);
        }
    }
}

static void exchange(struct pair pair, int bytes)
{
    MPI_Request request;
    MPI_Irecv(incoming, bytes, MPI_BYTE, pair.peer, TAG_DATA, MPI_COMM_WORLD, &request);
    MPI_Send(outgoing, bytes, MPI_BYTE, pair.peer, TAG_DATA, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static double time_batch(struct pair pair, step *take, int bytes, int steps)
{
    agree(pair, 0);
    double start = MPI_Wtime();
    for (int i = 0; i < steps; i++) {
        take(pair, bytes);
    }
    return agree(pair, (MPI_Wtime() - start) / steps);
}

struct timing {
    int steps; // in a batch: enough that its start does not count
    size_t count;
    double seconds[PASSES * BATCHES_PER_PASS];
};

struct size {
    int bytes;
    struct timing round_trip;
    struct timing exchange;
};

static void add_batches(struct pair pair, step *take, int bytes, struct timing *timing)
{
    timing->steps = MAX(timing->steps, 1);
    double seconds = time_batch(pair, take, bytes, timing->steps);
    while (timing->steps * seconds < BATCH_SECONDS / 2) {
        timing->steps *= 4;
        seconds = time_batch(pair, take, bytes, timing->steps);
    }
    timing->seconds[timing->count++] = seconds;
    for (int i = 1; i < BATCHES_PER_PASS && timing->steps * seconds < 6 * BATCH_SECONDS; i++) {
        timing->seconds[timing->count++] = time_batch(pair, take, bytes, timing->steps);
    }
}

// Whatever else runs on the hosts can only add time, so this is the lower quartile.
static double quiet_seconds(struct timing timing)
{
    size_t place = timing.count / 4;
    return quantile_of(timing.seconds, timing.count,
                       place ? (double)place / (double)(timing.count - 1) : 0);
}

static void time_size(struct pair pair, struct size *size)
{
    add_batches(pair, there_and_back, size->bytes, &size->round_trip);
    add_batches(pair, exchange, size->bytes, &size->exchange);
}

// Whether the send completes before its receive is posted. No clock is needed: messages keep their
// order, so after a few small ones have gone to and fro, an eager one has arrived.
static bool is_eager(struct pair pair, int bytes)
{
    MPI_Request request;
    int is_done = 0;
    MPI_Isend(outgoing, bytes, MPI_BYTE, pair.is_leader ? pair.peer : MPI_PROC_NULL, TAG_DATA,
              MPI_COMM_WORLD, &request);
    for (int i = 0; i < 8; i++) {
        agree(pair, 0);
    }
    MPI_Request_get_status(request, &is_done, MPI_STATUS_IGNORE);
    bool answer = agree(pair, is_done) != 0;
    if (!pair.is_leader) {
        MPI_Recv(incoming, bytes, MPI_BYTE, pair.peer, TAG_DATA, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return answer;
}

static int find_eager_limit(struct pair pair)
{
    int eager = 0;
    int too_large = SMALLEST_BYTES;
    while (too_large < LARGEST_BYTES / 4 && is_eager(pair, too_large)) {
        eager = too_large;
        too_large *= 2;
    }
    while (too_large - eager > MAX(1, eager / 2048)) {
        int middle = (eager + too_large) / 2;
        *(is_eager(pair, middle) ? &eager : &too_large) = middle;
    }
    return eager;
}

// The processor time of a small message that has no waiting in it, shared over the four steps that
// the model charges: starting and finishing the send and the receive.
static double find_overhead(struct pair pair)
{
    enum { TRIALS = 101 };
    double seconds[TRIALS];
    for (int i = 0; i < TRIALS; i++) {
        MPI_Request requests[2];
        double start = MPI_Wtime();
        MPI_Isend(outgoing, SMALLEST_BYTES, MPI_BYTE, pair.peer, TAG_DATA, MPI_COMM_WORLD,
                  &requests[0]);
        seconds[i] = MPI_Wtime() - start;
        agree(pair, 0);
        start = MPI_Wtime();
        MPI_Irecv(incoming, SMALLEST_BYTES, MPI_BYTE, pair.peer, TAG_DATA, MPI_COMM_WORLD,
                  &requests[1]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        seconds[i] += MPI_Wtime() - start;
    }
    return median_of(seconds, TRIALS) / 4;
}

// What was still to be carried when a large send returned.
static double find_send_buffer(struct pair pair, const struct size *size)
{
    enum { TRIALS = 3 };
    double shares[TRIALS];
    for (int i = 0; i < TRIALS; i++) {
        agree(pair, 0);
        double start = MPI_Wtime();
        if (pair.is_leader) {
            MPI_Send(outgoing, size->bytes, MPI_BYTE, pair.peer, TAG_DATA, MPI_COMM_WORLD);
        } else {
            MPI_Recv(incoming, size->bytes, MPI_BYTE, pair.peer, TAG_DATA, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
        }
        double returned = MPI_Wtime();
        agree(pair, 0);
        shares[i] = (MPI_Wtime() - returned) / (MPI_Wtime() - start);
    }
    return size->bytes * median_of(shares, TRIALS);
}

// Times each size once, and gives how many there are.
static size_t choose_sizes(struct pair pair, int limit, struct size sizes[MOST_SIZES])
{
    size_t count = 0;
    for (int bytes = SMALLEST_BYTES; bytes <= LARGEST_BYTES;
         bytes = MAX(2 * bytes, FIRST_STEP_BYTES)) {
        // The protocol changes here, and the time jumps.
        if (limit > MAX(bytes / 2, FIRST_STEP_BYTES) && limit < bytes) {
            sizes[count].bytes = limit;
            time_size(pair, &sizes[count++]);
        }
        sizes[count].bytes = bytes;
        time_size(pair, &sizes[count++]);
        if (quiet_seconds(sizes[count - 1].round_trip) > 2 * LONG_SECONDS && bytes / 4 > limit) {
            break;
        }
    }
    return count;
}

void pair_measure(const char *name, int peer, int is_leader)
{
    struct pair pair = {peer, is_leader};
    memset(outgoing, 1, sizeof outgoing);
    memset(incoming, 1, sizeof incoming);
    // Connections open, and TCP's windows grow.
    time_batch(pair, exchange, 128 << 10, 4);
    int limit = find_eager_limit(pair);
    double overhead = find_overhead(pair);
    if (is_leader) {
        printf(TIMING_MARK " %s eager %d\n" TIMING_MARK " %s overhead %.9g\n", name, limit, name,
               overhead);
    }
    struct size sizes[MOST_SIZES] = {{0}};
    size_t count = choose_sizes(pair, limit, sizes);
    // In passes, so that a slow spell does not spoil all the timings of one size.
    for (size_t i = count; i < PASSES * count; i++) {
        time_size(pair, &sizes[i % count]);
    }
    double buffer = find_send_buffer(pair, &sizes[count - 1]);
    if (is_leader) {
        printf(TIMING_MARK " %s buffer %.0f\n", name, buffer);
    }
    for (size_t i = 0; is_leader && i < count; i++) {
        printf(TIMING_MARK " %s size %d %.9g %.9g\n", name, sizes[i].bytes,
               quiet_seconds(sizes[i].round_trip) / 2, quiet_seconds(sizes[i].exchange));
    }
}
