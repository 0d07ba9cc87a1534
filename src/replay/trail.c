// SPDX-License-Identifier: BSD-3-Clause
// Adds marks, sweeps away those that no path leads back to, and thins them if too many remain.
#include "replay/trail.h"

#include "replay/paths_private.h"

enum {
    LEAST_SWEPT = 1 << 14,
    MOST_KEPT = 1 << 18, // beyond a few for each path
    MARKS_OF_THINNEST = 3,
    FINEST_GRAINS = 1 << 20,
};

static size_t path_count(const struct paths *paths, uint32_t ranks)
{
    return ranks + paths->collectives.capacity + paths->copies.capacity;
}

// Those that are out of use are among them, which does no harm.
static struct critical_path *path_at(struct paths *paths, uint32_t ranks, size_t index)
{
    if (index < ranks) {
        return &paths->ranks[index].path;
    }
    index -= ranks;
    return index < paths->collectives.capacity
               ? &paths->collectives.items[index].path
               : &paths->copies.items[index - paths->collectives.capacity].path;
}

// A step that is longer than the grain is never merged with another.
static void thin(struct trail *trail)
{
    struct trail_mark *marks = trail->marks.items;
    for (size_t i = 1; trail->grain_ps > 0 && i < trail->marks.count; i++) {
        uint32_t second_last = marks[marks[i].path.mark].path.mark;
        if (second_last && marks[second_last].path.end_ps / trail->grain_ps ==
                               marks[i].path.end_ps / trail->grain_ps) {
            marks[i].path.mark = second_last;
            marks[i].is_merged = true;
        }
    }
}

static void coarsen(struct trail *trail)
{
    trail->grain_ps = MAX(2 * trail->grain_ps, trail->end_ps / FINEST_GRAINS + 1);
}

// `places` is not 0 for the marks to keep with all before them, and then says where they went.
static void compact(struct trail *trail, uint32_t *places)
{
    struct trail_mark *marks = trail->marks.items;
    for (size_t i = trail->marks.count; i-- > 1;) {
        places[marks[i].path.mark] |= places[i];
    }
    places[0] = 0;
    uint32_t kept = 1;
    for (size_t i = 1; i < trail->marks.count; i++) {
        if (places[i]) {
            marks[kept] = marks[i];
            marks[kept].path.mark = places[marks[i].path.mark];
            places[i] = kept++;
        }
    }
    trail->marks.count = kept;
}

// Keeps the marks of `own`, and of the engine's paths if there is one.
static bool sweep(struct trail *trail, struct engine *engine, struct critical_path *own)
{
    uint32_t *places = calloc(trail->marks.count, sizeof *places);
    if (!places) {
        return false;
    }
    size_t count = engine ? path_count(engine->paths, engine->rank_count) : 0;
    uint32_t own_mark = own->mark;
    places[own_mark] = 1;
    for (size_t i = 0; i < count; i++) {
        places[path_at(engine->paths, engine->rank_count, i)->mark] = 1;
    }
    thin(trail);
    compact(trail, places);
    for (size_t i = 0; i < count; i++) {
        struct critical_path *path = path_at(engine->paths, engine->rank_count, i);
        path->mark = places[path->mark];
    }
    own->mark = places[own_mark];
    free(places);
    trail->sweep_at = trail->marks.count + (trail->marks.count + count) / 2 + LEAST_SWEPT;
    return true;
}

static bool sweep_down_to(struct trail *trail, struct engine *engine, struct critical_path *own,
                          size_t most)
{
    bool has_memory = sweep(trail, engine, own);
    while (has_memory && trail->marks.count - 1 > most && trail->grain_ps <= trail->end_ps) {
        coarsen(trail);
        has_memory = sweep(trail, engine, own);
    }
    return has_memory;
}

static bool leads_to(const struct critical_path *earlier, const struct critical_path *path)
{
    bool does = true;
    for (int part = 0; part < PATH_PARTS; part++) {
        does &= earlier->parts[part] <= path->parts[part];
    }
    return does;
}

static bool add(struct trail *trail, struct critical_path *path, uint32_t rank, bool ends_message)
{
    trail->marks.count = MAX(trail->marks.count, 1);
    if (!ARRAY_RESERVE(trail->marks, trail->marks.count + 1)) {
        return false;
    }
    struct trail_mark *marks = trail->marks.items;
    bool is_merged = false;
    // The path of a rank whose clock was ahead may have been taken back past its last marks.
    while (!leads_to(&marks[path->mark].path, path)) {
        path->mark = marks[path->mark].path.mark;
        is_merged = true;
    }
    marks[trail->marks.count] =
        (struct trail_mark){*path, rank, is_merged, marks[path->mark].messages + ends_message};
    path->mark = (uint32_t)trail->marks.count++;
    return true;
}

void trail_mark(struct trail *trail, struct engine *engine, struct critical_path *path,
                uint32_t rank, bool ends_message)
{
    const struct paths *paths = engine->paths;
    if (engine->ranks[rank].job != paths->account->job) {
        return;
    }
    size_t most = MOST_KEPT + MARKS_OF_THINNEST * path_count(paths, engine->rank_count);
    if (!add(trail, path, rank - engine->jobs[paths->account->job].first_rank, ends_message) ||
        (trail->marks.count > trail->sweep_at && !sweep_down_to(trail, engine, path, most))) {
        engine_out_of_memory(engine);
    }
}

bool trail_finish(struct trail *trail, const struct critical_path *path, uint32_t rank, size_t most)
{
    struct critical_path last = *path;
    return add(trail, &last, rank, false) && sweep_down_to(trail, NULL, &last, most);
}
