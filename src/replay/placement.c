// SPDX-License-Identifier: BSD-3-Clause
// Seats jobs on a machine one after another.
#include "replay/placement.h"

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

// Moves ranks that fill node after node to the same places in turn over a switch's nodes.
static void deal(struct placement *placement, size_t ranks, const struct topology *topology)
{
    uint32_t slots = topology->nodes_per_switch;
    for (struct seat *seat = placement->seats; seat < placement->seats + ranks; seat++) {
        uint32_t first = seat->node / slots * slots;
        uint32_t nodes = MIN(slots, topology->nodes - first);
        uint32_t position = (seat->node - first) * placement->cores + seat->core;
        *seat = (struct seat){first + position % nodes, position / nodes};
    }
}

wattif_status placement_make(const struct replay_request *request, struct fabric *fabric,
                             struct placement *out, wattif_error *err)
{
    const struct machine *machine = request->machine;
    uint64_t ranks = 0;
    for (size_t j = 0; j < request->job_count; j++) {
        ranks += request->jobs[j]->ranks;
    }
    if (ranks > WORKLOAD_MOST_RANKS) {
        return error_set(err, WATTIF_EINPUT, "the jobs have %s ranks, and the limit is %s",
                         format_count(ranks).text, format_count(WORKLOAD_MOST_RANKS).text);
    }
    uint32_t per_node = count_or(machine->node.ranks, 1);
    *out = (struct placement){per_node, calloc(ranks + 1, sizeof *out->seats)};
    if (!out->seats) {
        return error_no_memory(err);
    }
    // A job starts on a node of its own, except where ranks are dealt, as TraceR does.
    bool deals = machine->node.order == ORDER_DEAL && machine->node.ranks > 0;
    uint64_t position = 0;
    struct seat *seats = out->seats;
    for (size_t j = 0; j < request->job_count; seats += request->jobs[j++]->ranks) {
        const struct workload *job = request->jobs[j];
        if (keeps_hosts(machine, job)) {
            uint32_t cores = seat_by_host(job, (uint32_t)position, seats);
            if (cores == 0) {
                return error_no_memory(err);
            }
            out->cores = MAX(out->cores, cores);
            position += job->hosts;
            continue;
        }
        position = deals ? position : CEIL_DIV(position, per_node) * per_node;
        for (uint32_t rank = 0; rank < job->ranks; rank++, position++) {
            seats[rank] =
                (struct seat){(uint32_t)(position / per_node), (uint32_t)(position % per_node)};
        }
    }
    uint32_t needed = (uint32_t)CEIL_DIV(position, per_node);
    wattif_status status = fabric_build(machine, needed, fabric, err);
    if (status == WATTIF_OK && needed > fabric->topology.nodes) {
        return error_set(err, WATTIF_EINPUT,
                         "%s ranks do not fit: at %u on a node they need %s nodes, and the machine "
                         "has %s; use a larger machine or raise node.ranks",
                         format_count(ranks).text, out->cores, format_count(needed).text,
                         format_count(fabric->topology.nodes).text);
    }
    if (status == WATTIF_OK && deals) {
        deal(out, ranks, &fabric->topology);
    }
    return status;
}
