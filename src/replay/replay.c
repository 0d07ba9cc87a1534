// SPDX-License-Identifier: BSD-3-Clause
// Sets up a replay, runs its calendar to the end, and gathers the result.
#include "replay/engine.h"

enum { EVENTS_PER_PROGRESS = 1 << 18 };

static const struct collective_set *const collective_sets[] = {
    [COLLECTIVES_MPICH] = &mpich_collectives,
    [COLLECTIVES_OPENMPI] = &openmpi_collectives,
    [COLLECTIVES_TRACER] = &tracer_collectives,
};

static bool make_ranks(struct engine *engine, const struct replay_request *request)
{
    size_t slots = 0;
    size_t largest = 0;
    engine->job_count = request->job_count;
    engine->jobs = calloc(request->job_count, sizeof *engine->jobs);
    for (size_t j = 0; engine->jobs && j < request->job_count; j++) {
        struct workload *workload = request->jobs[j];
        engine->jobs[j] = (struct job){.workload = workload, .first_rank = engine->rank_count};
        engine->rank_count += workload->ranks;
        largest = MAX(largest, workload->ranks);
        for (uint32_t rank = 0; rank < workload->ranks; rank++) {
            slots += workload->ops->request_slots(workload, rank);
        }
    }
    engine->ranks = calloc(engine->rank_count + 1, sizeof *engine->ranks);
    engine->request_slots = calloc(slots + 1, sizeof *engine->request_slots);
    engine->round.sends = calloc(largest + 1, sizeof(struct round_message));
    engine->round.receives = calloc(largest + 1, sizeof(struct round_message));
    if (!engine->jobs || !engine->ranks || !engine->request_slots || !engine->round.sends ||
        !engine->round.receives) {
        return false;
    }
    handle *requests = engine->request_slots;
    for (uint32_t j = 0, index = 0; j < request->job_count; j++) {
        const struct workload *workload = request->jobs[j];
        for (uint32_t rank = 0; rank < workload->ranks; rank++, index++) {
            uint32_t node = engine->placement.seats[index].node;
            engine->ranks[index] = (struct rank){
                .computing_from = PS_NEVER,
                .requests = requests,
                .job = j,
                .place = fabric_place_of_node(engine->network.fabric, node),
            };
            requests += workload->ops->request_slots(workload, rank);
            rank_wake_at(engine, index, 0);
        }
    }
    return true;
}

static bool open_engine(struct engine *engine, const struct replay_request *request,
                        struct fabric *fabric)
{
    engine->machine = request->machine;
    engine->costs = costs_of_machine(request->machine);
    engine->collective_set = collective_sets[request->machine->mpi.collectives];
    engine->calendar = calendar_create(fabric->places, fabric_window(fabric));
    engine->network = (struct network){
        .model = request->model,
        .node = &request->machine->node,
        .cores = engine->placement.cores,
        .seed = request->seed,
        .fabric = fabric,
        .calendar = engine->calendar,
    };
    return engine->calendar && network_open(&engine->network) && make_ranks(engine, request);
}

static void close_engine(struct engine *engine)
{
    for (size_t i = 0; i < engine->collectives.capacity; i++) {
        struct collective_part *part = &engine->collectives.items[i].part;
        free(part->receives.items);
        free(part->sends.items);
        free(part->sizes.items);
    }
    network_close(&engine->network);
    calendar_destroy(engine->calendar);
    free(engine->placement.seats);
    free(engine->jobs);
    free(engine->ranks);
    free(engine->request_slots);
    free(engine->transfers.items);
    free(engine->matching.chains);
    free(engine->collectives.items);
    free(engine->deferred.items);
    free(engine->round.sends);
    free(engine->round.receives);
}

static void tell_progress(const struct engine *engine, const struct replay_request *request)
{
    double operations = engine->rank_count;
    for (size_t j = 0; j < request->job_count; j++) {
        operations += (double)request->jobs[j]->operations;
    }
    request->progress(request->context, engine->calendar->window_start,
                      (double)engine->operations_done / operations);
}

static void run_calendar(struct engine *engine, const struct replay_request *request)
{
    struct network *network = &engine->network;
    uint64_t next_progress = EVENTS_PER_PROGRESS;
    while (!engine->calendar->out_of_memory && calendar_open(engine->calendar, PS_LIMIT)) {
        for (struct event event; network->model->run(network, &event);) {
            engine->now = event.time;
            if (event_kind(&event) == EVENT_WAKE) {
                rank_run(engine, event_subject(&event));
            } else {
                transfer_on_event(engine, &event);
            }
        }
        if (network->events >= next_progress && request->progress) {
            next_progress = network->events + EVENTS_PER_PROGRESS;
            tell_progress(engine, request);
        }
    }
}

static wattif_status check_end(const struct engine *engine, wattif_error *err)
{
    if (engine->calendar->out_of_memory) {
        return error_no_memory(err);
    }
    for (size_t j = 0; j < engine->job_count; j++) {
        const struct workload *workload = engine->jobs[j].workload;
        wattif_status status = workload->ops->check(workload, err);
        if (status != WATTIF_OK) {
            return status;
        }
    }
    bool is_too_long = calendar_next_window(engine->calendar) != PS_NEVER;
    for (uint32_t i = 0; i < engine->rank_count; i++) {
        is_too_long |= engine->ranks[i].clock >= PS_LIMIT;
    }
    if (is_too_long) {
        return error_set(err, WATTIF_EINPUT,
                         "the predicted time passes the limit of 26 days; check the machine's "
                         "rates and delays");
    }
    return stuck_report(engine, err);
}

// `stamps` has an entry for each node, and none is yet `number` + 1.
static struct job_result result_of_job(const struct engine *engine, uint32_t number,
                                       uint32_t *stamps)
{
    const struct job *job = &engine->jobs[number];
    struct job_result result = {
        .ranks = job->workload->ranks, .messages = job->messages, .bytes = job->bytes};
    for (uint32_t i = job->first_rank; i < job->first_rank + result.ranks; i++) {
        const struct rank *rank = &engine->ranks[i];
        uint32_t *stamp = &stamps[engine->placement.seats[i].node];
        result.nodes += *stamp != number + 1;
        *stamp = number + 1;
        result.predicted_ps = MAX(result.predicted_ps, rank->clock);
        result.compute_seconds += ps_to_seconds(rank->compute_ps) / result.ranks;
        result.unmodelled_seconds += ps_to_seconds(rank->unmodelled_ps) / result.ranks;
        result.communication_seconds +=
            ps_to_seconds(rank->clock - rank->compute_ps - rank->unmodelled_ps) / result.ranks;
    }
    return result;
}

static bool gather(const struct engine *engine, struct replay_result *out)
{
    out->jobs = calloc(engine->job_count, sizeof *out->jobs);
    uint32_t *stamps = calloc(out->fabric.topology.nodes, sizeof *stamps);
    bool ok = out->jobs && stamps;
    for (uint32_t j = 0; ok && j < engine->job_count; j++) {
        out->jobs[j] = result_of_job(engine, j, stamps);
        out->end_ps = MAX(out->end_ps, out->jobs[j].predicted_ps);
    }
    free(stamps);
    out->ranks_per_node = engine->placement.cores;
    out->events = engine->network.events;
    out->bytes_delivered = engine->bytes_delivered;
    out->bytes_within_nodes = engine->network.bytes_within_nodes;
    out->bytes_between_nodes = engine->network.bytes_between_nodes;
    return ok;
}

wattif_status replay_run(const struct replay_request *request, struct replay_result *out,
                         wattif_error *err)
{
    *out = (struct replay_result){0};
    struct engine engine = {0};
    wattif_status status = placement_make(request, &out->fabric, &engine.placement, err);
    if (status == WATTIF_OK && !open_engine(&engine, request, &out->fabric)) {
        status = error_no_memory(err);
    }
    if (status == WATTIF_OK) {
        run_calendar(&engine, request);
        status = check_end(&engine, err);
    }
    if (status == WATTIF_OK && !gather(&engine, out)) {
        status = error_no_memory(err);
    }
    close_engine(&engine);
    return status;
}

void replay_result_clear(struct replay_result *result)
{
    fabric_clear(&result->fabric);
    free(result->jobs);
    result->jobs = NULL;
}
