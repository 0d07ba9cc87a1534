// SPDX-License-Identifier: BSD-3-Clause
// Measures a rank's timed part, and leaves its results in the spool as a piece of the run.
#include "bench/session.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/host.h"
#include "bench/memory.h"
#include "record/orders.h"
#include "record/piece.h"
#include "record/spool.h"

void session_open(struct session *session)
{
    MPI_Comm_rank(MPI_COMM_WORLD, &session->rank);
    MPI_Comm_size(MPI_COMM_WORLD, &session->ranks);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &session->node);
    const char *spool = getenv(SPOOL_VARIABLE);
    struct orders orders;
    if (!spool || !orders_read(spool, &orders)) {
        return;
    }
    session->spool = spool;
    session->is_traced = orders.traces;
    wattif_error err;
    if (events_resolve(orders.events, orders.domains, &session->events, &err) == WATTIF_OK) {
        session->counters =
            counters_open(session->events, (struct counting){.target = COUNT_PROCESS});
    }
    if (session->counters) {
        session->readings = calloc(2 * counters_width(session->counters) + 1, sizeof(uint64_t));
    }
}

void session_close(struct session *session)
{
    if (session->rank == 0 && session->size > 0) {
        run_set_fact(&session->piece, "", FACT_SIZE, label_format("%" PRIu64, session->size).text);
    }
    if (session->spool) {
        piece_write(&session->piece, session->spool, piece_own_name("bench").text);
    }
    if (session->memory) {
        munmap(session->memory, session->memory_bytes);
    }
    run_clear(&session->piece);
    free(session->readings);
    counters_close(session->counters);
    events_free(session->events);
    MPI_Comm_free(&session->node);
}

wattif_status session_agree(wattif_status status, wattif_error *err)
{
    int worst[2] = {(int)status}; // and the first rank that has it
    MPI_Comm_rank(MPI_COMM_WORLD, &worst[1]);
    MPI_Allreduce(MPI_IN_PLACE, worst, 1, MPI_2INT, MPI_MAXLOC, MPI_COMM_WORLD);
    if (worst[0] != WATTIF_OK) {
        MPI_Bcast(err->text, sizeof err->text, MPI_CHAR, worst[1], MPI_COMM_WORLD);
    }
    return (wattif_status)worst[0];
}

static wattif_status map_memory(struct session *session, size_t bytes, wattif_error *err)
{
    double available_bytes = memory_available_bytes();
    double node_bytes = (double)bytes;
    MPI_Allreduce(MPI_IN_PLACE, &node_bytes, 1, MPI_DOUBLE, MPI_SUM, session->node);
    if (node_bytes > available_bytes) {
        return error_set(err, WATTIF_EINPUT,
                         "%s needs %s of memory on %s, where %s is available; lower --size",
                         session->benchmark->name, format_bytes(node_bytes).text, host_name().text,
                         format_bytes(available_bytes).text);
    }
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
        return error_set(err, WATTIF_EINPUT,
                         "rank %d cannot get %s of memory; lower --size, or raise 'ulimit -v'",
                         session->rank, format_bytes((double)bytes).text);
    }
    session->memory = memory;
    session->memory_bytes = bytes;
    return WATTIF_OK;
}

wattif_status session_allocate(struct session *session, enum pages pages, size_t bytes,
                               wattif_error *err)
{
    wattif_status status = session_agree(map_memory(session, MAX(bytes, 1), err), err);
    if (status == WATTIF_OK) {
        if (pages == PAGES_HUGE) {
            madvise(session->memory, bytes, MADV_HUGEPAGE);
        }
        // A page goes to the NUMA node of the rank that touches it first.
        size_t page_bytes = (size_t)sysconf(_SC_PAGESIZE);
        for (size_t offset = 0; offset < bytes; offset += page_bytes) {
            ((volatile char *)session->memory)[offset] = 0;
        }
    }
    return status;
}

void session_start(struct session *session)
{
    MPI_Barrier(MPI_COMM_WORLD);
    if (session->readings) {
        counters_read(session->counters, session->readings);
    }
    session->started_seconds = host_steady_seconds();
}

static void report_counts(struct session *session, struct scope scope)
{
    size_t width = counters_width(session->counters);
    uint64_t *counts = session->readings + width;
    counters_read(session->counters, counts);
    for (size_t i = 0; i < width; i++) {
        counts[i] -= session->readings[i];
    }
    counters_report(session->counters, counts, &session->piece, scope, "");
}

double session_stop(struct session *session, double work)
{
    double seconds = host_steady_seconds() - session->started_seconds;
    struct label host = host_name();
    struct scope scope =
        scope_part(scope_of_rank(host.text, session->rank), PART_REGION, TIMED_REGION);
    if (session->readings) {
        report_counts(session, scope);
    }
    run_measured(&session->piece, scope, "wall_seconds", seconds);
    if (work > 0) {
        run_measured(&session->piece, scope, session->benchmark->rank_rate,
                     work / (seconds - session->idle_seconds));
    }
    double now = host_date_seconds();
    run_add_span(&session->piece, (struct span){scope, now - seconds, now});
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    session_result(session, METRIC_TIMED, seconds);
    return seconds;
}

void session_result(struct session *session, const char *metric, double number)
{
    if (session->rank == 0) {
        run_measured(&session->piece, WHOLE_RUN, metric, number);
    }
}

void session_figure(struct session *session, const char *row, const char *metric, double number)
{
    if (session->rank == 0) {
        run_measured(&session->piece, scope_part(WHOLE_RUN, PART_REGION, row), metric, number);
    }
}
