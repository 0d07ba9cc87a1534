// SPDX-License-Identifier: BSD-3-Clause
// Seats jobs on a machine by a rule, or else one after another.
#include <inttypes.h>
#include <string.h>

#include "replay/placement/seating.h"

static bool keeps_hosts(const struct machine *machine, const struct workload *job)
{
    return machine->node.ranks == 0 && job->hosts > 1;
}

// Ranks that shared a host share a node. Returns the most on one, or 0 when memory runs out.
static uint32_t seat_by_host(const struct workload *job, uint32_t first_node, struct seat *seats)
{
    uint32_t *taken = calloc(job->hosts, sizeof *taken);
    uint32_t cores = 0;
    for (uint32_t rank = 0; taken && rank < job->ranks; rank++) {
        uint32_t host = job->host_of[rank];
        seats[rank] = (struct seat){first_node + host, taken[host]++};
        cores = MAX(cores, taken[host]);
    }
    free(taken);
    return cores;
}

// The last switch may have fewer nodes than the rest.
static uint32_t nodes_beside(const struct placement *placement, uint32_t first_node)
{
    return MIN(placement->nodes_per_switch, placement->nodes - first_node);
}

static struct seat seat_of_server(const struct placement *placement, uint64_t server)
{
    uint32_t slots = placement->nodes_per_switch;
    uint32_t first = (uint32_t)(server / placement->cores) / slots * slots;
    uint32_t position = (uint32_t)(server - (uint64_t)first * placement->cores);
    uint32_t nodes = nodes_beside(placement, first);
    return (struct seat){first + position % nodes, position / nodes};
}

uint64_t placement_server_of(const struct placement *placement, struct seat seat)
{
    uint32_t slot = seat.node % placement->nodes_per_switch;
    uint32_t first = seat.node - slot;
    return (uint64_t)first * placement->cores +
           (uint64_t)seat.core * nodes_beside(placement, first) + slot;
}

static bool deals(const struct machine *machine)
{
    return machine->node.order == ORDER_DEAL && machine->node.ranks > 0;
}

// Seats the jobs one after another, which also settles how many cores a node has.
// A job starts on a node of its own, except where ranks are dealt, as TraceR does.
static bool seat_in_order(const struct replay_request *request, struct placement *out)
{
    const struct machine *machine = request->machine;
    uint32_t per_node = count_or(machine->node.ranks, 1);
    out->cores = per_node;
    uint64_t position = 0;
    struct seat *seats = out->seats;
    for (size_t j = 0; j < request->job_count; seats += request->jobs[j++]->ranks) {
        const struct workload *job = request->jobs[j];
        if (keeps_hosts(machine, job)) {
            uint32_t cores = seat_by_host(job, (uint32_t)position, seats);
            if (cores == 0) {
                return false;
            }
            out->cores = MAX(out->cores, cores);
            position += job->hosts;
            continue;
        }
        position = deals(machine) ? position : CEIL_DIV(position, per_node) * per_node;
        for (uint32_t rank = 0; rank < job->ranks; rank++, position++) {
            seats[rank] =
                (struct seat){(uint32_t)(position / per_node), (uint32_t)(position % per_node)};
        }
    }
    out->needed_nodes = (uint32_t)CEIL_DIV(position, per_node);
    return true;
}

static wattif_status build(const struct replay_request *request, struct fabric *fabric,
                           struct placement *out, wattif_error *err)
{
    wattif_status status = fabric_build(request->machine, out->needed_nodes, fabric, err);
    out->nodes = fabric->topology.nodes;
    out->nodes_per_switch = fabric->topology.nodes_per_switch;
    return status;
}

static wattif_status refuse_size(const struct placement *placement, size_t ranks, uint64_t needed,
                                 wattif_error *err)
{
    return error_set(err, WATTIF_EINPUT,
                     "%s ranks do not fit: at %u on a node they need %s nodes, and the machine "
                     "has %s; use a larger machine or raise node.ranks",
                     format_count(ranks).text, placement->cores, format_count(needed).text,
                     format_count(placement->nodes).text);
}

static wattif_status place_by_default(const struct replay_request *request, size_t ranks,
                                      struct fabric *fabric, struct placement *out,
                                      wattif_error *err)
{
    wattif_status status = build(request, fabric, out, err);
    if (status == WATTIF_OK && out->needed_nodes > out->nodes) {
        return refuse_size(out, ranks, out->needed_nodes, err);
    }
    for (size_t i = 0; status == WATTIF_OK && deals(request->machine) && i < ranks; i++) {
        struct seat seat = out->seats[i];
        out->seats[i] = seat_of_server(out, (uint64_t)seat.node * out->cores + seat.core);
    }
    return status;
}

static wattif_status place_on_servers(const struct replay_request *request, size_t ranks,
                                      struct fabric *fabric, struct placement *out,
                                      wattif_error *err)
{
    const uint32_t *servers = request->placement->servers;
    size_t highest = 0;
    for (size_t i = 0; i < ranks; i++) {
        highest = servers[i] > servers[highest] ? i : highest;
    }
    uint32_t server = servers[highest];
    size_t job = 0;
    while (highest >= request->jobs[job]->ranks) {
        highest -= request->jobs[job++]->ranks;
    }
    struct label culprit =
        label_format("the map puts rank %zu of job %zu on server %u", highest, job, server);
    out->needed_nodes = server / out->cores + 1;
    if (out->needed_nodes > TOPOLOGY_MOST_NODES) {
        return error_set(err, WATTIF_EINPUT, "%s, beyond the limit of %s nodes; check the map",
                         culprit.text, format_count(TOPOLOGY_MOST_NODES).text);
    }
    wattif_status status = build(request, fabric, out, err);
    if (status == WATTIF_OK && out->needed_nodes > out->nodes) {
        return error_set(err, WATTIF_EINPUT,
                         "%s, but the machine has servers 0 to %" PRIu64 " (%u nodes with %u "
                         "each); use a larger machine, or a map made for this one",
                         culprit.text, (uint64_t)out->nodes * out->cores - 1, out->nodes,
                         out->cores);
    }
    for (size_t i = 0; status == WATTIF_OK && i < ranks; i++) {
        out->seats[i] = seat_of_server(out, servers[i]);
    }
    return status;
}

// What the jobs need depends on the nodes of a switch, which only a built machine tells.
static wattif_status place_by_kind(const struct replay_request *request, size_t ranks,
                                   struct fabric *fabric, struct placement *out, wattif_error *err)
{
    struct seating seating = {.request = request, .topology = &fabric->topology, .placement = out};
    out->needed_nodes = (uint32_t)CEIL_DIV(ranks, out->cores);
    for (;;) {
        wattif_status status = build(request, fabric, out, err);
        if (status != WATTIF_OK || (status = seating_measure(&seating, err)) != WATTIF_OK) {
            return status;
        }
        if (seating.needed_nodes <= out->nodes) {
            return seating_fill(&seating, err);
        }
        if (seating.needed_nodes <= out->needed_nodes ||
            seating.needed_nodes > TOPOLOGY_MOST_NODES) {
            return refuse_size(out, ranks, seating.needed_nodes, err);
        }
        out->needed_nodes = (uint32_t)seating.needed_nodes;
        fabric_clear(fabric);
    }
}

wattif_status placement_make(const struct replay_request *request, struct fabric *fabric,
                             struct placement *out, wattif_error *err)
{
    size_t ranks = replay_ranks_before(request, request->job_count);
    if (ranks > WORKLOAD_MOST_RANKS) {
        return error_set(err, WATTIF_EINPUT, "the jobs have %s ranks, and the limit is %s",
                         format_count(ranks).text, format_count(WORKLOAD_MOST_RANKS).text);
    }
    const struct placement_rule *rule = request->placement;
    *out = rule ? rule->fixed : (struct placement){0};
    out->seats = calloc(ranks + 1, sizeof *out->seats);
    if (out->seats && rule && rule->fixed.seats) {
        memcpy(out->seats, rule->fixed.seats, ranks * sizeof *out->seats);
        return build(request, fabric, out, err);
    }
    if (!out->seats || !seat_in_order(request, out)) {
        return error_no_memory(err);
    }
    if (rule && rule->servers) {
        return place_on_servers(request, ranks, fabric, out, err);
    }
    return rule && rule->kind ? place_by_kind(request, ranks, fabric, out, err)
                              : place_by_default(request, ranks, fabric, out, err);
}

wattif_status placement_find(const struct replay_request *request, struct placement *out,
                             wattif_error *err)
{
    struct fabric fabric = {0};
    wattif_status status = placement_make(request, &fabric, out, err);
    fabric_clear(&fabric);
    return status;
}
