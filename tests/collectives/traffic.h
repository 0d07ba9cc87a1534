// SPDX-License-Identifier: BSD-3-Clause
// Runs collectives in a real MPI and compares each rank's sends, in order, with our schedules.
#ifndef WATTIF_TESTS_COLLECTIVES_TRAFFIC_H
#define WATTIF_TESTS_COLLECTIVES_TRAFFIC_H

#include <mpi.h>

#include "collectives/sample.h"

enum { EXIT_SKIPPED = 77 };

typedef struct collective_plan planner(const struct collective_call *call);

// The library's hook reports every message here.
void traffic_saw_send(uint32_t peer, uint64_t bytes);

// The first `size` ranks of the world; MPI_COMM_NULL on the others.
MPI_Comm traffic_first_ranks(int size);

// Compares one kind at each of the block sizes, which are decimal words and end with NULL.
void traffic_compare_kind(planner *choose, MPI_Comm comm, enum collective_kind kind,
                          bool nonblocking, char **block_sizes);
void traffic_compare_all(planner *choose, MPI_Comm comm, char **block_sizes);

// Takes the next number off a list such as "2,5,8". Gives 0 at its end.
int traffic_next_size(char **list);

// Prints the tally, finalises MPI and gives the exit status.
int traffic_finish(void);

// In mpi_calls.c. Returns false, on every member, if the buffers would be too large.
bool call_real_mpi(const struct collective_call *call, uint64_t mean_bytes, MPI_Comm comm);

#endif
