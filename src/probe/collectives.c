// SPDX-License-Identifier: BSD-3-Clause
// Works out the sizes of a collective as Score-P defines them, reading only the arguments that are
// significant on this rank.
#include "probe/collectives.h"

#include "probe/communicators.h"
#include "probe/lifecycle.h"
#include "probe/messages.h"
#include "probe/requests.h"

struct sizes {
    uint64_t sent;
    uint64_t received;
};

static uint64_t block_bytes(const struct blocks *blocks, int peer)
{
    MPI_Count count = blocks->count;
    if (blocks->counts) {
        count = blocks->large ? ((const MPI_Count *)blocks->counts)[peer]
                              : ((const int *)blocks->counts)[peer];
    }
    return bytes_of(count, blocks->types ? blocks->types[peer] : blocks->type);
}

static void write_peer(struct thread *thread, enum spool_kind kind, int peer, uint64_t bytes)
{
    *thread_append(thread) = (struct spool_record){.kind = kind, .peer = peer, .bytes = bytes};
}

// Blocks that differ by peer are also written one by one, unless `kind` is RECORD_NONE.
static uint64_t total_bytes(struct thread *thread, const struct blocks *blocks, int peer_count,
                            enum spool_kind kind)
{
    if (!blocks->counts) {
        return (uint64_t)peer_count * block_bytes(blocks, 0);
    }
    uint64_t total = 0;
    for (int peer = 0; peer < peer_count; peer++) {
        uint64_t bytes = block_bytes(blocks, peer);
        if (bytes > 0 && kind != RECORD_NONE) {
            write_peer(thread, kind, peer, bytes);
        }
        total += bytes;
    }
    return total;
}

static uint64_t neighbour_bytes(struct thread *thread, const struct blocks *blocks,
                                const int *ranks, int count, enum spool_kind kind)
{
    uint64_t total = 0;
    for (int i = 0; i < count; i++) {
        if (ranks[i] != MPI_PROC_NULL) {
            uint64_t bytes = block_bytes(blocks, i);
            write_peer(thread, kind, ranks[i], bytes);
            total += bytes;
        }
    }
    return total;
}

static struct sizes among_neighbours(struct thread *thread, const struct collective *call,
                                     struct communicator *communicator)
{
    struct sizes sizes = {0};
    const struct neighbours *around = communicator_neighbours(communicator, call->comm);
    if (around) {
        sizes.sent = neighbour_bytes(thread, &call->send, around->ranks + around->source_count,
                                     around->destination_count, RECORD_BYTES_TO);
        sizes.received = neighbour_bytes(thread, &call->receive, around->ranks,
                                         around->source_count, RECORD_BYTES_FROM);
    }
    return sizes;
}

static bool is_root(const struct collective *call, const struct communicator *communicator)
{
    return call->root == (communicator->identity.remote_group ? MPI_ROOT : communicator->rank);
}

// This rank's own block. In place, it is found among the blocks of the other side.
static uint64_t own_bytes(const struct collective *call, const struct communicator *communicator,
                          const struct blocks *own, const struct blocks *all)
{
    if (call->root == MPI_ROOT || call->root == MPI_PROC_NULL) {
        return 0;
    }
    return call->in_place ? block_bytes(all, communicator->rank) : block_bytes(own, 0);
}

static struct sizes measure(struct thread *thread, const struct collective *call,
                            const struct communicator *communicator)
{
    const struct blocks *send = &call->send;
    const struct blocks *receive = &call->receive;
    int peers = communicator->peer_count;
    uint64_t rank = (uint64_t)communicator->rank;
    struct sizes sizes = {0};
    switch (call->operation) {
    case OP_BCAST:
    case OP_SCATTER:
    case OP_SCATTERV:
        sizes.sent =
            is_root(call, communicator) ? total_bytes(thread, send, peers, RECORD_BYTES_TO) : 0;
        sizes.received = own_bytes(call, communicator, receive, send);
        break;
    case OP_REDUCE:
    case OP_GATHER:
    case OP_GATHERV:
        sizes.sent = own_bytes(call, communicator, send, receive);
        sizes.received = is_root(call, communicator)
                             ? total_bytes(thread, receive, peers, RECORD_BYTES_FROM)
                             : 0;
        break;
    case OP_ALLREDUCE:
        sizes.sent = sizes.received = total_bytes(thread, receive, peers, RECORD_NONE);
        break;
    case OP_ALLGATHER:
    case OP_ALLGATHERV:
        sizes.sent = (uint64_t)peers * own_bytes(call, communicator, send, receive);
        sizes.received = total_bytes(thread, receive, peers, RECORD_NONE);
        break;
    case OP_ALLTOALL:
    case OP_ALLTOALLV:
    case OP_ALLTOALLW:
        sizes.sent = total_bytes(thread, call->in_place ? receive : send, peers, RECORD_BYTES_TO);
        sizes.received = total_bytes(thread, receive, peers, RECORD_BYTES_FROM);
        break;
    case OP_REDUCE_SCATTER:
        sizes.sent = total_bytes(thread, receive, communicator->size, RECORD_NONE);
        sizes.received = (uint64_t)peers * block_bytes(receive, communicator->rank);
        break;
    case OP_REDUCE_SCATTER_BLOCK:
        sizes.sent = sizes.received = total_bytes(thread, receive, communicator->size, RECORD_NONE);
        break;
    case OP_SCAN:
        sizes.sent = ((uint64_t)peers - rank) * block_bytes(send, 0);
        sizes.received = (rank + 1) * block_bytes(send, 0);
        break;
    case OP_EXSCAN:
        sizes.sent = ((uint64_t)peers - rank - 1) * block_bytes(send, 0);
        sizes.received = rank * block_bytes(send, 0);
        break;
    default:
        break;
    }
    return sizes;
}

static int32_t root_of(const struct collective *call)
{
    switch (call->operation) {
    case OP_BCAST:
    case OP_SCATTER:
    case OP_SCATTERV:
    case OP_REDUCE:
    case OP_GATHER:
    case OP_GATHERV:
        if (call->root == MPI_ROOT) {
            return ROOT_SELF;
        }
        return call->root == MPI_PROC_NULL ? ROOT_THIS_GROUP : call->root;
    default:
        return ROOT_NONE;
    }
}

void collective_record(struct thread *thread, const struct collective *call,
                       const MPI_Request *request)
{
    struct communicator *communicator = communicator_find(call->comm);
    if (!communicator) {
        thread_unmodelled(thread);
        return;
    }
    if (!request) {
        *thread_append(thread) = (struct spool_record){.kind = RECORD_COLLECTIVE_ENTER};
    }
    struct sizes sizes = call->among_neighbours ? among_neighbours(thread, call, communicator)
                                                : measure(thread, call, communicator);
    thread_sent(thread, sizes.sent);
    thread_received(thread, sizes.received);
    if (!threads_are_traced()) {
        return;
    }
    struct spool_record end = {.kind = request ? RECORD_COLLECTIVE_END : RECORD_COLLECTIVE_LEAVE,
                               .flags = call->in_place ? FLAG_IN_PLACE : 0,
                               .code = call->operation,
                               .communicator = communicator->number,
                               .peer = root_of(call),
                               .sent = sizes.sent,
                               .received = sizes.received};
    if (request) {
        request_post(thread, &(struct operation){.start.kind = RECORD_COLLECTIVE_START, .end = end},
                     request);
        return;
    }
    *thread_append(thread) = end;
    if (call->comm == MPI_COMM_WORLD &&
        (call->operation == OP_BARRIER || (call->operation == OP_ALLREDUCE && sizes.sent > 0))) {
        lifecycle_meeting(thread);
    }
}
