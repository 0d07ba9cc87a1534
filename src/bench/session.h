// SPDX-License-Identifier: BSD-3-Clause
// What every benchmark needs in a rank: memory, the timed part, and a place for results.
#ifndef WATTIF_BENCH_SESSION_H
#define WATTIF_BENCH_SESSION_H

#include <mpi.h>

#include "bench/catalogue.h"
#include "sense/counters.h"

// Huge pages would make messages on a node up to twice as fast as a usual program's.
enum pages { PAGES_USUAL, PAGES_HUGE };

struct session {
    const struct benchmark *benchmark;
    uint64_t size; // 0 until the benchmark chooses its default
    int rank;
    int ranks;
    MPI_Comm node; // the ranks that share its memory
    bool is_traced;
    bool is_right;       // as far as this rank knows; the benchmark sets it
    double idle_seconds; // of the timed part, which the rank's rate leaves out
    struct run piece;

    const char *spool; // or NULL
    struct event_list *events;
    struct counters *counters;
    uint64_t *readings; // at the start, then at the stop
    double started_seconds;
    void *memory;
    size_t memory_bytes;
};

// All ranks call these together. If any has failed, all agree on its status and its text.
void session_open(struct session *session);
void session_close(struct session *session);
wattif_status session_agree(wattif_status status, wattif_error *err);

// Gives the rank's one block of memory, zeroed and already paged in. Refuses if a node has too
// little for its ranks.
wattif_status session_allocate(struct session *session, enum pages pages, size_t bytes,
                               wattif_error *err);

// These enclose the timed part. `work` is this rank's, in the unit of its rate, and 0 if it only
// stood by. The result is the slowest rank's seconds.
void session_start(struct session *session);
double session_stop(struct session *session, double work);

// Results of the whole run, and of a row in its table. Rank 0's are kept.
void session_result(struct session *session, const char *metric, double number);
void session_figure(struct session *session, const char *row, const char *metric, double number);

// The benchmarks. A wrong result is no failure here, but leaves `is_right` false.
wattif_status matmul_run(struct session *session, wattif_error *err);
wattif_status sort_run(struct session *session, wattif_error *err);
wattif_status stream_run(struct session *session, wattif_error *err);
wattif_status pingpong_run(struct session *session, wattif_error *err);
wattif_status collectives_run(struct session *session, wattif_error *err);
wattif_status links_run(struct session *session, wattif_error *err);

#endif
