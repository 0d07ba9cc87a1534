// SPDX-License-Identifier: BSD-3-Clause
// Latency and bandwidth between pairs of nodes, and which of them are slow.
#include <math.h>
#include <stdlib.h>

#include "base/host.h"
#include "base/statistics.h"
#include "bench/link_verdict.h"
#include "bench/messaging.h"

enum { DEFAULT_BYTES = 1 << 20, RETESTS = 2, MOST_WARNINGS = 20 };
static const double BATCH_SECONDS = 0.004;

// The first rank of a node, or any rank if there is only one node.
struct end {
    int rank;
    struct label name;
};

struct survey {
    struct rally rally;
    MPI_Comm team; // of the ends; MPI_COMM_NULL in other ranks
    int end;
    int end_count;
    int rounds;
    struct end *ends;
    struct link own[LINKS_MOST_ROUNDS];
    struct link *links; // each pair once
    size_t link_count;
    struct link_norm norm;
};

static wattif_status find_ends(struct session *session, struct survey *survey, wattif_error *err)
{
    int place = 0;
    int sharers = 0;
    MPI_Comm_rank(session->node, &place);
    MPI_Comm_size(session->node, &sharers);
    bool is_one_node = sharers == session->ranks;
    bool is_end = is_one_node || place == 0;
    MPI_Comm_split(MPI_COMM_WORLD, is_end ? 0 : MPI_UNDEFINED, 0, &survey->team);
    if (is_end) {
        MPI_Comm_rank(survey->team, &survey->end);
        MPI_Comm_size(survey->team, &survey->end_count);
        survey->rounds = tournament_rounds(survey->end_count);
        survey->ends = calloc((size_t)survey->end_count, sizeof *survey->ends);
        survey->links = calloc((size_t)survey->end_count, sizeof survey->own);
    }
    bool has_memory = !is_end || (survey->ends && survey->links);
    wattif_status status = session_agree(has_memory ? WATTIF_OK : error_no_memory(err), err);
    if (status == WATTIF_OK && is_end) {
        struct end own = {session->rank,
                          is_one_node ? label_format("rank %d", session->rank) : host_name()};
        MPI_Allgather(&own, sizeof own, MPI_BYTE, survey->ends, sizeof own, MPI_BYTE, survey->team);
    }
    return status == WATTIF_OK
               ? session_allocate(session, PAGES_USUAL,
                                  is_end ? 2 * MAX(session->size, SMALL_MESSAGE_BYTES) : 0, err)
               : status;
}

// Keeps the best that was seen: a disturbance passes, and a fault stays.
static void test_link(struct survey *survey, struct link *link)
{
    struct rally *rally = &survey->rally;
    rally->partner = survey->ends[link->ends[1]].rank;
    rally->bytes = SMALL_MESSAGE_BYTES;
    link->latency_seconds = fmin(link->latency_seconds, rally_seconds(rally));
    rally->bytes = rally->session->size;
    link->bytes_per_second =
        fmax(link->bytes_per_second, (double)rally->bytes / rally_seconds(rally));
}

static void judge(struct survey *survey)
{
    int bytes = survey->rounds * (int)sizeof(struct link);
    MPI_Allgather(survey->own, bytes, MPI_BYTE, survey->links, bytes, MPI_BYTE, survey->team);
    survey->link_count = 0;
    for (int i = 0; i < survey->end_count * survey->rounds; i++) {
        if (survey->links[i].ends[0] <= survey->links[i].ends[1]) {
            survey->links[survey->link_count++] = survey->links[i];
        }
    }
    if (!links_find_norm(survey->links, survey->link_count, survey->end_count, &survey->norm)) {
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    }
}

// Both ends of a link have the same figures, and so agree on whether to test it again.
static void play_tournament(struct survey *survey)
{
    for (int round = 0; round < survey->rounds; round++) {
        int partner =
            survey->end_count > 1 ? tournament_partner(survey->end_count, round, survey->end) : 0;
        survey->own[round] = (struct link){{survey->end, partner}, INFINITY, 0};
    }
    for (int pass = 0; pass <= RETESTS; pass++) {
        for (struct link *link = survey->own; link < survey->own + survey->rounds; link++) {
            rest_until_all_arrive(survey->team);
            if (link->ends[1] != NO_PARTNER && (pass == 0 || link_is_slow(link, &survey->norm))) {
                test_link(survey, link);
            }
        }
        rest_until_all_arrive(survey->team);
        judge(survey);
    }
}

// The medians of its links.
static struct link report_end(struct session *session, const struct survey *survey, int end)
{
    double latencies[LINKS_MOST_ROUNDS];
    double rates[LINKS_MOST_ROUNDS];
    size_t count = 0;
    for (const struct link *link = survey->links; link < survey->links + survey->link_count;
         link++) {
        if (link->ends[0] == end || link->ends[1] == end) {
            latencies[count] = link->latency_seconds;
            rates[count++] = link->bytes_per_second;
        }
    }
    struct link median = {{end, end}, median_of(latencies, count), median_of(rates, count)};
    session_figure(session, survey->ends[end].name.text, METRIC_LATENCY, median.latency_seconds);
    session_figure(session, survey->ends[end].name.text, METRIC_BANDWIDTH, median.bytes_per_second);
    return median;
}

static void warn(struct session *session, const struct survey *survey, const struct link *link)
{
    const char *first = survey->ends[link->ends[0]].name.text;
    const char *second = survey->ends[link->ends[1]].name.text;
    struct label subject = first == second
                               ? label_format("all links of %s are slow", first)
                               : label_format("the link between %s and %s is slow", first, second);
    struct link typical = survey->norm.typical;
    if (session->piece.notes.lines.count < MOST_WARNINGS) {
        notes_add(&session->piece.notes, "%s: %s and %s, where %s and %s are typical", subject.text,
                  format_seconds(link->latency_seconds).text,
                  format_rate(link->bytes_per_second).text,
                  format_seconds(typical.latency_seconds).text,
                  format_rate(typical.bytes_per_second).text);
    } else {
        notes_add(&session->piece.notes, "more links are slow; slow_links counts them all");
    }
}

static void report(struct session *session, const struct survey *survey)
{
    const struct link *links = survey->links;
    size_t count = survey->link_count;
    const struct link_norm *norm = &survey->norm;
    int slow_ends = 0;
    for (int end = 0; end < survey->end_count; end++) {
        struct link median = report_end(session, survey, end);
        if (links_blame_end(links, count, norm, end)) {
            warn(session, survey, &median);
            slow_ends++;
        }
    }
    int slow_links = 0;
    double least_rate = INFINITY;
    for (const struct link *link = links; link < links + count; link++) {
        least_rate = fmin(least_rate, link->bytes_per_second);
        slow_links += link_is_slow(link, norm);
        if (link_is_slow(link, norm) && !links_blame_end(links, count, norm, link->ends[0]) &&
            !links_blame_end(links, count, norm, link->ends[1])) {
            warn(session, survey, link);
        }
    }
    session_result(session, METRIC_LATENCY, norm->typical.latency_seconds);
    session_result(session, METRIC_BANDWIDTH, norm->typical.bytes_per_second);
    session_result(session, "min_" METRIC_BANDWIDTH, least_rate);
    session_result(session, "tested_links", (double)count);
    session_result(session, "slow_links", slow_links);
    session_result(session, "slow_nodes", slow_ends);
}

wattif_status links_run(struct session *session, wattif_error *err)
{
    session->size = session->size ? session->size : DEFAULT_BYTES;
    struct survey survey = {.rally = {session, .batch_seconds = BATCH_SECONDS}};
    wattif_status status = find_ends(session, &survey, err);
    if (status == WATTIF_OK) {
        session->is_right = true;
        session_start(session);
        if (survey.team != MPI_COMM_NULL) {
            play_tournament(&survey);
        }
        rest_until_all_arrive(MPI_COMM_WORLD);
        session_stop(session, survey.rally.sent_bytes);
    }
    if (status == WATTIF_OK && session->rank == 0) {
        report(session, &survey);
    }
    if (survey.team != MPI_COMM_NULL) {
        MPI_Comm_free(&survey.team);
    }
    free(survey.ends);
    free(survey.links);
    return status;
}
