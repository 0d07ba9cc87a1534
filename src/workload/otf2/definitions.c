// SPDX-License-Identifier: BSD-3-Clause
// Resolves an archive's definitions into ranks, hosts and communicators.
#include "workload/otf2/definitions.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "workload/otf2/dialect.h"
#include "workload/otf2/raw_definitions.h"

enum { DEEPEST_TREE = 64 };

static int compare_locations(const void *left, const void *right)
{
    const struct location *a = left;
    const struct location *b = right;
    if (a->rank != b->rank) {
        return a->rank < b->rank ? -1 : 1;
    }
    if (a->is_main != b->is_main) {
        return a->is_main ? -1 : 1;
    }
    return (a->id > b->id) - (a->id < b->id);
}

static int compare_numbers(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static const struct raw_group *find_world(const struct raw_definitions *raw)
{
    for (size_t i = 0; i < raw->groups.count; i++) {
        if (raw->groups.items[i].type == OTF2_GROUP_TYPE_COMM_LOCATIONS) {
            return &raw->groups.items[i];
        }
    }
    return NULL;
}

// A rank is a member of the world's group, and owns the other locations of its process.
static wattif_status resolve_locations(const struct raw_definitions *raw, struct definitions *out,
                                       wattif_error *err)
{
    const struct raw_group *world = find_world(raw);
    out->ranks = world ? world->size : 0;
    if (out->ranks > WORKLOAD_MOST_RANKS) {
        return error_set(err, WATTIF_EINPUT, "it has %u ranks, and the limit is %d", out->ranks,
                         WORKLOAD_MOST_RANKS);
    }
    struct map rank_of_location = {0};
    struct map rank_of_process = {0};
    bool ok = true;
    for (uint32_t rank = 0; ok && rank < out->ranks; rank++) {
        ok = map_put(&rank_of_location, world->members[rank], rank);
    }
    for (size_t i = 0; ok && i < raw->locations.count; i++) {
        const struct raw_location *given = &raw->locations.items[i];
        const uint64_t *rank = map_find(&rank_of_location, given->id);
        struct location location = {
            .id = given->id,
            .events = given->events,
            .process = given->process,
            .rank = rank ? (uint32_t)*rank : NO_RANK,
            .is_thread = rank || given->type == OTF2_LOCATION_TYPE_CPU_THREAD,
            .is_main = rank != NULL,
        };
        ok = ARRAY_PUSH(out->locations, location) &&
             (!rank || map_put(&rank_of_process, given->process, *rank));
        map_remove(&rank_of_location, given->id);
    }
    uint32_t found = 0;
    for (size_t i = 0; i < out->locations.count; i++) {
        struct location *location = &out->locations.items[i];
        const uint64_t *rank = map_find(&rank_of_process, location->process);
        location->rank = rank && !location->is_main ? (uint32_t)*rank : location->rank;
        found += location->is_main;
    }
    map_clear(&rank_of_location);
    map_clear(&rank_of_process);
    if (!ok) {
        return error_no_memory(err);
    }
    if (found != out->ranks) {
        return error_set(err, WATTIF_EINPUT, "it is damaged: it lists %u ranks but defines %u",
                         out->ranks, found);
    }
    if (out->locations.count > 0) {
        qsort(out->locations.items, out->locations.count, sizeof(struct location),
              compare_locations);
    }
    return WATTIF_OK;
}

// The nearest ancestor of class "node", or UINT64_MAX.
static uint64_t host_of_process(const struct raw_definitions *raw, uint32_t process)
{
    const uint64_t *parent = map_find(&raw->processes, process);
    uint64_t id = parent ? *parent : UINT64_MAX;
    const uint64_t *node = NULL;
    for (int depth = 0; depth < DEEPEST_TREE && (node = map_find(&raw->tree_nodes, id)); depth++) {
        if (strcmp(raw_string(raw, (uint32_t)(*node >> 32)), "node") == 0) {
            return id;
        }
        id = (uint32_t)*node;
    }
    return UINT64_MAX;
}

static bool resolve_hosts(const struct raw_definitions *raw, struct definitions *out)
{
    out->host_of = calloc(out->ranks + 1, sizeof *out->host_of);
    struct map numbers = {0};
    bool ok = out->host_of != NULL;
    for (size_t i = 0; ok && i < out->locations.count; i++) {
        const struct location *location = &out->locations.items[i];
        if (location->is_main) {
            uint64_t host = host_of_process(raw, location->process);
            ok = map_find(&numbers, host) || map_put(&numbers, host, numbers.count);
            out->host_of[location->rank] = ok ? (uint32_t)*map_find(&numbers, host) : 0;
        }
    }
    out->hosts = map_find(&numbers, UINT64_MAX) ? 0 : (uint32_t)numbers.count;
    map_clear(&numbers);
    return ok;
}

static wattif_status resolve_group(const struct raw_group *given, uint32_t ranks, struct group *out,
                                   wattif_error *err)
{
    out->is_self = given->type == OTF2_GROUP_TYPE_COMM_SELF;
    out->names_world = given->flags & OTF2_GROUP_FLAG_GLOBAL_MEMBERS;
    out->size = out->is_self ? 1 : given->size;
    out->members = calloc((size_t)out->size + 1, sizeof *out->members);
    out->by_rank = calloc((size_t)out->size + 1, sizeof *out->by_rank);
    if (!out->members || !out->by_rank) {
        return error_no_memory(err);
    }
    for (uint32_t i = 0; i < out->size && !out->is_self; i++) {
        if (given->members[i] >= ranks) {
            return error_set(err, WATTIF_EINPUT,
                             "it is damaged: group %u has rank %" PRIu64 ", but there are %u ranks",
                             given->id, given->members[i], ranks);
        }
        out->members[i] = (uint32_t)given->members[i];
        out->by_rank[i] = given->members[i] << 32 | i;
    }
    qsort(out->by_rank, out->size, sizeof *out->by_rank, compare_numbers);
    return WATTIF_OK;
}

static wattif_status resolve_communicators(const struct raw_definitions *raw,
                                           struct definitions *out, wattif_error *err)
{
    struct map group_at = {0};
    wattif_status status = WATTIF_OK;
    for (size_t i = 0; status == WATTIF_OK && i < raw->groups.count; i++) {
        const struct raw_group *given = &raw->groups.items[i];
        if (given->type != OTF2_GROUP_TYPE_COMM_GROUP && given->type != OTF2_GROUP_TYPE_COMM_SELF) {
            continue;
        }
        size_t index = out->groups.count;
        status = ARRAY_PUSH(out->groups, (struct group){0}) && map_put(&group_at, given->id, index)
                     ? resolve_group(given, out->ranks, &out->groups.items[index], err)
                     : error_no_memory(err);
    }
    for (size_t i = 0; status == WATTIF_OK && i < raw->communicators.count; i++) {
        const struct raw_communicator *given = &raw->communicators.items[i];
        const uint64_t *local = map_find(&group_at, given->local);
        const uint64_t *remote = map_find(&group_at, given->remote);
        if (!local || (!remote && given->remote != OTF2_UNDEFINED_GROUP)) {
            continue;
        }
        struct communicator communicator = {&out->groups.items[*local],
                                            remote ? &out->groups.items[*remote] : NULL};
        if (!map_put(&out->communicator_at, given->id, out->communicators.count) ||
            !ARRAY_PUSH(out->communicators, communicator)) {
            status = error_no_memory(err);
        }
    }
    map_clear(&group_at);
    return status;
}

static bool add_name(struct definitions *out, const char *name)
{
    char *copy = strdup(name);
    if (!copy || !ARRAY_PUSH(out->call_names, copy)) {
        free(copy);
        return false;
    }
    return true;
}

// EZTrace defines each region once for each rank, so names are shared.
static bool intern_call(struct definitions *out, const char *name, uint16_t *call)
{
    size_t at = 0;
    while (at < out->call_names.count && strcmp(out->call_names.items[at], name) != 0) {
        at++;
    }
    *call = at <= UINT16_MAX ? (uint16_t)at : 0;
    return at < out->call_names.count || at > UINT16_MAX || add_name(out, name);
}

static bool resolve_regions(const struct raw_definitions *raw, struct definitions *out)
{
    struct region region = {0};
    bool ok = intern_call(out, "an MPI call", &region.call);
    for (size_t i = 0; ok && i < raw->regions.count; i++) {
        const char *name = raw_string(raw, raw->regions.items[i].name);
        out->has_eztrace_regions |= strcmp(name, "EZTrace finalize") == 0;
        region.kind = call_classify(name);
        if (region.kind.class != CALL_USER && region.kind.class != CALL_LOCAL) {
            ok = intern_call(out, name, &region.call) &&
                 map_put(&out->region_at, raw->regions.items[i].id, out->regions.count) &&
                 ARRAY_PUSH(out->regions, region);
        }
    }
    return ok;
}

// A program may have thousands of functions, so their names are found by hash. Those that find no
// number count as part of the region around them.
static bool name_regions(const struct raw_definitions *raw, struct definitions *out)
{
    struct map name_at = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < raw->regions.count; i++) {
        const char *name = raw_string(raw, raw->regions.items[i].name);
        enum call_class class = call_classify(name).class;
        if (class != CALL_USER && class != CALL_TIMED) {
            continue;
        }
        uint64_t hash = 0;
        for (const char *at = name; *at; at++) {
            hash = hash_mix(hash + (unsigned char)*at);
        }
        const uint64_t *known = map_find(&name_at, hash);
        bool is_new = !known || strcmp(out->call_names.items[*known], name) != 0;
        uint64_t number = is_new ? out->call_names.count : *known;
        if (number <= UINT16_MAX) {
            ok = (!is_new || (add_name(out, name) && map_put(&name_at, hash, number))) &&
                 map_put(&out->name_of_region, raw->regions.items[i].id, number);
        }
    }
    map_clear(&name_at);
    return ok;
}

static uint32_t id_named(const struct raw_definitions *raw, const struct raw_named *items,
                         size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++) {
        if (strcmp(raw_string(raw, items[i].name), name) == 0) {
            return items[i].id;
        }
    }
    return OTF2_UNDEFINED_UINT32;
}

static wattif_status resolve(const struct raw_definitions *raw, struct definitions *out,
                             wattif_error *err)
{
    out->ticks_per_second = raw->ticks_per_second;
    if (out->ticks_per_second == 0) {
        return error_set(err, WATTIF_EINPUT, "it is damaged: its clock has no resolution");
    }
    out->bytes_to = id_named(raw, raw->parameters.items, raw->parameters.count, DIALECT_BYTES_TO);
    out->bytes_from =
        id_named(raw, raw->parameters.items, raw->parameters.count, DIALECT_BYTES_FROM);
    out->peer = id_named(raw, raw->attributes.items, raw->attributes.count, DIALECT_PEER);
    out->send_mode = id_named(raw, raw->attributes.items, raw->attributes.count, DIALECT_SEND_MODE);
    out->work = id_named(raw, raw->attributes.items, raw->attributes.count, DIALECT_WORK);
    out->off_cpu = id_named(raw, raw->attributes.items, raw->attributes.count, DIALECT_OFF_CPU);

    wattif_status status = resolve_locations(raw, out, err);
    if (status == WATTIF_OK) {
        status = resolve_communicators(raw, out, err);
    }
    if (status == WATTIF_OK && !(resolve_hosts(raw, out) && resolve_regions(raw, out))) {
        status = error_no_memory(err);
    }
    return status;
}

wattif_status definitions_read(const struct archive *archive, bool names_regions,
                               struct definitions *out, wattif_error *err)
{
    struct raw_definitions raw = {0};
    wattif_status status = raw_definitions_read(archive, &raw, err);
    if (status == WATTIF_OK) {
        status = resolve(&raw, out, err);
    }
    if (status == WATTIF_OK && names_regions && !name_regions(&raw, out)) {
        status = error_no_memory(err);
    }
    raw_definitions_clear(&raw);
    return status;
}

void definitions_clear(struct definitions *definitions)
{
    for (size_t i = 0; i < definitions->groups.count; i++) {
        free(definitions->groups.items[i].members);
        free(definitions->groups.items[i].by_rank);
    }
    for (size_t i = 0; i < definitions->call_names.count; i++) {
        free(definitions->call_names.items[i]);
    }
    free(definitions->host_of);
    free(definitions->locations.items);
    free(definitions->groups.items);
    free(definitions->communicators.items);
    free(definitions->regions.items);
    free(definitions->call_names.items);
    map_clear(&definitions->communicator_at);
    map_clear(&definitions->region_at);
    map_clear(&definitions->name_of_region);
    *definitions = (struct definitions){0};
}

uint32_t group_position(const struct group *group, uint32_t rank)
{
    if (group->is_self) {
        return 0;
    }
    uint32_t low = 0;
    for (uint32_t high = group->size; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (group->by_rank[middle] >> 32 < rank) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    bool found = low < group->size && group->by_rank[low] >> 32 == rank;
    return found ? (uint32_t)group->by_rank[low] : NO_RANK;
}

const struct group *communicator_peers(const struct communicator *communicator, uint32_t rank)
{
    bool across = communicator->remote && group_position(communicator->local, rank) != NO_RANK;
    return across ? communicator->remote : communicator->local;
}

uint32_t communicator_resolve(const struct definitions *definitions, uint32_t communicator,
                              uint32_t rank, uint32_t peer)
{
    const struct group *group =
        communicator_peers(&definitions->communicators.items[communicator], rank);
    if (group->names_world) {
        return peer < definitions->ranks ? peer : NO_RANK;
    }
    if (peer >= group->size) {
        return NO_RANK;
    }
    return group->is_self ? rank : group->members[peer];
}
