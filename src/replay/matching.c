// SPDX-License-Identifier: BSD-3-Clause
// Pairs sends with receives: the k-th of each with one envelope belong together.
// The table holds only unpaired transfers. Those of one envelope form a ring, whose newest member
// stands for them all in a hash chain.
#include "replay/engine.h"

static size_t chain_of(const struct matching *matching, const struct envelope *envelope)
{
    uint64_t ranks = (uint64_t)envelope->from << 32 | envelope->to;
    uint64_t labels = (uint64_t)envelope->context << 32 | envelope->tag;
    return hash_mix(ranks ^ labels * 0x9e3779b97f4a7c15U) & (matching->chain_count - 1);
}

static struct envelope envelope_of(const struct transfer *transfer)
{
    return (struct envelope){transfer->ends[HANDLE_SEND].rank, transfer->ends[HANDLE_RECEIVE].rank,
                             transfer->context, transfer->tag};
}

static bool enlarge(struct engine *engine)
{
    struct matching old = engine->matching;
    struct matching larger = {.chain_count = MAX(old.chain_count * 4, 1024),
                              .envelopes = old.envelopes};
    larger.chains = calloc(larger.chain_count, sizeof *larger.chains);
    if (!larger.chains) {
        return false;
    }
    for (size_t i = 0; i < old.chain_count; i++) {
        for (uint32_t index = old.chains[i], next; index; index = next) {
            struct transfer *transfer = &engine->transfers.items[index];
            struct envelope envelope = envelope_of(transfer);
            uint32_t *chain = &larger.chains[chain_of(&larger, &envelope)];
            next = transfer->next;
            transfer->next = *chain;
            *chain = index;
        }
    }
    free(old.chains);
    engine->matching = larger;
    return true;
}

// The link that leads to the envelope's newest transfer, or the empty one that ends its chain.
static uint32_t *find(struct engine *engine, const struct envelope *envelope)
{
    uint32_t *link = &engine->matching.chains[chain_of(&engine->matching, envelope)];
    while (*link) {
        struct transfer *transfer = &engine->transfers.items[*link];
        struct envelope found = envelope_of(transfer);
        if (memcmp(&found, envelope, sizeof found) == 0) {
            break;
        }
        link = &transfer->next;
    }
    return link;
}

uint32_t matching_pair(struct engine *engine, const struct envelope *envelope, enum handle_kind end)
{
    struct matching *matching = &engine->matching;
    // Taken first, since the pool may move.
    uint32_t fresh = POOL_TAKE(engine->transfers);
    if (!fresh || (matching->envelopes * 2 >= matching->chain_count && !enlarge(engine))) {
        return POOL_NONE;
    }
    struct transfer *transfers = engine->transfers.items;
    uint32_t *link = find(engine, envelope);
    uint32_t newest = *link;
    if (newest && transfers[newest].first_end != end) {
        uint32_t oldest = transfers[newest].next_same;
        transfers[newest].next_same = transfers[oldest].next_same;
        if (oldest == newest) {
            *link = transfers[newest].next;
            matching->envelopes--;
        }
        POOL_GIVE(engine->transfers, fresh);
        return oldest;
    }
    transfers[fresh] = (struct transfer){
        .next = newest ? transfers[newest].next : POOL_NONE,
        .next_same = newest ? transfers[newest].next_same : fresh,
        .context = envelope->context,
        .tag = envelope->tag,
        .holders = 2,
        .first_end = (uint8_t)end,
        .ends = {{PS_NEVER, PS_NEVER, PS_NEVER, .rank = envelope->from},
                 {PS_NEVER, PS_NEVER, PS_NEVER, .rank = envelope->to}},
    };
    if (newest) {
        transfers[newest].next_same = fresh;
    } else {
        matching->envelopes++;
    }
    *link = fresh;
    return fresh;
}
