// SPDX-License-Identifier: BSD-3-Clause
// Names communicators without sending a message. Members create those with the same parent and the
// same members in the same order, so a hash of the two and a count is the same on all of them.
#include "probe/communicators.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/map.h"
#include "base/random.h"
#include "probe/threads.h"

enum { UNNAMED_GROUP = 1 }; // a profile needs only sizes

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct communicator world;
static struct map by_handle;      // to the address of a struct communicator
static struct map births;         // how many communicators have had each lineage
static struct map written_groups; // a set of hashes
static uint32_t written_count;

static uint64_t combine(uint64_t hash, uint64_t value)
{
    return hash_mix(hash + 0x9e3779b97f4a7c15U) ^ value;
}

// Returns the members' hash, or 0 if one of them is not in the world.
static uint64_t write_members(const int *members, int size)
{
    uint64_t hash = 0;
    for (int i = 0; i < size; i++) {
        if (members[i] == MPI_UNDEFINED) {
            return 0;
        }
        hash = combine(hash, (uint64_t)members[i]);
    }
    hash = hash_mix(hash) | 1;
    threads_lock(&lock);
    if (!map_find(&written_groups, hash)) {
        output_block(SPOOL_GROUP, hash, members, (size_t)size * sizeof *members);
        if (!map_put(&written_groups, hash, 1)) {
            output_no_memory();
        }
    }
    threads_unlock(&lock);
    return hash;
}

static uint64_t write_group(MPI_Comm handle, int (*get_group)(MPI_Comm, MPI_Group *), int size)
{
    if (!threads_are_traced()) {
        return UNNAMED_GROUP;
    }
    int *ranks = calloc(2 * (size_t)size, sizeof *ranks);
    if (!ranks) {
        output_no_memory();
        return 0;
    }
    for (int i = 0; i < size; i++) {
        ranks[i] = i;
    }
    int *members = ranks;
    // Translating can take time in the square of the size.
    if (handle != MPI_COMM_WORLD) {
        MPI_Group group;
        MPI_Group everyone;
        get_group(handle, &group);
        PMPI_Comm_group(MPI_COMM_WORLD, &everyone);
        members = ranks + size;
        PMPI_Group_translate_ranks(group, size, ranks, everyone, members);
        PMPI_Group_free(&group);
        PMPI_Group_free(&everyone);
    }
    uint64_t hash = write_members(members, size);
    free(ranks);
    return hash;
}

static struct communicator inspect(MPI_Comm handle)
{
    struct communicator found = {0};
    int is_inter = 0;
    PMPI_Comm_rank(handle, &found.rank);
    PMPI_Comm_size(handle, &found.size);
    PMPI_Comm_test_inter(handle, &is_inter);
    found.peer_count = found.size;
    found.identity.group = write_group(handle, PMPI_Comm_group, found.size);
    if (is_inter) {
        PMPI_Comm_remote_size(handle, &found.peer_count);
        found.identity.remote_group = write_group(handle, PMPI_Comm_remote_group, found.peer_count);
    }
    found.is_foreign = !found.identity.group || (is_inter && !found.identity.remote_group);
    return found;
}

static void christen(struct communicator *communicator, uint64_t parent, uint64_t tag)
{
    if (communicator->is_foreign || !threads_are_traced()) {
        return;
    }
    struct spool_communicator *identity = &communicator->identity;
    // A sum, because the two sides of an intercommunicator see its groups the other way round.
    uint64_t lineage = combine(combine(identity->group + identity->remote_group, parent), tag);
    const uint64_t *earlier = map_find(&births, lineage);
    uint64_t birth = earlier ? *earlier + 1 : 0;
    if (!map_put(&births, lineage, birth)) {
        output_no_memory();
    }
    identity->parent = parent;
    identity->key = hash_mix(combine(lineage, birth)) | 1;
    communicator->number = written_count++;
    output_block(SPOOL_COMMUNICATOR, 0, identity, sizeof *identity);
}

static struct communicator *look_up(MPI_Comm handle)
{
    const uint64_t *address = map_find(&by_handle, (uintptr_t)handle);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return address ? (struct communicator *)(uintptr_t)*address : NULL;
}

static void discard(MPI_Comm handle)
{
    struct communicator *old = look_up(handle);
    if (old) {
        map_remove(&by_handle, (uintptr_t)handle);
        free(old->neighbours);
        free(old);
    }
}

static struct communicator *enrol(MPI_Comm handle, struct communicator found, uint64_t parent,
                                  uint64_t tag)
{
    discard(handle); // one that MPI freed out of our sight
    struct communicator *communicator = malloc(sizeof *communicator);
    if (!communicator || !map_put(&by_handle, (uintptr_t)handle, (uintptr_t)communicator)) {
        free(communicator);
        output_no_memory();
        return NULL;
    }
    *communicator = found;
    christen(communicator, parent, tag);
    return communicator;
}

void communicators_start(void)
{
    world = inspect(MPI_COMM_WORLD);
    christen(&world, 0, 0);
}

struct communicator *communicator_find(MPI_Comm handle)
{
    if (handle == MPI_COMM_WORLD) {
        return &world;
    }
    threads_lock(&lock);
    struct communicator *communicator = look_up(handle);
    threads_unlock(&lock);
    if (!communicator) {
        // MPI_COMM_SELF, or the result of a call that has no hook.
        struct communicator found = inspect(handle);
        threads_lock(&lock);
        communicator = look_up(handle);
        communicator = communicator ? communicator : enrol(handle, found, 0, UINT64_MAX);
        threads_unlock(&lock);
    }
    return communicator && !communicator->is_foreign ? communicator : NULL;
}

void communicator_adopt(MPI_Comm parent, uint64_t tag, MPI_Comm created)
{
    if (created == MPI_COMM_NULL) {
        return;
    }
    const struct communicator *known = parent == MPI_COMM_NULL ? NULL : communicator_find(parent);
    struct communicator found = inspect(created);
    threads_lock(&lock);
    enrol(created, found, known ? known->identity.key : 0, tag);
    threads_unlock(&lock);
}

// Asks nothing of the new handle, which after MPI_Comm_idup is not ready.
void communicator_duplicate(MPI_Comm parent, MPI_Comm created)
{
    const struct communicator *known = communicator_find(parent);
    struct communicator copy = known ? *known : (struct communicator){.is_foreign = true};
    copy.neighbours = NULL;
    threads_lock(&lock);
    enrol(created, copy, copy.identity.key, 0);
    threads_unlock(&lock);
}

void communicator_forget(const MPI_Comm *handle)
{
    if (handle) {
        threads_lock(&lock);
        discard(*handle);
        threads_unlock(&lock);
    }
}

const struct neighbours *communicator_neighbours(struct communicator *communicator, MPI_Comm handle)
{
    if (communicator->neighbours) {
        return communicator->neighbours;
    }
    int topology = MPI_UNDEFINED;
    int in = 0;
    int out = 0;
    PMPI_Topo_test(handle, &topology);
    if (topology == MPI_CART) {
        PMPI_Cartdim_get(handle, &in);
        out = in *= 2;
    } else if (topology == MPI_GRAPH) {
        PMPI_Graph_neighbors_count(handle, communicator->rank, &in);
        out = in;
    } else if (topology == MPI_DIST_GRAPH) {
        PMPI_Dist_graph_neighbors_count(handle, &in, &out, &(int){0});
    }
    // The second half takes the weights.
    struct neighbours *found = malloc(sizeof *found + 2 * ((size_t)in + (size_t)out) * sizeof(int));
    if (!found) {
        output_no_memory();
        return NULL;
    }
    *found = (struct neighbours){in, out};
    int *sources = found->ranks;
    int *destinations = sources + in;
    if (topology == MPI_CART) {
        for (int i = 0; i < in; i += 2) {
            PMPI_Cart_shift(handle, i / 2, 1, &sources[i], &sources[i + 1]);
            PMPI_Cart_shift(handle, i / 2, 1, &destinations[i], &destinations[i + 1]);
        }
    } else if (topology == MPI_GRAPH) {
        PMPI_Graph_neighbors(handle, communicator->rank, in, sources);
        PMPI_Graph_neighbors(handle, communicator->rank, out, destinations);
    } else if (topology == MPI_DIST_GRAPH) {
        int *weights = destinations + out;
        PMPI_Dist_graph_neighbors(handle, in, sources, weights, out, destinations, weights + in);
    }
    communicator->neighbours = found;
    return found;
}
