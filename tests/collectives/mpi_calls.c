// SPDX-License-Identifier: BSD-3-Clause
// Makes the MPI call that a collective_call describes.
#include "collectives/traffic.h"

#include "workload/collectives/blocks.h"

enum { BUFFER_BYTES = 48 << 20, RAGGED_MARGIN = 3 };

static char out[BUFFER_BYTES];
static char in[BUFFER_BYTES];

struct layout {
    int counts[MAX_MEMBERS];
    int starts[MAX_MEMBERS];
};

struct arguments {
    MPI_Datatype type;
    MPI_Datatype types[MAX_MEMBERS];
    int count;
    struct layout sent;
    struct layout received;
};

static void describe(const struct collective_call *call, uint64_t unit, struct arguments *args)
{
    args->type = unit == 8 ? MPI_UINT64_T : MPI_UINT8_T;
    args->count = (int)(call->block_bytes / unit);
    struct blocks blocks = blocks_of(call);
    int stride = call->kind == COLLECTIVE_ALLTOALLW ? (int)unit : 1;
    int sent = 0;
    int received = 0;
    for (uint32_t i = 0; i < call->size; i++) {
        uint64_t block_bytes = block_size(&blocks, i);
        args->types[i] = args->type;
        args->sent.counts[i] = (int)((call->bytes_to ? call->bytes_to[i] : block_bytes) / unit);
        args->received.counts[i] =
            (int)((call->bytes_from ? call->bytes_from[i] : block_bytes) / unit);
        args->sent.starts[i] = sent * stride;
        args->received.starts[i] = received * stride;
        sent += args->sent.counts[i];
        received += args->received.counts[i];
    }
}

static void start(const struct collective_call *call, const struct arguments *args, MPI_Comm comm,
                  MPI_Request *request)
{
#define EITHER(blocking, nonblocking_name, ...) \
    (call->nonblocking ? nonblocking_name(__VA_ARGS__, request) : blocking(__VA_ARGS__))
    MPI_Datatype type = args->type;
    const int *counts = args->sent.counts;
    const int *starts = args->sent.starts;
    int count = has_offsets(call->kind) ? counts[call->rank] : args->count;
    int root = (int)call->root;
    switch (call->kind) {
    case COLLECTIVE_BCAST:
        EITHER(MPI_Bcast, MPI_Ibcast, in, count, type, root, comm);
        break;
    case COLLECTIVE_GATHER:
        EITHER(MPI_Gather, MPI_Igather, out, count, type, in, count, type, root, comm);
        break;
    case COLLECTIVE_GATHERV:
        EITHER(MPI_Gatherv, MPI_Igatherv, out, count, type, in, counts, starts, type, root, comm);
        break;
    case COLLECTIVE_SCATTER:
        EITHER(MPI_Scatter, MPI_Iscatter, out, count, type, in, count, type, root, comm);
        break;
    case COLLECTIVE_SCATTERV:
        EITHER(MPI_Scatterv, MPI_Iscatterv, out, counts, starts, type, in, count, type, root, comm);
        break;
    case COLLECTIVE_ALLGATHER:
        EITHER(MPI_Allgather, MPI_Iallgather, out, count, type, in, count, type, comm);
        break;
    case COLLECTIVE_ALLGATHERV:
        EITHER(MPI_Allgatherv, MPI_Iallgatherv, out, count, type, in, counts, starts, type, comm);
        break;
    case COLLECTIVE_ALLTOALL:
        EITHER(MPI_Alltoall, MPI_Ialltoall, out, count, type, in, count, type, comm);
        break;
    case COLLECTIVE_ALLTOALLV:
        EITHER(MPI_Alltoallv, MPI_Ialltoallv, out, counts, starts, type, in, args->received.counts,
               args->received.starts, type, comm);
        break;
    case COLLECTIVE_ALLTOALLW:
        EITHER(MPI_Alltoallw, MPI_Ialltoallw, out, counts, starts, args->types, in,
               args->received.counts, args->received.starts, args->types, comm);
        break;
    case COLLECTIVE_REDUCE:
        EITHER(MPI_Reduce, MPI_Ireduce, out, in, count, type, MPI_BOR, root, comm);
        break;
    case COLLECTIVE_ALLREDUCE:
        EITHER(MPI_Allreduce, MPI_Iallreduce, out, in, count, type, MPI_BOR, comm);
        break;
    case COLLECTIVE_REDUCE_SCATTER:
        EITHER(MPI_Reduce_scatter, MPI_Ireduce_scatter, out, in, counts, type, MPI_BOR, comm);
        break;
    case COLLECTIVE_REDUCE_SCATTER_BLOCK:
        EITHER(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, out, in, count, type, MPI_BOR,
               comm);
        break;
    case COLLECTIVE_SCAN:
        EITHER(MPI_Scan, MPI_Iscan, out, in, count, type, MPI_BOR, comm);
        break;
    case COLLECTIVE_EXSCAN:
        EITHER(MPI_Exscan, MPI_Iexscan, out, in, count, type, MPI_BOR, comm);
        break;
    default:
        EITHER(MPI_Barrier, MPI_Ibarrier, comm);
    }
#undef EITHER
}

bool call_real_mpi(const struct collective_call *call, uint64_t mean_bytes, MPI_Comm comm)
{
    bool one_block = call->kind == COLLECTIVE_BCAST || call->kind == COLLECTIVE_REDUCE ||
                     call->kind == COLLECTIVE_ALLREDUCE;
    if (RAGGED_MARGIN * mean_bytes * (one_block ? 1 : call->size) > BUFFER_BYTES) {
        return false;
    }
    static struct arguments args;
    describe(call, element_bytes(mean_bytes), &args);
    MPI_Request request = MPI_REQUEST_NULL;
    start(call, &args, comm, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return true;
}
