// SPDX-License-Identifier: BSD-3-Clause
// What the benchmarks of the network share.
#ifndef WATTIF_BENCH_MESSAGING_H
#define WATTIF_BENCH_MESSAGING_H

#include "bench/session.h"

enum { SMALL_MESSAGE_BYTES = 8 };

// Something that several ranks do together.
struct activity {
    void *context;
    // Does it so many times, and gives seconds that all of its ranks agree on.
    double (*time)(void *context, int repeats);
};

// The seconds that it takes once: the best mean of a few batches, each about that long.
double activity_seconds(struct activity activity, double batch_seconds);

// Two ranks, or one that is its own partner.
struct rally {
    struct session *session;
    int partner;
    size_t bytes; // the session's memory holds twice as many
    double batch_seconds;
    double sent_bytes; // so far
    // Set by rally_seconds.
    __typeof__(&MPI_Send) send;
    __typeof__(&MPI_Recv) receive;
};

// Both call it. Gives the time of a message, one way, and clears `is_right` if one is damaged.
double rally_seconds(struct rally *rally);

// A barrier that leaves the cores to the ranks which are still at work.
void rest_until_all_arrive(MPI_Comm ranks);

#endif
