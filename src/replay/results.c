// SPDX-License-Identifier: BSD-3-Clause
// Gathers the result of a replay, from all processes if there are several.
#include "replay/engine.h"

// Sums of times are kept in two parts, so that they are exact in any order.
enum { LOW_BITS = 30 };

struct time_sum {
    uint64_t high;
    uint64_t low;
};

// One process's part of one job.
struct job_part {
    uint32_t job;
    ps_t end_ps;
    struct time_sum compute;
    struct time_sum unmodelled;
    struct time_sum communication;
    uint64_t messages;
    uint64_t bytes;
    uint64_t tasks_not_run;
    bool is_unfinished;
};

struct counts {
    uint64_t events;
    uint64_t bytes_delivered;
    uint64_t bytes_between_nodes;
};

struct port_letter {
    uint32_t index;
    struct port port;
};

struct node_letter {
    uint32_t index;
    struct node_traffic traffic;
};

struct rank_letter {
    uint32_t index;
    struct rank_result result;
};

struct cell_letter {
    uint32_t job;
    uint32_t index;
    uint64_t bytes;
};

enum {
    LETTER_JOB,
    LETTER_RANK,
    LETTER_COUNTS,
    LETTER_PORT,
    LETTER_NODE,
    LETTER_MARKER,
    LETTER_CELL
};

static void add_time(struct time_sum *sum, struct time_sum more)
{
    sum->high += more.high;
    sum->low += more.low;
}

static struct time_sum split_time(ps_t time)
{
    return (struct time_sum){(uint64_t)time >> LOW_BITS, (uint64_t)time % (1U << LOW_BITS)};
}

static double mean_seconds(struct time_sum sum, uint32_t ranks)
{
    return ((double)sum.high * (1U << LOW_BITS) + (double)sum.low) / ranks / PS_PER_S;
}

static struct job_part own_part(const struct engine *engine, uint32_t number)
{
    const struct job *job = &engine->jobs[number];
    struct job_part part = {.job = number,
                            .messages = job->messages,
                            .bytes = job->bytes,
                            .tasks_not_run = job->tasks_not_run};
    for (uint32_t i = job->first_rank; i < job->first_rank + job->workload->ranks; i++) {
        const struct rank *rank = &engine->ranks[i];
        part.end_ps = MAX(part.end_ps, rank->clock);
        part.is_unfinished |= !rank->has_ended && !engine_is_foreign(engine, i);
        add_time(&part.compute, split_time(rank->compute_ps));
        add_time(&part.unmodelled, split_time(rank->unmodelled_ps));
        add_time(&part.communication,
                 split_time(MAX(rank->clock - rank->compute_ps - rank->unmodelled_ps, 0)));
    }
    return part;
}

static void add_part(struct job_part *sum, const struct job_part *part)
{
    sum->end_ps = MAX(sum->end_ps, part->end_ps);
    add_time(&sum->compute, part->compute);
    add_time(&sum->unmodelled, part->unmodelled);
    add_time(&sum->communication, part->communication);
    sum->messages += part->messages;
    sum->bytes += part->bytes;
    sum->tasks_not_run += part->tasks_not_run;
    sum->is_unfinished |= part->is_unfinished;
}

static bool wants_ranks(const struct replay_request *request)
{
    bool is_recorded = false;
    for (size_t j = 0; j < request->job_count; j++) {
        is_recorded |= request->jobs[j]->recorded != NULL;
    }
    return request->counts_ranks || is_recorded;
}

static bool list_ranks(const struct engine *engine, struct replay_result *out)
{
    out->ranks = calloc(engine->rank_count + 1, sizeof *out->ranks);
    for (uint32_t i = 0; out->ranks && i < engine->rank_count; i++) {
        out->ranks[i] =
            (struct rank_result){engine->ranks[i].compute_ps, engine->ranks[i].unmodelled_ps,
                                 engine->ranks[i].clock, engine->placement.seats[i].node};
    }
    return out->ranks != NULL;
}

static bool write_ranks(const struct engine *engine, const struct rank_result *ranks)
{
    struct team *team = engine->network.team;
    bool ok = true;
    for (uint32_t i = 0; ranks && i < engine->rank_count; i++) {
        struct rank_letter letter = {i, ranks[i]};
        for (uint32_t to = 0; to < team->size && !engine_is_foreign(engine, i); to++) {
            ok &= to == team->rank || team_write(team, to, LETTER_RANK, &letter, sizeof letter);
        }
    }
    return ok;
}

static bool write_traffic(const struct engine *engine)
{
    struct team *team = engine->network.team;
    bool ok = true;
    for (uint32_t j = 0; team->rank > 0 && j < engine->job_count; j++) {
        const struct traffic_matrix *matrix = &engine->jobs[j].traffic;
        for (uint32_t i = 0; i < matrix->blocks * matrix->blocks; i++) {
            struct cell_letter letter = {j, i, matrix->bytes[i]};
            ok &= letter.bytes == 0 || team_write(team, 0, LETTER_CELL, &letter, sizeof letter);
        }
    }
    return ok;
}

// Everyone learns of the jobs, and only the first process of the links and markers.
static bool write_parts(const struct engine *engine, const struct job_part *parts,
                        const struct counts *counts)
{
    struct team *team = engine->network.team;
    bool ok = true;
    for (uint32_t to = 0; to < team->size; to++) {
        for (size_t j = 0; to != team->rank && j < engine->job_count; j++) {
            ok &= team_write(team, to, LETTER_JOB, &parts[j], sizeof *parts);
        }
        ok &= to == team->rank || team_write(team, to, LETTER_COUNTS, counts, sizeof *counts);
    }
    const struct fabric *fabric = engine->network.fabric;
    for (uint32_t i = 0; team->rank > 0 && i < fabric->port_count; i++) {
        struct port_letter letter = {i, fabric->ports[i]};
        ok &= letter.port.busy_ps == 0 || team_write(team, 0, LETTER_PORT, &letter, sizeof letter);
    }
    const struct network *network = &engine->network;
    for (uint32_t i = 0; team->rank > 0 && network->nodes && i < fabric->topology.nodes; i++) {
        struct node_letter letter = {i, network->nodes[i]};
        ok &= network_is_foreign(network, fabric_place_of_node(fabric, i)) ||
              team_write(team, 0, LETTER_NODE, &letter, sizeof letter);
    }
    for (size_t i = 0; team->rank > 0 && i < engine->markers.count; i++) {
        ok &= team_write(team, 0, LETTER_MARKER, &engine->markers.items[i], sizeof(struct marker));
    }
    return ok;
}

static bool share_parts(struct engine *engine, struct job_part *parts, struct counts *counts,
                        struct rank_result *ranks, bool ok)
{
    struct team *team = engine->network.team;
    int64_t votes[TEAM_VOTES] = {ok && write_parts(engine, parts, counts) &&
                                 write_ranks(engine, ranks) && write_traffic(engine)};
    team->exchange(team, votes);
    if (team->rank == 0) {
        fabric_wire(engine->network.fabric, NULL, 0);
    }
    ok = ok && votes[0];
    for (struct letter_reader reader = {0}; ok && team_read(team, &reader);) {
        union {
            struct job_part part;
            struct rank_letter rank;
            struct counts counts;
            struct port_letter port;
            struct node_letter node;
            struct marker marker;
            struct cell_letter cell;
        } body;
        memcpy(&body, reader.body, reader.letter.size);
        if (reader.letter.kind == LETTER_JOB) {
            add_part(&parts[body.part.job], &body.part);
        } else if (reader.letter.kind == LETTER_RANK) {
            ranks[body.rank.index] = body.rank.result;
        } else if (reader.letter.kind == LETTER_COUNTS) {
            counts->events += body.counts.events;
            counts->bytes_delivered += body.counts.bytes_delivered;
            counts->bytes_between_nodes += body.counts.bytes_between_nodes;
        } else if (reader.letter.kind == LETTER_PORT) {
            engine->network.fabric->ports[body.port.index] = body.port.port;
        } else if (reader.letter.kind == LETTER_NODE) {
            engine->network.nodes[body.node.index] = body.node.traffic;
        } else if (reader.letter.kind == LETTER_CELL) {
            engine->jobs[body.cell.job].traffic.bytes[body.cell.index] += body.cell.bytes;
        } else {
            ok = ARRAY_PUSH(engine->markers, body.marker);
        }
    }
    return ok;
}

static int compare_markers(const void *left, const void *right)
{
    const struct marker *a = left;
    const struct marker *b = right;
    const uint64_t keys[][2] = {{(uint64_t)a->time, (uint64_t)b->time},
                                {a->job, b->job},
                                {a->rank, b->rank},
                                {a->operation, b->operation},
                                {a->kind, b->kind}};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (keys[i][0] != keys[i][1]) {
            return keys[i][0] < keys[i][1] ? -1 : 1;
        }
    }
    return 0;
}

// `stamps` has an entry for each node, and none is yet the job's number plus one.
static struct job_result result_of_job(const struct engine *engine, const struct job_part *part,
                                       uint32_t *stamps)
{
    const struct job *job = &engine->jobs[part->job];
    uint32_t ranks = job->workload->ranks;
    bool was_stopped = part->is_unfinished && !job->workload->is_background;
    struct job_result result = {
        .ranks = ranks,
        .predicted_ps = was_stopped ? engine->end_ps : MIN(part->end_ps, engine->end_ps),
        .compute_seconds = mean_seconds(part->compute, ranks),
        .communication_seconds = mean_seconds(part->communication, ranks),
        .unmodelled_seconds = mean_seconds(part->unmodelled, ranks),
        .messages = part->messages,
        .bytes = part->bytes,
        .traffic = job->traffic,
        .tasks_not_run = part->tasks_not_run,
        .is_unfinished = was_stopped || part->end_ps > engine->end_ps,
    };
    for (uint32_t i = job->first_rank; i < job->first_rank + ranks; i++) {
        uint32_t *stamp = &stamps[engine->placement.seats[i].node];
        result.nodes += *stamp != part->job + 1;
        *stamp = part->job + 1;
    }
    return result;
}

bool results_gather(struct engine *engine, struct replay_result *out)
{
    const struct network *network = &engine->network;
    struct counts counts = {network->events, engine->bytes_delivered, network->bytes_between_nodes};
    struct job_part *parts = calloc(engine->job_count, sizeof *parts);
    uint32_t *stamps = calloc(out->fabric.topology.nodes, sizeof *stamps);
    out->jobs = calloc(engine->job_count, sizeof *out->jobs);
    out->job_count = engine->job_count;
    bool ok =
        parts && stamps && out->jobs && (!wants_ranks(engine->request) || list_ranks(engine, out));
    for (uint32_t j = 0; ok && j < engine->job_count; j++) {
        parts[j] = own_part(engine, j);
    }
    if (network->team) {
        ok = share_parts(engine, parts, &counts, out->ranks, ok) && ok;
    }
    for (uint32_t j = 0; ok && j < engine->job_count; j++) {
        out->jobs[j] = result_of_job(engine, &parts[j], stamps);
        engine->jobs[j].traffic.bytes = NULL;
        if (!engine->jobs[j].workload->is_background) {
            out->end_ps = MAX(out->end_ps, out->jobs[j].predicted_ps);
        }
    }
    free(parts);
    free(stamps);
    if (engine->markers.count > 0) {
        qsort(engine->markers.items, engine->markers.count, sizeof(struct marker), compare_markers);
    }
    out->markers = engine->markers.items;
    out->marker_count = engine->markers.count;
    engine->markers.items = NULL;
    out->nodes = network->nodes;
    engine->network.nodes = NULL;
    out->ranks_per_node = engine->placement.cores;
    out->events = counts.events;
    out->bytes_delivered = counts.bytes_delivered;
    out->bytes_between_nodes = counts.bytes_between_nodes;
    return ok;
}
