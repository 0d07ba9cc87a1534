// SPDX-License-Identifier: BSD-3-Clause
// Messages of growing size between rank 0 and the rank farthest from it.
#include "bench/messaging.h"

enum { DEFAULT_BYTES = 4 << 20 };
static const double BATCH_SECONDS = 0.01;

// The last rank on another node than rank 0's, or the last of all.
static int farthest_rank(const struct session *session)
{
    int first_on_node = session->rank;
    MPI_Allreduce(MPI_IN_PLACE, &first_on_node, 1, MPI_INT, MPI_MIN, session->node);
    int farthest = first_on_node > 0 ? session->rank : 0;
    MPI_Allreduce(MPI_IN_PLACE, &farthest, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
    return farthest > 0 ? farthest : session->ranks - 1;
}

static void play(struct rally *rally)
{
    struct session *session = rally->session;
    for (size_t bytes = 1; rally->bytes < session->size; bytes *= 2) {
        rally->bytes = MIN(bytes, session->size);
        double seconds = rally_seconds(rally);
        double rate = (double)rally->bytes / seconds;
        struct label row = label_format("message/%zu", rally->bytes);
        session_figure(session, row.text, METRIC_LATENCY, seconds);
        session_figure(session, row.text, METRIC_BANDWIDTH, rate);
        if (rally->bytes <= SMALL_MESSAGE_BYTES) {
            session_result(session, METRIC_LATENCY, seconds);
        }
        session_result(session, METRIC_BANDWIDTH, rate);
    }
}

wattif_status pingpong_run(struct session *session, wattif_error *err)
{
    session->size = session->size ? session->size : DEFAULT_BYTES;
    int farthest = farthest_rank(session);
    bool plays = session->rank == 0 || session->rank == farthest;
    wattif_status status =
        session_allocate(session, PAGES_USUAL, plays ? 2 * session->size : 0, err);
    if (status != WATTIF_OK) {
        return status;
    }
    if (session->rank == 0) {
        run_set_fact(&session->piece, "", "partner_rank", label_format("%d", farthest).text);
    }
    struct rally rally = {session, farthest - session->rank, .batch_seconds = BATCH_SECONDS};
    session->is_right = true;
    session_start(session);
    if (plays) {
        play(&rally);
    }
    rest_until_all_arrive(MPI_COMM_WORLD);
    session_stop(session, rally.sent_bytes);
    return WATTIF_OK;
}
