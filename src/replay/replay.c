// SPDX-License-Identifier: BSD-3-Clause
// Sets up a replay, runs its calendar to the end, and gathers the result.
#include "replay/engine.h"

#include "network/partition.h"
#include "replay/paths.h"

enum { EVENTS_PER_PROGRESS = 1 << 18 };

static bool make_ranks(struct engine *engine, const struct replay_request *request)
{
    size_t slots = 0;
    size_t largest = 0;
    engine->job_count = request->job_count;
    engine->jobs = calloc(request->job_count, sizeof *engine->jobs);
    for (size_t j = 0; engine->jobs && j < request->job_count; j++) {
        struct workload *workload = request->jobs[j];
        engine->jobs[j] = (struct job){.workload = workload, .first_rank = engine->rank_count};
        if (!traffic_matrix_open(&engine->jobs[j].traffic, workload->ranks, request->job_count)) {
            return false;
        }
        engine->rank_count += workload->ranks;
        largest = MAX(largest, workload->ranks);
        for (uint32_t rank = 0; rank < workload->ranks; rank++) {
            slots += engine_is_foreign(engine, engine->jobs[j].first_rank + rank)
                         ? 0
                         : workload->ops->request_slots(workload, rank);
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
            if (engine_is_foreign(engine, index)) {
                continue;
            }
            engine->ranks[index] = (struct rank){
                .computing_from = PS_NEVER,
                .requests = requests,
                .job = j,
                .place = engine_place_of(engine, index),
            };
            requests += workload->ops->request_slots(workload, rank);
            engine->running_ranks += !workload->is_background;
            rank_wake_at(engine, index, 0);
        }
    }
    return true;
}

static bool divide(struct engine *engine)
{
    struct network *network = &engine->network;
    const struct topology *topology = &network->fabric->topology;
    uint32_t *ranks_on = calloc(topology->node_switches, sizeof *ranks_on);
    const struct seat *seat = engine->placement.seats;
    for (size_t j = 0; ranks_on && j < engine->request->job_count; j++) {
        for (uint32_t rank = 0; rank < engine->request->jobs[j]->ranks; rank++, seat++) {
            ranks_on[seat->node / topology->nodes_per_switch]++;
        }
    }
    network->owners =
        ranks_on ? partition_places(network->fabric, ranks_on, network->team->size) : NULL;
    engine->aliases = calloc(network->team->size, sizeof *engine->aliases);
    free(ranks_on);
    return network->owners && engine->aliases;
}

static bool open_engine(struct engine *engine, const struct replay_request *request,
                        struct fabric *fabric)
{
    engine->request = request;
    engine->end_ps = request->end_ps > 0 ? MIN(request->end_ps, PS_LIMIT) : PS_LIMIT;
    engine->machine = request->machine;
    engine->speed = request->machine->node.speed /
                    machine_stretch(request->machine, request->machine->node.hertz);
    engine->noise = request->noise;
    engine->costs = costs_of_machine(request->machine);
    engine->node_costs = costs_within_node(request->machine);
    engine->has_node_costs = !isnan(request->machine->node.overhead_s) ||
                             !isnan(request->machine->node.eager_limit_bytes) ||
                             engine->costs.send_buffer_bytes > 0;
    engine->collective_set = collectives_of_machine(request->machine);
    engine->calendar = calendar_create(fabric->places, fabric_window(fabric));
    engine->network = (struct network){
        .model = request->model,
        .efficiency = &request->machine->link.efficiency,
        .node = &request->machine->node,
        .cores = engine->placement.cores,
        .seed = request->seed,
        .fabric = fabric,
        .calendar = engine->calendar,
        .team = request->team,
        .counts_nodes = request->counts_nodes,
        .earliest_written = PS_NEVER,
    };
    if (request->team && !divide(engine)) {
        return false;
    }
    fabric_wire(fabric, engine->network.owners, request->team ? request->team->rank : 0);
    return engine->calendar && network_open(&engine->network) && make_ranks(engine, request);
}

static wattif_status hold_own_ranks(const struct engine *engine, wattif_error *err)
{
    bool *own = calloc(engine->rank_count + 1, sizeof *own);
    wattif_status status = own ? WATTIF_OK : error_no_memory(err);
    for (uint32_t i = 0; own && i < engine->rank_count; i++) {
        own[i] = !engine_is_foreign(engine, i);
    }
    for (size_t j = 0; status == WATTIF_OK && j < engine->job_count; j++) {
        status = workload_hold(engine->jobs[j].workload, own + engine->jobs[j].first_rank, err);
    }
    free(own);
    return status;
}

static void close_engine(struct engine *engine)
{
    for (size_t i = 0; i < engine->collectives.capacity; i++) {
        collective_part_clear(&engine->collectives.items[i].part);
    }
    for (uint32_t i = 0; engine->aliases && i < engine->network.team->size; i++) {
        free(engine->aliases[i].items);
    }
    for (size_t j = 0; engine->jobs && j < engine->job_count; j++) {
        tasks_clear(&engine->jobs[j]);
        free(engine->jobs[j].traffic.bytes);
    }
    paths_close(engine);
    free(engine->aliases);
    free(engine->markers.items);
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

static void tell_progress(const struct engine *engine)
{
    const struct replay_request *request = engine->request;
    if (!request->progress) {
        return;
    }
    double operations = engine->rank_count;
    for (size_t j = 0; j < request->job_count; j++) {
        operations += (double)request->jobs[j]->operations;
    }
    double done = (double)engine->operations_done * (request->team ? request->team->size : 1);
    request->progress(request->context, engine->calendar->window_start, MIN(done / operations, 1));
}

static void run_window(struct engine *engine)
{
    struct network *network = &engine->network;
    for (struct event event; network->model->run(network, &event);) {
        engine->now = event.time;
        if (event_kind(&event) == EVENT_WAKE) {
            rank_run(engine, event_subject(&event));
        } else if (event.data[1] & TOKEN_OF_TASK) {
            tasks_on_delivery(engine, &event);
        } else {
            transfer_on_event(engine, &event);
        }
    }
}

// What all processes know between two windows.
struct outlook {
    ps_t next_window;
    bool has_running_ranks;
    bool is_out_of_memory;
};

static struct outlook look_ahead(struct engine *engine)
{
    struct calendar *calendar = engine->calendar;
    struct network *network = &engine->network;
    struct outlook own = {calendar_next_window(calendar), engine->running_ranks > 0,
                          calendar->out_of_memory};
    if (!network->team) {
        return own;
    }
    if (network->earliest_written < own.next_window) {
        own.next_window = network->earliest_written >> calendar->window_bits
                                                           << calendar->window_bits;
    }
    network->earliest_written = PS_NEVER;
    own.has_running_ranks |= engine->has_passed_work_on;
    engine->has_passed_work_on = false;
    int64_t votes[TEAM_VOTES] = {own.next_window, !own.has_running_ranks, !own.is_out_of_memory};
    network->team->exchange(network->team, votes);
    if (votes[2]) {
        remote_read_letters(engine);
    }
    return (struct outlook){votes[0], !votes[1], !votes[2]};
}

// Conservative synchronisation: all processes run the same window, then exchange what it caused.
static struct outlook run_calendar(struct engine *engine)
{
    bool has_background = replay_has_background(engine->request);
    bool needs_each_outlook = has_background || engine->network.team;
    uint64_t next_progress = EVENTS_PER_PROGRESS;
    tell_progress(engine); // many short replays make long work too
    for (;;) {
        struct outlook outlook = look_ahead(engine);
        if (outlook.is_out_of_memory || outlook.next_window >= engine->end_ps ||
            (has_background && !outlook.has_running_ranks)) {
            return outlook;
        }
        ps_t before = needs_each_outlook ? outlook.next_window + 1 : engine->end_ps;
        while (!engine->calendar->out_of_memory && engine->network.events < next_progress &&
               calendar_open(engine->calendar, before)) {
            run_window(engine);
        }
        if (engine->network.events >= next_progress) {
            next_progress = engine->network.events + EVENTS_PER_PROGRESS;
            tell_progress(engine);
        }
    }
}

static wattif_status check_end(const struct engine *engine, struct outlook outlook,
                               wattif_error *err)
{
    if (outlook.is_out_of_memory || engine->calendar->out_of_memory) {
        return error_no_memory(err);
    }
    for (size_t j = 0; j < engine->job_count; j++) {
        const struct workload *workload = engine->jobs[j].workload;
        wattif_status status = workload->ops->check(workload, err);
        if (status != WATTIF_OK) {
            return status;
        }
    }
    if (engine->has_runaway) {
        return error_set(
            err, WATTIF_EINPUT,
            "the background traffic takes almost no time on this machine, so it cannot be repeated "
            "until the jobs end; give it compute=1us or more bytes");
    }
    bool is_too_long = outlook.has_running_ranks && outlook.next_window != PS_NEVER;
    for (uint32_t i = 0; i < engine->rank_count; i++) {
        is_too_long |= engine->ranks[i].clock >= PS_LIMIT;
    }
    if (is_too_long && engine->end_ps == PS_LIMIT) {
        return error_set(err, WATTIF_EINPUT,
                         "the predicted time passes the limit of 26 days; check the machine's "
                         "rates and delays");
    }
    return outlook.next_window == PS_NEVER ? stuck_report(engine, err) : WATTIF_OK;
}

wattif_status replay_run(const struct replay_request *request, struct replay_result *out,
                         wattif_error *err)
{
    assert(!request->team || request->model->can_be_divided);
    assert(!request->team || !request->account);
    *out = (struct replay_result){0};
    struct engine engine = {0};
    wattif_status status = machine_check_power(request->machine, err);
    if (status == WATTIF_OK) {
        status = placement_make(request, &out->fabric, &engine.placement, err);
    }
    if (status == WATTIF_OK) {
        status = open_engine(&engine, request, &out->fabric) ? hold_own_ranks(&engine, err)
                                                             : error_no_memory(err);
    }
    if (status == WATTIF_OK && request->account) {
        status = paths_open(&engine, err);
    }
    wattif_status agreed = team_agree(request->team, status, err);
    if (status == WATTIF_OK && agreed == WATTIF_OK) {
        struct outlook outlook = run_calendar(&engine);
        if (!outlook.has_running_ranks || outlook.next_window == PS_NEVER) {
            tasks_give_up(&engine);
        }
        agreed = team_agree(request->team, check_end(&engine, outlook, err), err);
        if (agreed == WATTIF_OK && engine.paths) {
            paths_finish(&engine);
        }
        if (agreed == WATTIF_OK) {
            status = results_gather(&engine, out) ? WATTIF_OK : error_no_memory(err);
            agreed = team_agree(request->team, status, err);
        }
    }
    close_engine(&engine);
    return agreed;
}

void replay_result_clear(struct replay_result *result)
{
    fabric_clear(&result->fabric);
    for (size_t j = 0; result->jobs && j < result->job_count; j++) {
        free(result->jobs[j].traffic.bytes);
    }
    free(result->jobs);
    free(result->markers);
    free(result->nodes);
    free(result->ranks);
    result->nodes = NULL;
    result->ranks = NULL;
    result->jobs = NULL;
    result->markers = NULL;
}
