// SPDX-License-Identifier: BSD-3-Clause
// Carries paths along with the ranks' clocks, and books who was late.
#include "replay/paths_private.h"

void account_clear(struct account *account)
{
    free(account->work_ps);
    free(account->by_rank);
    free(account->by_region);
    free(account->by_call);
    *account = (struct account){0};
}

wattif_status paths_open(struct engine *engine, wattif_error *err)
{
    struct account *account = engine->request->account;
    struct workload *workload = engine->jobs[account->job].workload;
    uint64_t position = 0;
    if (workload->ops->next(workload, 0, &position).kind == OP_TASKS) {
        return error_set(err, WATTIF_EINPUT,
                         "%s is a task graph, and only MPI programs can be explained; use --vary "
                         "to try changes",
                         workload->name);
    }
    struct paths *paths = engine->paths = calloc(1, sizeof *paths);
    if (!paths) {
        return error_no_memory(err);
    }
    paths->account = account;
    paths->routes = lone_routes_create(&engine->network);
    paths->ranks = calloc(engine->rank_count, sizeof *paths->ranks);
    for (uint32_t i = 0; paths->ranks && i < engine->rank_count; i++) {
        paths->ranks[i].worked_in = ACCOUNT_NO_REGION;
    }
    paths->bursts = calloc(engine->rank_count, sizeof *paths->bursts);
    paths->gap_ps = ps_from_seconds(engine->network.node->message_gap_s);
    account->work_ps = calloc(workload->ranks, sizeof *account->work_ps);
    account->by_rank = calloc(workload->ranks, sizeof *account->by_rank);
    account->by_region = calloc(ACCOUNT_NAMES, sizeof *account->by_region);
    account->by_call = calloc(ACCOUNT_NAMES, sizeof *account->by_call);
    // Even the copy that stands for none can be read, once memory has run out.
    return ARRAY_RESERVE(paths->copies, 1) && paths->routes && paths->ranks && paths->bursts &&
                   account->work_ps && account->by_rank && account->by_region && account->by_call
               ? WATTIF_OK
               : error_no_memory(err);
}

void paths_close(struct engine *engine)
{
    struct paths *paths = engine->paths;
    if (paths) {
        lone_routes_destroy(paths->routes);
        free(paths->ranks);
        free(paths->bursts);
        free(paths->transfers.items);
        free(paths->collectives.items);
        free(paths->copies.items);
        free(paths);
    }
}

static void take_back(struct critical_path *path, enum path_part part, ps_t most, ps_t until)
{
    ps_t taken = MIN(MIN(most, path->parts[part]), MAX(path->end_ps - until, 0));
    path->parts[part] -= taken;
    path->end_ps -= taken;
}

struct critical_path path_of_rank_at(const struct paths *paths, uint32_t rank, ps_t time)
{
    struct critical_path path = paths->ranks[rank].path;
    take_back(&path, PATH_COMPUTATION, paths->ranks[rank].last_work_ps, time);
    // Noise first, then overhead and so on down, and round to the last part.
    for (int part = PATH_NOISE + PATH_PARTS; path.end_ps > time; part--) {
        take_back(&path, part % PATH_PARTS, PS_NEVER, time);
    }
    extend(&path, PATH_OVERHEAD, time);
    return path;
}

void paths_finish(struct engine *engine)
{
    struct account *account = engine->paths->account;
    const struct job *job = &engine->jobs[account->job];
    uint32_t last = job->first_rank;
    for (uint32_t i = last; i < job->first_rank + job->workload->ranks; i++) {
        last = engine->ranks[i].clock > engine->ranks[last].clock ? i : last;
    }
    account->critical = engine->paths->ranks[last].path;
    extend(&account->critical, PATH_OVERHEAD, engine->ranks[last].clock);
}

bool paths_add_collective(struct engine *engine, uint32_t index)
{
    struct paths *paths = engine->paths;
    if (!ARRAY_RESERVE(paths->collectives, (size_t)index + 1)) {
        return false;
    }
    const struct running_collective *running = &engine->collectives.items[index];
    paths->account->has_collectives |= engine->ranks[running->rank].job == paths->account->job;
    paths->collectives.items[index] =
        (struct carried){paths->ranks[running->rank].path,
                         arrival_of(paths, running->rank, running->clock), POOL_NONE};
    return true;
}

void paths_on_work(struct engine *engine, handle actor, enum path_part part, ps_t start, ps_t work,
                   ps_t end)
{
    struct paths *paths = engine->paths;
    struct critical_path *path = path_of(paths, actor);
    work = MIN(work, end - start);
    extend(path, PATH_OVERHEAD, start);
    extend(path, part, start + work);
    extend(path, PATH_NOISE, end);
    if (part != PATH_COMPUTATION) {
        return;
    }
    uint32_t index = handle_index(actor);
    struct rank_path *rank = &paths->ranks[index];
    rank->last_work_ps = work;
    // The moment between leaving a region and calling MPI must not take the region's blame.
    rank->weight_ps -= work;
    if (rank->weight_ps <= 0) {
        rank->weight_ps = work / WORKLOAD_SLIVER;
        rank->worked_in = rank->works_in ? rank->works_in : ACCOUNT_NO_REGION;
    }
    if (engine->ranks[index].job == paths->account->job) {
        paths->account->work_ps[index - engine->jobs[paths->account->job].first_rank] += work;
    }
}

void paths_on_compute(struct engine *engine, uint32_t rank, const struct op *op)
{
    engine->paths->ranks[rank].works_in = op->call;
}

void paths_book(struct engine *engine, uint32_t rank, enum wait_cause cause, struct arrival late,
                ps_t start, ps_t end)
{
    struct account *account = engine->paths->account;
    ps_t waited = MIN(late.time, end) - start;
    if (waited > 0 && late.rank != rank && engine->ranks[rank].job == account->job) {
        double seconds = ps_to_seconds(waited);
        account->by_rank[late.rank - engine->jobs[account->job].first_rank].seconds[cause] +=
            seconds;
        account->by_region[late.region].seconds[cause] += seconds;
        account->by_call[engine->ranks[rank].call].seconds[cause] += seconds;
        if (engine->request->lanes) {
            uint32_t first = engine->jobs[account->job].first_rank;
            lanes_on_wait(engine->request->lanes, rank - first, cause, late.rank - first, start,
                          start + waited);
        }
    }
}

void paths_on_first_round(struct engine *engine, uint32_t index)
{
    struct paths *paths = engine->paths;
    paths->ranks[engine->collectives.items[index].rank].path = paths->collectives.items[index].path;
}

void paths_on_late_round(struct engine *engine, uint32_t index, ps_t time)
{
    struct paths *paths = engine->paths;
    uint32_t rank = engine->collectives.items[index].rank;
    paths->collectives.items[index] = (struct carried){path_of_rank_at(paths, rank, time),
                                                       arrival_of(paths, rank, time), POOL_NONE};
}

void paths_on_collective_wait(struct engine *engine, uint32_t index, ps_t start)
{
    const struct running_collective *running = &engine->collectives.items[index];
    const struct carried *carried = &engine->paths->collectives.items[index];
    if (running->clock > start) {
        paths_book(engine, running->rank, WAIT_COLLECTIVE, carried->arrival, start, running->clock);
        engine->paths->ranks[running->rank].path = carried->path;
    }
}
