// SPDX-License-Identifier: BSD-3-Clause
// Builds the graphs of a job's traffic and of a machine's switches.
#include "replay/placement/graph.h"

#include "base/map.h"
#include "replay/costs.h"
#include "workload/task_graph.h"

enum {
    MOST_PAIRS = 1 << 23,
    MESSAGE_BYTES = 256, // added to each, so that small messages count too
    // Scotch sums weights times distances in 32 bits.
    HEAVIEST_WEIGHT = 1 << 10,
    TOTAL_WEIGHT = 1 << 21,
};

// Edges are gathered in a map from their two vertices to their weight.
static uint64_t edge_key(uint32_t a, uint32_t b)
{
    return (uint64_t)MIN(a, b) << 32 | MAX(a, b);
}

static bool make_graph(const struct map *edges, uint32_t vertices, double scale, struct graph *out)
{
    *out = (struct graph){vertices, calloc(vertices + 2, sizeof *out->starts),
                          calloc(2 * edges->count + 1, sizeof *out->arcs)};
    if (!out->starts || !out->arcs) {
        return false;
    }
    // Counted two places ahead, and then moved on one place ahead, they end where they belong.
    for (size_t i = 0; i < edges->capacity; i++) {
        if (edges->entries[i].used) {
            out->starts[(edges->entries[i].key >> 32) + 2]++;
            out->starts[(uint32_t)edges->entries[i].key + 2]++;
        }
    }
    for (uint32_t v = 0; v < vertices; v++) {
        out->starts[v + 2] += out->starts[v + 1];
    }
    for (size_t i = 0; i < edges->capacity; i++) {
        if (edges->entries[i].used) {
            uint32_t a = (uint32_t)(edges->entries[i].key >> 32);
            uint32_t b = (uint32_t)edges->entries[i].key;
            uint32_t weight = (uint32_t)fmax(round((double)edges->entries[i].value * scale), 1);
            out->arcs[out->starts[a + 1]++] = (struct arc){b, weight};
            out->arcs[out->starts[b + 1]++] = (struct arc){a, weight};
        }
    }
    return true;
}

struct census {
    struct workload *job;
    const struct collective_set *collectives;
    struct collective_part part;
    struct round round;
    struct map pairs;
    double total_bytes;
    double most_bytes; // of one pair
};

// These return false when memory runs out, or there are too many pairs.
static bool count_send(struct census *census, uint32_t from, uint32_t to, uint64_t bytes)
{
    if (from == to) {
        return true;
    }
    bytes += MESSAGE_BYTES;
    census->total_bytes += (double)bytes;
    uint64_t *known = map_find(&census->pairs, edge_key(from, to));
    if (known) {
        bytes = *known += MIN(bytes, UINT64_MAX - *known);
    }
    census->most_bytes = fmax(census->most_bytes, (double)bytes);
    return known ||
           (census->pairs.count < MOST_PAIRS && map_put(&census->pairs, edge_key(from, to), bytes));
}

static bool count_round(struct census *census, uint32_t rank, const struct round_message *sends,
                        size_t count)
{
    const uint32_t *members = census->part.members;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = count_send(census, rank, members ? members[sends[i].peer] : sends[i].peer,
                        sends[i].bytes);
    }
    return ok;
}

static bool count_collective(struct census *census, uint32_t rank, const struct op *op)
{
    const struct collective_part *part = &census->part;
    bool ok = census->job->ops->collective(census->job, op, &census->part);
    if (ok && part->is_listed) {
        return count_round(census, rank, part->sends.items, part->sends.count);
    }
    if (ok && part->call.size > 1) {
        struct collective_plan plan = census->collectives->choose(&part->call);
        for (uint32_t i = 0; ok && collective_round(&plan, &part->call, i, &census->round); i++) {
            ok = count_round(census, rank, census->round.sends, census->round.send_count);
        }
    }
    return ok;
}

// Broadcasts reach every rank wherever it sits, so they are left out.
static bool count_tasks(struct census *census, uint32_t rank)
{
    const struct task_graph *graph = (const struct task_graph *)census->job;
    struct rank_tasks own = {0};
    bool ok = task_graph_fetch(graph, rank, &own);
    for (size_t i = 0; ok && i < own.tasks.count; i++) {
        for (uint32_t j = 0; ok && j < own.tasks.items[i].message_count; j++) {
            struct task_message message =
                task_graph_message(graph, own.tasks.items[i].first_message + j);
            int64_t peer = (int64_t)message.node * graph->workers + MAX(message.worker, 0);
            if (message.node >= 0 && peer < census->job->ranks) {
                ok = count_send(census, rank, (uint32_t)peer, message.bytes);
            }
        }
    }
    rank_tasks_clear(&own);
    return ok;
}

static bool count_rank(struct census *census, uint32_t rank)
{
    bool ok = true;
    uint64_t position = 0;
    for (struct op op; ok && (op = census->job->ops->next(census->job, rank, &position)).kind;) {
        if (op.kind == OP_TASKS) {
            return count_tasks(census, rank);
        }
        if (op.kind == OP_SEND) {
            ok = count_send(census, rank, op.message.peer, op.message.bytes);
        } else if (op.kind == OP_COLLECTIVE) {
            ok = count_collective(census, rank, &op);
        }
    }
    return ok;
}

wattif_status graph_of_traffic(struct workload *job, const struct machine *machine,
                               struct graph *out, wattif_error *err)
{
    *out = (struct graph){0};
    wattif_status status = workload_hold(job, NULL, err);
    if (status != WATTIF_OK) {
        return status;
    }
    struct census census = {
        .job = job,
        .collectives = collectives_of_machine(machine),
        .round = {.receives = calloc(job->ranks, sizeof(struct round_message)),
                  .sends = calloc(job->ranks, sizeof(struct round_message))},
    };
    bool ok = census.round.receives && census.round.sends;
    for (uint32_t rank = 0; ok && rank < job->ranks; rank++) {
        ok = count_rank(&census, rank);
    }
    double scale = fmin(HEAVIEST_WEIGHT / fmax(census.most_bytes, 1),
                        TOTAL_WEIGHT / fmax(census.total_bytes, 1));
    status = job->ops->check(job, err);
    if (!ok && census.pairs.count == MOST_PAIRS) {
        status = error_set(err, WATTIF_EINPUT,
                           "more than %s pairs of ranks exchange messages, which is the limit of "
                           "optimise; use another placement",
                           format_count(MOST_PAIRS).text);
    } else if (!ok || !make_graph(&census.pairs, job->ranks, scale, out)) {
        status = error_no_memory(err);
    }
    map_clear(&census.pairs);
    free(census.round.receives);
    free(census.round.sends);
    collective_part_clear(&census.part);
    return status;
}

static uint32_t hop_cost(const struct topology *topology, uint32_t id, struct wire wire)
{
    if (MIN(id, wire.peer) >= topology->node_switches) {
        return UPPER_HOP_COST;
    }
    return wire.kind == LINK_GLOBAL ? GLOBAL_HOP_COST : HOP_COST;
}

wattif_status graph_of_switches(const struct topology *topology, struct graph *out,
                                wattif_error *err)
{
    *out = (struct graph){0};
    struct map links = {0};
    bool ok = true;
    for (uint32_t id = 0; ok && id < topology->switches; id++) {
        for (uint32_t port = 0; ok && port < topology->radix; port++) {
            struct wire wire = topology_wire(topology, id, port);
            if (wire.kind >= LINK_LOCAL && wire.peer != id) {
                ok = map_put(&links, edge_key(id, wire.peer), hop_cost(topology, id, wire));
            }
        }
    }
    ok = ok && make_graph(&links, topology->switches, 1, out);
    map_clear(&links);
    return ok ? WATTIF_OK : error_no_memory(err);
}

bool graph_contract(const struct graph *graph, const uint32_t *part_of, uint32_t parts,
                    struct graph *out)
{
    *out = (struct graph){0};
    struct map edges = {0};
    bool ok = true;
    for (uint32_t v = 0; v < graph->vertices; v++) {
        for (uint32_t i = graph->starts[v]; ok && i < graph->starts[v + 1]; i++) {
            struct arc arc = graph->arcs[i];
            if (part_of[v] < part_of[arc.to]) {
                uint64_t key = edge_key(part_of[v], part_of[arc.to]);
                const uint64_t *known = map_find(&edges, key);
                ok = map_put(&edges, key, arc.weight + (known ? *known : 0));
            }
        }
    }
    ok = ok && make_graph(&edges, parts, 1, out);
    map_clear(&edges);
    return ok;
}

void graph_clear(struct graph *graph)
{
    free(graph->starts);
    free(graph->arcs);
    *graph = (struct graph){0};
}
