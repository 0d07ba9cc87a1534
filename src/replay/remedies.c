// SPDX-License-Identifier: BSD-3-Clause
// How each remedy changes a request. Settings that are auto are NAN, and stay so when scaled.
#include "replay/remedies.h"

enum { LARGEST_PACKET_BYTES = 1 << 20 };

static void scale_rates(struct machine *machine, double factor)
{
    machine->link.local.bytes_per_s *= factor;
    machine->link.global.bytes_per_s *= factor;
    machine->link.node.bytes_per_s *= factor;
    machine->node.injection_bytes_per_s *= factor;
    machine->node.memory_bytes_per_s *= factor;
}

static void scale_latencies(struct machine *machine, double factor)
{
    machine->link.local.latency_s *= factor;
    machine->link.global.latency_s *= factor;
    machine->link.node.latency_s *= factor;
    machine->node.memory_latency_s *= factor;
}

static void speed_up_software(struct machine *machine, double factor)
{
    machine->mpi.overhead_s /= factor;
    machine->mpi.nic_delay_s /= factor;
    machine->mpi.rendezvous_delay_s /= factor;
    machine->node.overhead_s /= factor;
    machine->node.message_gap_s /= factor;
    machine->mpi.copy_bytes_per_s *= factor;
    machine->mpi.reduce_bytes_per_s *= factor;
}

// Other jobs cannot disturb it there, and background traffic would never let time pass.
static wattif_status make_ideal(struct trial *trial, wattif_error *err)
{
    (void)err;
    struct machine_link *link = &trial->machine.link;
    scale_rates(&trial->machine, INFINITY);
    scale_latencies(&trial->machine, 0);
    speed_up_software(&trial->machine, INFINITY);
    link->packet_bytes = LARGEST_PACKET_BYTES;
    link->local.buffer_bytes = link->global.buffer_bytes = link->node.buffer_bytes = NAN;
    struct replay_request *request = &trial->request;
    request->model = &packet_model;
    request->jobs += trial->job;
    request->job_count = 1;
    request->rank_hertz = request->rank_hertz ? request->rank_hertz + trial->first_rank : NULL;
    trial->rule.fixed.seats += trial->first_rank;
    trial->job = 0;
    return WATTIF_OK;
}

static wattif_status double_bandwidth(struct trial *trial, wattif_error *err)
{
    (void)err;
    scale_rates(&trial->machine, 2);
    return WATTIF_OK;
}

static wattif_status halve_latency(struct trial *trial, wattif_error *err)
{
    (void)err;
    scale_latencies(&trial->machine, 0.5);
    return WATTIF_OK;
}

static wattif_status halve_overhead(struct trial *trial, wattif_error *err)
{
    (void)err;
    speed_up_software(&trial->machine, 2);
    return WATTIF_OK;
}

static wattif_status double_speed(struct trial *trial, wattif_error *err)
{
    (void)err;
    trial->machine.node.speed *= 2;
    return WATTIF_OK;
}

// A rank that never computes has no step to be given work in.
static wattif_status balance(struct trial *trial, wattif_error *err)
{
    const ps_t *work_ps = trial->account->work_ps;
    uint32_t ranks = trial->request.jobs[trial->job]->ranks;
    double total_ps = 0;
    uint32_t workers = 0;
    for (uint32_t i = 0; i < ranks; i++) {
        total_ps += (double)work_ps[i];
        workers += work_ps[i] > 0;
    }
    trial->is_moot = workers == 0;
    trial->request.rank_speed = trial->rank_speed = calloc(trial->all_ranks + 1, sizeof(double));
    if (!trial->rank_speed) {
        return error_no_memory(err);
    }
    for (size_t i = 0; i < trial->all_ranks; i++) {
        size_t own = i - trial->first_rank;
        bool works = i >= trial->first_rank && own < ranks && work_ps[own] > 0;
        trial->rank_speed[i] = works ? (double)work_ps[own] * workers / total_ps : 1;
    }
    return WATTIF_OK;
}

static wattif_status optimise_placement(struct trial *trial, wattif_error *err)
{
    return placement_rule_of_kind("optimise", &trial->rule, err);
}

static wattif_status swap_collectives(struct trial *trial, wattif_error *err)
{
    (void)err;
    bool had_mpich = trial->machine.mpi.collectives == COLLECTIVES_MPICH;
    trial->machine.mpi.collectives = had_mpich ? COLLECTIVES_OPENMPI : COLLECTIVES_MPICH;
    trial->change = had_mpich ? "Open MPI's collective algorithms" : trial->change;
    trial->is_moot = !trial->account->has_collectives;
    return WATTIF_OK;
}

static wattif_status lift_eager_limit(struct trial *trial, wattif_error *err)
{
    (void)err;
    trial->machine.mpi.eager_limit_bytes = WORKLOAD_MOST_BYTES;
    trial->machine.node.eager_limit_bytes = NAN;
    // Senders that nothing holds back pile up streams, which the flow model is too slow to solve.
    trial->is_moot = !trial->account->exceeds_eager_limit || trial->request.model == &flow_model;
    return WATTIF_OK;
}

const struct remedy_kind remedy_kinds[] = {
    {"ideal_network", "an ideal network", true, make_ideal},
    {"double_bandwidth", "twice the bandwidth", false, double_bandwidth},
    {"half_latency", "half the latency", false, halve_latency},
    {"half_overhead", "half the software overhead", false, halve_overhead},
    {"perfect_balance", "perfect balance", false, balance},
    {"faster_nodes", "nodes twice as fast", false, double_speed},
    {"optimised_placement", "--placement optimise", false, optimise_placement},
    {"other_collectives", "MPICH's collective algorithms", false, swap_collectives},
    {"no_eager_limit", "no eager limit", false, lift_eager_limit},
};
const size_t remedy_kind_count = COUNT_OF(remedy_kinds);
