// SPDX-License-Identifier: BSD-3-Clause
// Replays whose length is bounded, whatever the input asks for.
#include "fuzz/replays.h"

#include "replay/joules.h"
#include "workload/patterns/pattern.h"

enum { MOST_PACKETS = 2000, MOST_OPERATIONS = 5000, MOST_RANKS = 256, MOST_PORTS = 20000 };

static struct workload *job_of(const char *pattern)
{
    struct workload *job = NULL;
    wattif_error err;
    require(pattern_create(pattern, &job, &err) == WATTIF_OK, err.text);
    return job;
}

struct workload *const *small_jobs(void)
{
    static struct workload *jobs[2];
    if (!*jobs) {
        jobs[0] = job_of("halo2d:ranks=8,bytes=600,compute=2us");
        jobs[1] = job_of("allreduce:ranks=8,bytes=5000");
    }
    return jobs;
}

struct machine machine_of(const char *yaml)
{
    struct machine machine;
    wattif_error err;
    settings_reset(&machine_settings, &machine);
    require(machine_read_yaml("fixed", yaml, &machine, &err) == WATTIF_OK, err.text);
    return machine;
}

static const struct machine *small_machine(void)
{
    static struct machine machine;
    if (machine.topology.kind == TOPOLOGY_UNSET) {
        machine = machine_of("topology: {kind: dragonfly, group_size: 3, nodes_per_switch: 2,\n"
                             "           groups: 6}\n"
                             "link: {bandwidth: 10GB/s}\n"
                             "node: {ranks: 2, nominal_frequency: 2GHz}\n"
                             "power: {node: 100W, core: 5W}\n");
    }
    return &machine;
}

static wattif_status replay_once(const struct replay_request *request, double *packets,
                                 wattif_error *err)
{
    struct replay_result result = {0};
    wattif_status status = replay_run(request, &result, err);
    if (status == WATTIF_OK) {
        require(result.end_ps >= 0 && result.end_ps <= PS_LIMIT, "the prediction is out of range");
        struct joules joules;
        joules_predict(request, &result, &joules, NULL);
        require(!(joules_total(joules) < 0), "the energy is negative");
        *packets = 0;
        for (size_t j = 0; j < result.job_count; j++) {
            *packets += (double)result.jobs[j].bytes / result.fabric.packet_bytes;
        }
    }
    replay_result_clear(&result);
    return status;
}

wattif_status replay_small(struct replay_request request, wattif_error *err)
{
    request.machine = request.machine ? request.machine : small_machine();
    request.job_count = request.jobs ? request.job_count : 2;
    request.jobs = request.jobs ? request.jobs : small_jobs();
    for (size_t j = 0; j < request.job_count; j++) {
        if (request.jobs[j]->operations > MOST_OPERATIONS || request.jobs[j]->ranks > MOST_RANKS) {
            return WATTIF_OK;
        }
    }
    request.counts_ranks = request.counts_nodes = request.keeps_markers = true;
    request.model = &flow_model;
    double packets = 0;
    wattif_status status = replay_once(&request, &packets, err);
    request.model = &packet_model;
    return status == WATTIF_OK && packets <= MOST_PACKETS ? replay_once(&request, &packets, err)
                                                          : status;
}

wattif_status replay_on(const struct machine *machine, wattif_error *err)
{
    struct fabric fabric = {0};
    wattif_status status = fabric_build(machine, 1, &fabric, err);
    bool is_small = fabric.port_count <= MOST_PORTS;
    fabric_clear(&fabric);
    if (status != WATTIF_OK || !is_small) {
        return status;
    }
    // It may well pass the end of the simulated clock, and must then be refused.
    struct workload *heavy = job_of("allreduce:ranks=5,bytes=16TiB,compute=1000s");
    replay_small((struct replay_request){.machine = machine, .jobs = &heavy, .job_count = 1}, err);
    workload_destroy(heavy);
    return replay_small((struct replay_request){.machine = machine}, err);
}
