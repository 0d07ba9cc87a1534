// SPDX-License-Identifier: BSD-3-Clause
// The costs of MPI calls, in the plain model and under TraceR's conventions. docs/model.md has
// both as tables.
#include "replay/costs.h"

// TraceR puts this between the messages of one collective call.
static const ps_t TRACER_GAP_PS = 10000;
static const uint64_t TRACER_CONTROL_BYTES = 16;

struct mpi_costs costs_of_machine(const struct machine *machine)
{
    return (struct mpi_costs){
        .overhead = ps_from_seconds(machine->mpi.overhead_s),
        .nic_delay = ps_from_seconds(machine->mpi.nic_delay_s),
        .rendezvous_delay = ps_from_seconds(machine->mpi.rendezvous_delay_s),
        .copy_ps_per_byte = PS_PER_S / machine->mpi.copy_bytes_per_s,
        .reduce_ps_per_byte = PS_PER_S / machine->mpi.reduce_bytes_per_s,
        .eager_limit_bytes = (uint64_t)machine->mpi.eager_limit_bytes,
        .send_buffer_bytes = (uint64_t)machine->mpi.send_buffer_bytes,
        .follows_tracer = machine->conventions.eager_costs,
    };
}

struct mpi_costs costs_within_node(const struct machine *machine)
{
    struct mpi_costs costs = costs_of_machine(machine);
    costs.eager_limit_bytes =
        (uint64_t)quantity_or(machine->node.eager_limit_bytes, machine->mpi.eager_limit_bytes);
    costs.send_buffer_bytes = 0;
    if (!isnan(machine->node.overhead_s)) {
        costs.overhead = ps_from_seconds(machine->node.overhead_s);
        costs.nic_delay = costs.rendezvous_delay = 0;
        costs.copy_ps_per_byte = 0;
    }
    return costs;
}

const struct collective_set *collectives_of_machine(const struct machine *machine)
{
    static const struct collective_set *const sets[] = {
        [COLLECTIVES_MPICH] = &mpich_collectives,
        [COLLECTIVES_OPENMPI] = &openmpi_collectives,
        [COLLECTIVES_TRACER] = &tracer_collectives,
    };
    return sets[machine->mpi.collectives];
}

static ps_t copy_time(const struct mpi_costs *costs, const struct posting *posting)
{
    bool copies = posting->protocol != PROTOCOL_RENDEZVOUS;
    return copies ? ps_round((double)posting->bytes * costs->copy_ps_per_byte) : 0;
}

bool costs_force_eager(enum pace pace)
{
    return pace == PACE_TREE_DOWN || pace == PACE_TREE_UP || pace == PACE_BATCH;
}

struct start_costs costs_of_send(const struct mpi_costs *costs, const struct posting *send)
{
    ps_t s = costs->overhead;
    ps_t n = costs->nic_delay;
    ps_t c = copy_time(costs, send);
    bool is_eager = send->protocol != PROTOCOL_RENDEZVOUS;
    switch (send->pace) {
    case PACE_TREE_DOWN:
        return (struct start_costs){c + TRACER_GAP_PS, 0, 0, true};
    case PACE_TREE_UP:
        return (struct start_costs){c, TRACER_GAP_PS + (send->bytes > TRACER_CONTROL_BYTES ? n : 0),
                                    0, true};
    case PACE_STEP:
        return (struct start_costs){0, is_eager ? n + c : 0, n, false};
    case PACE_BATCH:
        return (struct start_costs){c + TRACER_GAP_PS, n + c, 0, false};
    case PACE_SCATTER:
        return (struct start_costs){0, is_eager ? s + n + c : s, n, false};
    default:
        break;
    }
    if (is_eager) {
        ps_t ready = s + c + (send->protocol == PROTOCOL_SELF ? 0 : n);
        return (struct start_costs){(costs->follows_tracer ? 2 * s : s) + c, ready, 0, true};
    }
    ps_t busy = !costs->follows_tracer ? s : send->is_blocking ? 0 : 2 * s + n;
    return (struct start_costs){busy, s, n + costs->rendezvous_delay, false};
}

struct start_costs costs_of_receive(const struct mpi_costs *costs, const struct posting *receive)
{
    if (receive->pace != PACE_MPI) {
        return (struct start_costs){0};
    }
    bool calls_card = costs->follows_tracer && receive->protocol == PROTOCOL_RENDEZVOUS;
    ps_t busy = receive->is_blocking ? 0 : costs->overhead + (calls_card ? costs->nic_delay : 0);
    return (struct start_costs){.busy = busy, .react = costs->nic_delay};
}

ps_t costs_finish_send(const struct mpi_costs *costs, const struct posting *send, ps_t now,
                       ps_t done_at)
{
    ps_t s = costs->overhead;
    switch (send->pace) {
    case PACE_TREE_DOWN:
    case PACE_TREE_UP:
        return MAX(now, done_at);
    case PACE_STEP:
    case PACE_BATCH:
        // Receives are waited for first, so this is the send that ends after its step's data came.
        return done_at > now ? done_at + s : now;
    case PACE_SCATTER:
        return MAX(now, done_at) + s;
    default:
        break;
    }
    if (send->is_blocking) {
        return MAX(now, done_at);
    }
    return costs->follows_tracer && done_at > now ? done_at : MAX(now, done_at) + s;
}

ps_t costs_finish_receive(const struct mpi_costs *costs, const struct posting *receive, ps_t now,
                          ps_t done_at)
{
    if (receive->pace != PACE_MPI) {
        return MAX(now, done_at);
    }
    ps_t s = costs->overhead;
    ps_t n = receive->protocol == PROTOCOL_SELF ? 0 : costs->nic_delay;
    ps_t c = copy_time(costs, receive);
    if (!costs->follows_tracer) {
        return MAX(now, done_at + n) + s + c;
    }
    bool pays_for_copy = receive->protocol == PROTOCOL_EAGER && done_at > now;
    return MAX(now, done_at) + s + (pays_for_copy ? n + c : 0);
}

ps_t costs_before_receive(const struct mpi_costs *costs, const struct posting *receive)
{
    return receive->pace != PACE_MPI || receive->protocol == PROTOCOL_SELF || costs->follows_tracer
               ? 0
               : costs->nic_delay;
}
