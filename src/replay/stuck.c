// SPDX-License-Identifier: BSD-3-Clause
// Says why a replay cannot finish: which rank waits in which call for whom.
#include "replay/engine.h"

enum { MOST_LISTED = 12 };

static bool is_stuck(const struct engine *engine, uint32_t index)
{
    const struct rank *rank = &engine->ranks[index];
    return rank->waits_for && !engine->jobs[rank->job].workload->is_background;
}

// The send or receive that holds a rank up.
static handle blocking_request(const struct engine *engine, const struct rank *rank)
{
    if (handle_kind(rank->waits_for) == HANDLE_COLLECTIVE) {
        return engine->collectives.items[handle_index(rank->waits_for)].requests;
    }
    return rank->waits_for;
}

static void describe(const struct engine *engine, uint32_t index, wattif_error *err)
{
    const struct rank *rank = &engine->ranks[index];
    const struct job *job = &engine->jobs[rank->job];
    handle request = blocking_request(engine, rank);
    const struct transfer *transfer = &engine->transfers.items[handle_index(request)];
    bool is_send = handle_kind(request) == HANDLE_SEND;
    uint32_t peer = transfer->ends[is_send ? HANDLE_RECEIVE : HANDLE_SEND].rank;

    error_append(err, "\n  ");
    if (engine->job_count > 1) {
        error_append(err, "job %u, ", rank->job);
    }
    error_append(err, "rank %u waits in %s for rank %u to %s %s", index - job->first_rank,
                 job->workload->ops->name(job->workload, rank->call), peer - job->first_rank,
                 is_send ? "receive" : "send",
                 format_bytes((double)engine_end(engine, request)->bytes).text);
    if (handle_kind(rank->waits_for) != HANDLE_COLLECTIVE) {
        error_append(err, " with tag %u", transfer->tag);
    }
    if (engine->ranks[peer].has_ended) {
        error_append(err, ", but that rank has ended");
    }
}

wattif_status stuck_report(const struct engine *engine, wattif_error *err)
{
    uint32_t stuck = 0;
    uint64_t largest_send = 0;
    for (uint32_t i = 0; i < engine->rank_count; i++) {
        if (is_stuck(engine, i)) {
            handle request = blocking_request(engine, &engine->ranks[i]);
            uint64_t bytes =
                handle_kind(request) == HANDLE_SEND ? engine_end(engine, request)->bytes : 0;
            largest_send = MAX(largest_send, bytes);
            stuck++;
        }
    }
    if (stuck == 0) {
        return WATTIF_OK;
    }
    error_format(err, "the replay cannot finish: %s%u of %u ranks wait for ever.",
                 engine->network.team ? "at least " : "", stuck, engine->rank_count);
    if (largest_send > engine->costs.eager_limit_bytes) {
        error_append(err,
                     " If the program relies on MPI buffering its sends, try --set "
                     "mpi.eager_limit=%.0f.",
                     (double)largest_send);
    } else {
        error_append(err, " The trace may lack some calls.");
    }
    for (uint32_t i = 0, listed = 0; i < engine->rank_count && listed < MOST_LISTED; i++) {
        if (is_stuck(engine, i)) {
            describe(engine, i, err);
            listed++;
        }
    }
    if (stuck > MOST_LISTED) {
        error_append(err, "\n  and %u more", stuck - MOST_LISTED);
    }
    return WATTIF_ESTUCK;
}
