// SPDX-License-Identifier: BSD-3-Clause
// Gathers the members' records of each collective.
#include "workload/otf2/collectives.h"

#include <stdlib.h>

#include "workload/otf2/collectives_private.h"

// Making a communicator is modelled as agreeing on its id.
enum { HANDLE_BYTES = 8 };

// The k-th collective of each member of a communicator is the same instance.
struct ledger {
    uint32_t rank;          // the one being read
    uint64_t started;       // by that rank
    ARRAY(uint64_t) chunks; // chunk j has the 2^j instances from 2^j - 1
};

static const enum collective_kind kinds[] = {
    [OTF2_COLLECTIVE_OP_BARRIER] = COLLECTIVE_BARRIER,
    [OTF2_COLLECTIVE_OP_BCAST] = COLLECTIVE_BCAST,
    [OTF2_COLLECTIVE_OP_GATHER] = COLLECTIVE_GATHER,
    [OTF2_COLLECTIVE_OP_GATHERV] = COLLECTIVE_GATHERV,
    [OTF2_COLLECTIVE_OP_SCATTER] = COLLECTIVE_SCATTER,
    [OTF2_COLLECTIVE_OP_SCATTERV] = COLLECTIVE_SCATTERV,
    [OTF2_COLLECTIVE_OP_ALLGATHER] = COLLECTIVE_ALLGATHER,
    [OTF2_COLLECTIVE_OP_ALLGATHERV] = COLLECTIVE_ALLGATHERV,
    [OTF2_COLLECTIVE_OP_ALLTOALL] = COLLECTIVE_ALLTOALL,
    [OTF2_COLLECTIVE_OP_ALLTOALLV] = COLLECTIVE_ALLTOALLV,
    [OTF2_COLLECTIVE_OP_ALLTOALLW] = COLLECTIVE_ALLTOALLW,
    [OTF2_COLLECTIVE_OP_ALLREDUCE] = COLLECTIVE_ALLREDUCE,
    [OTF2_COLLECTIVE_OP_REDUCE] = COLLECTIVE_REDUCE,
    [OTF2_COLLECTIVE_OP_REDUCE_SCATTER] = COLLECTIVE_REDUCE_SCATTER,
    [OTF2_COLLECTIVE_OP_SCAN] = COLLECTIVE_SCAN,
    [OTF2_COLLECTIVE_OP_EXSCAN] = COLLECTIVE_EXSCAN,
    [OTF2_COLLECTIVE_OP_REDUCE_SCATTER_BLOCK] = COLLECTIVE_REDUCE_SCATTER_BLOCK,
    [OTF2_COLLECTIVE_OP_CREATE_HANDLE] = COLLECTIVE_ALLREDUCE,
};

static bool flows_from_root(enum collective_kind kind)
{
    return kind == COLLECTIVE_BCAST || kind == COLLECTIVE_SCATTER || kind == COLLECTIVE_SCATTERV;
}

static bool flows_to_root(enum collective_kind kind)
{
    return kind == COLLECTIVE_REDUCE || kind == COLLECTIVE_GATHER || kind == COLLECTIVE_GATHERV;
}

bool collective_store_open(struct collective_store *store)
{
    store->spill = spill_create();
    store->ledgers = calloc(store->definitions->communicators.count + 1, sizeof *store->ledgers);
    return store->spill && store->ledgers;
}

void collective_store_close(struct collective_store *store)
{
    for (size_t i = 0; store->ledgers && i < store->definitions->communicators.count; i++) {
        free(store->ledgers[i].chunks.items);
    }
    free(store->ledgers);
    spill_destroy(store->spill);
}

void peer_sizes_clear(struct peer_sizes *sizes)
{
    free(sizes->to.items);
    free(sizes->from.items);
    *sizes = (struct peer_sizes){0};
}

static uint64_t store_list(struct collective_store *store, uint64_t number,
                           const struct peer_sizes *sizes)
{
    struct list_header header = {(uint32_t)number, (uint32_t)sizes->to.count,
                                 (uint32_t)sizes->from.count};
    uint64_t address = spill_append(store->spill, &header, sizeof header);
    spill_append(store->spill, sizes->to.items, header.sends * sizeof(struct round_message));
    spill_append(store->spill, sizes->from.items, header.receives * sizeof(struct round_message));
    return address;
}

static bool names_strangers(const struct peer_sizes *sizes, uint32_t size)
{
    for (size_t i = 0; i < sizes->to.count + sizes->from.count; i++) {
        const struct round_message *message =
            i < sizes->to.count ? &sizes->to.items[i] : &sizes->from.items[i - sizes->to.count];
        if (message->peer >= size || message->bytes > WORKLOAD_MOST_BYTES) {
            return true;
        }
    }
    return false;
}

// Between two groups, every rank that gives data sends it straight to every rank that gets some.
// Per-peer sizes, where there are any, replace the even shares.
static bool list_across(const struct record *record, uint32_t remote_size,
                        const struct peer_sizes *given, struct peer_sizes *out)
{
    enum collective_kind kind = kinds[record->operation];
    bool is_root = record->peer == OTF2_COLLECTIVE_ROOT_SELF;
    bool is_rooted = flows_from_root(kind) || flows_to_root(kind);
    bool ok = true;
    if (is_rooted && !is_root) {
        if (record->peer < remote_size && flows_from_root(kind)) {
            ok = ARRAY_PUSH(out->from, (struct round_message){record->peer, record->received});
        } else if (record->peer < remote_size) {
            ok = ARRAY_PUSH(out->to, (struct round_message){record->peer, record->bytes});
        }
        return ok;
    }
    for (uint32_t peer = 0; ok && peer < remote_size; peer++) {
        struct round_message to = {peer, given->to.count ? 0 : record->bytes / remote_size};
        struct round_message from = {peer, given->from.count ? 0 : record->received / remote_size};
        ok = (flows_to_root(kind) || ARRAY_PUSH(out->to, to)) &&
             (flows_from_root(kind) || ARRAY_PUSH(out->from, from));
    }
    for (size_t i = 0; ok && out->to.count && i < given->to.count; i++) {
        out->to.items[given->to.items[i].peer] = given->to.items[i];
    }
    for (size_t i = 0; ok && out->from.count && i < given->from.count; i++) {
        out->from.items[given->from.items[i].peer] = given->from.items[i];
    }
    return ok;
}

// The address of an instance, or 0 when memory runs out.
static uint64_t find_instance(struct collective_store *store, struct ledger *ledger,
                              uint64_t number)
{
    unsigned chunk = 63 - (unsigned)__builtin_clzll(number + 1);
    while (ledger->chunks.count <= chunk) {
        uint64_t bytes = sizeof(struct instance) << ledger->chunks.count;
        if (!ARRAY_PUSH(ledger->chunks, spill_allocate(store->spill, bytes))) {
            return 0;
        }
    }
    uint64_t index = number + 1 - (UINT64_C(1) << chunk);
    return ledger->chunks.items[chunk] + index * sizeof(struct instance);
}

static bool settle_offsets(struct collective_store *store, const struct collective_call *call,
                           uint64_t vectors)
{
    size_t totals_bytes = call->size * sizeof(struct totals);
    size_t offsets_bytes = (call->size + 1) * sizeof(uint64_t);
    struct totals *members = malloc(totals_bytes);
    uint64_t *offsets = malloc(offsets_bytes);
    bool ok = members && offsets;
    if (ok) {
        spill_read(store->spill, vectors, members, totals_bytes);
        offsets_from_totals(call, members, store->sizes_are_blocks, offsets);
        spill_write(store->spill, vectors + totals_bytes, offsets, offsets_bytes);
    }
    free(members);
    free(offsets);
    return ok;
}

static wattif_status join(struct collective_store *store, uint64_t address, uint64_t number,
                          const struct collective_call *call, struct totals totals,
                          wattif_error *err)
{
    struct instance instance;
    spill_read(store->spill, address, &instance, sizeof instance);
    bool is_guessed = has_peer_sizes(call->kind) && !store->lists_peer_sizes;
    if (instance.joined == 0) {
        instance = (struct instance){(uint32_t)number, call->root, 0, call->kind, 0, 0};
        if (has_offsets(call->kind) || is_guessed) {
            instance.vectors =
                spill_allocate(store->spill, (call->size + 1) * 3 * sizeof(uint64_t));
        }
        store->estimated += is_guessed;
        store->incomplete++;
    } else if (instance.kind != call->kind || instance.root != call->root) {
        return error_set(err, WATTIF_EINPUT,
                         "its collective %u on a communicator differs from the other members'",
                         instance.number + 1);
    }
    instance.joined++;
    instance.block_bytes = MAX(instance.block_bytes, call->block_bytes);
    spill_write(store->spill, address, &instance, sizeof instance);
    if (instance.vectors) {
        spill_write(store->spill, instance.vectors + call->rank * sizeof totals, &totals,
                    sizeof totals);
    }
    bool is_complete = instance.joined == call->size;
    store->incomplete -= is_complete;
    if (is_complete && has_offsets(call->kind) && !settle_offsets(store, call, instance.vectors)) {
        return error_no_memory(err);
    }
    return WATTIF_OK;
}

static wattif_status add_member(struct collective_store *store, const struct record *record,
                                uint64_t number, struct op *op, wattif_error *err)
{
    uint32_t index = op->collective.communicator;
    struct collective_call call = {
        .kind = kinds[record->operation],
        .size = store->definitions->communicators.items[index].local->size,
        .rank = op->collective.member,
    };
    call.root = flows_from_root(call.kind) || flows_to_root(call.kind) ? record->peer : 0;
    if (call.root >= call.size) {
        return error_set(err, WATTIF_EINPUT, "it names root %u in a communicator of %u ranks",
                         call.root, call.size);
    }
    struct totals totals = {record->bytes, record->received};
    call.block_bytes = record->operation == OTF2_COLLECTIVE_OP_CREATE_HANDLE
                           ? HANDLE_BYTES
                           : block_from_totals(&call, totals, store->sizes_are_blocks);
    uint64_t address = find_instance(store, &store->ledgers[index], number);
    op->collective.detail[INSTANCE] = address;
    return address ? join(store, address, number, &call, totals, err) : error_no_memory(err);
}

wattif_status collective_store_add(struct collective_store *store, uint32_t rank,
                                   const struct record *record, const struct peer_sizes *sizes,
                                   bool is_neighbourhood, struct op *op, wattif_error *err)
{
    const struct communicator *communicator =
        &store->definitions->communicators.items[op->collective.communicator];
    const struct group *peers = communicator_peers(communicator, rank);
    bool is_across = communicator->remote != NULL;
    const struct group *own =
        is_across && peers == communicator->local ? communicator->remote : communicator->local;
    uint32_t member = group_position(own, rank);
    if (member == NO_RANK || peers->size == 0 || names_strangers(sizes, peers->size)) {
        return error_set(err, WATTIF_EINPUT,
                         "it has a collective with a rank outside its communicator");
    }
    if (record->operation >= COUNT_OF(kinds) ||
        MAX(record->bytes, record->received) > WORKLOAD_MOST_BYTES) {
        return error_set(err, WATTIF_EINPUT,
                         "it has a collective of an unknown kind or over 16 TiB");
    }
    if (!is_across && own->size == 1) {
        op->kind = OP_NOTHING;
        return WATTIF_OK;
    }
    struct ledger *ledger = &store->ledgers[op->collective.communicator];
    uint64_t number = ledger->rank == rank ? ledger->started : 0;
    ledger->rank = rank;
    ledger->started = number + 1;

    op->kind = OP_COLLECTIVE;
    if (is_across) {
        struct peer_sizes list = {0};
        bool ok = list_across(record, peers->size, sizes, &list);
        op->collective.member = rank;
        op->collective.detail[LIST] = store_list(store, number, &list);
        peer_sizes_clear(&list);
        return ok ? WATTIF_OK : error_no_memory(err);
    }
    op->collective.member = is_neighbourhood ? rank : member;
    if (is_neighbourhood || (store->lists_peer_sizes && has_peer_sizes(kinds[record->operation]))) {
        op->collective.detail[LIST] = store_list(store, number, sizes);
    }
    return is_neighbourhood ? WATTIF_OK : add_member(store, record, number, op, err);
}
