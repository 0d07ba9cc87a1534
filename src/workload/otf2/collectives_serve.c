// SPDX-License-Identifier: BSD-3-Clause
// Gives a replay one member's part in a collective that collectives.c has gathered.
#include <string.h>

#include "workload/otf2/collectives_private.h"

static bool load_list(const struct collective_store *store, uint64_t address,
                      struct collective_part *out)
{
    struct list_header header;
    spill_read(store->spill, address, &header, sizeof header);
    if (!ARRAY_RESERVE(out->sends, header.sends) ||
        !ARRAY_RESERVE(out->receives, header.receives)) {
        return false;
    }
    size_t send_bytes = header.sends * sizeof(struct round_message);
    spill_read(store->spill, address + sizeof header, out->sends.items, send_bytes);
    spill_read(store->spill, address + sizeof header + send_bytes, out->receives.items,
               header.receives * sizeof(struct round_message));
    out->instance = header.number;
    out->sends.count = header.sends;
    out->receives.count = header.receives;
    return true;
}

// Turns peers into world ranks and drops a rank's messages to itself. Returns how many stay.
static size_t resolve_peers(const struct collective_store *store, const struct op *op,
                            struct round_message *messages, size_t count)
{
    uint32_t rank = op->collective.member;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t peer = communicator_resolve(store->definitions, op->collective.communicator, rank,
                                             messages[i].peer);
        if (peer != rank && peer != NO_RANK) {
            messages[kept++] = (struct round_message){peer, messages[i].bytes};
        }
    }
    return kept;
}

static void guess_pairs(const struct collective_store *store, uint64_t vectors,
                        const struct collective_call *call, uint64_t *to, uint64_t *from)
{
    struct totals own;
    struct totals other;
    spill_read(store->spill, vectors + call->rank * sizeof own, &own, sizeof own);
    double all_bytes = 0;
    for (uint32_t i = 0; i < call->size; i++) {
        spill_read(store->spill, vectors + i * sizeof other, &other, sizeof other);
        all_bytes += (double)other.received;
    }
    for (uint32_t i = 0; i < call->size; i++) {
        spill_read(store->spill, vectors + i * sizeof other, &other, sizeof other);
        to[i] = pair_from_totals(own, other, all_bytes);
        from[i] = pair_from_totals(other, own, all_bytes);
    }
}

static bool load_sizes(const struct collective_store *store, const struct instance *instance,
                       struct collective_part *out)
{
    struct collective_call *call = &out->call;
    if (!ARRAY_RESERVE(out->sizes, 2 * (size_t)call->size)) {
        return false;
    }
    if (has_offsets(call->kind)) {
        call->offsets = out->sizes.items;
        spill_read(store->spill, instance->vectors + call->size * sizeof(struct totals),
                   out->sizes.items, (call->size + 1) * sizeof(uint64_t));
        return true;
    }
    uint64_t *to = out->sizes.items;
    uint64_t *from = to + call->size;
    call->bytes_to = to;
    call->bytes_from = from;
    if (instance->vectors) {
        guess_pairs(store, instance->vectors, call, to, from);
        return true;
    }
    memset(to, 0, 2 * sizeof *to * call->size);
    for (size_t i = 0; i < out->sends.count; i++) {
        to[out->sends.items[i].peer] = out->sends.items[i].bytes;
    }
    for (size_t i = 0; i < out->receives.count; i++) {
        from[out->receives.items[i].peer] = out->receives.items[i].bytes;
    }
    return true;
}

bool collective_store_get(const struct collective_store *store, const struct op *op,
                          struct collective_part *out)
{
    const uint64_t *detail = op->collective.detail;
    if (detail[LIST] && !load_list(store, detail[LIST], out)) {
        return false;
    }
    out->is_listed = detail[INSTANCE] == 0;
    if (out->is_listed) {
        out->members = NULL;
        out->sends.count = resolve_peers(store, op, out->sends.items, out->sends.count);
        out->receives.count = resolve_peers(store, op, out->receives.items, out->receives.count);
        return true;
    }
    struct instance instance;
    spill_read(store->spill, detail[INSTANCE], &instance, sizeof instance);
    const struct group *group =
        store->definitions->communicators.items[op->collective.communicator].local;
    out->members = group->members;
    out->instance = instance.number;
    out->call = (struct collective_call){
        .kind = instance.kind,
        .nonblocking = !(op->flags & OP_BLOCKING),
        .size = group->size,
        .rank = op->collective.member,
        .root = instance.root,
        .block_bytes = instance.block_bytes,
    };
    return !(has_offsets(instance.kind) || has_peer_sizes(instance.kind)) ||
           load_sizes(store, &instance, out);
}
