// SPDX-License-Identifier: BSD-3-Clause
// Five collective operations of all ranks, over growing sizes.
#include "base/host.h"
#include "base/random.h"
#include "bench/messaging.h"

enum { DEFAULT_BLOCK_BYTES = 1 << 20, MOST_DEFAULT_BUFFER_BYTES = 32 << 20, GROWTH = 8 };
static const double BATCH_SECONDS = 0.005;

// Both buffers hold a block of `words` for each rank.
struct call {
    const struct operation *operation;
    int rank;
    int ranks;
    int words;
    int root;
    uint64_t *sent;
    uint64_t *received;
};

struct operation {
    const char *name;
    void (*run)(struct call *call);
    // What must have arrived; NULL if nothing is sent.
    uint64_t (*expected)(const struct call *call, int block, int word);
    bool receives_from_each;
};

// Linear in the rank, so that its sum over ranks has a closed form.
static uint64_t word_of(int rank, int block, int word)
{
    return ((uint64_t)rank + 1) * hash_mix(((uint64_t)block << 32) + (uint64_t)word + 1);
}

static void barrier(struct call *call)
{
    (void)call;
    MPI_Barrier(MPI_COMM_WORLD);
}

// The root moves on, or it would run ahead and the broadcasts would overlap.
static void bcast(struct call *call)
{
    call->root = (call->root + 1) % call->ranks;
    MPI_Bcast(call->rank == call->root ? call->sent : call->received, call->words, MPI_UINT64_T,
              call->root, MPI_COMM_WORLD);
}

// A root receives nothing, and still has what the one before it sent.
static uint64_t after_bcast(const struct call *call, int block, int word)
{
    return call->rank == call->root ? call->received[word] : word_of(call->root, block, word);
}

static void allreduce(struct call *call)
{
    MPI_Allreduce(call->sent, call->received, call->words, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
}

static uint64_t after_allreduce(const struct call *call, int block, int word)
{
    uint64_t ranks = (uint64_t)call->ranks;
    return ranks * (ranks + 1) / 2 * word_of(0, block, word);
}

static void allgather(struct call *call)
{
    MPI_Allgather(call->sent, call->words, MPI_UINT64_T, call->received, call->words, MPI_UINT64_T,
                  MPI_COMM_WORLD);
}

static uint64_t after_allgather(const struct call *call, int block, int word)
{
    (void)call;
    return word_of(block, 0, word);
}

static void alltoall(struct call *call)
{
    MPI_Alltoall(call->sent, call->words, MPI_UINT64_T, call->received, call->words, MPI_UINT64_T,
                 MPI_COMM_WORLD);
}

static uint64_t after_alltoall(const struct call *call, int block, int word)
{
    return word_of(block, call->rank, word);
}

static const struct operation operations[] = {
    {"barrier", barrier, NULL, false},
    {"bcast", bcast, after_bcast, false},
    {"allreduce", allreduce, after_allreduce, false},
    {"allgather", allgather, after_allgather, true},
    {"alltoall", alltoall, after_alltoall, true},
};

static double time_calls(void *context, int repeats)
{
    struct call *call = context;
    MPI_Barrier(MPI_COMM_WORLD);
    double start = host_steady_seconds();
    for (int i = 0; i < repeats; i++) {
        call->operation->run(call);
    }
    double seconds = host_steady_seconds() - start;
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return seconds;
}

static void measure(struct session *session, struct call *call)
{
    const struct operation *operation = call->operation;
    int blocks = operation->receives_from_each ? call->ranks : 1;
    size_t words = (size_t)call->words;
    for (size_t i = 0; i < (size_t)blocks * words; i++) {
        call->sent[i] = word_of(call->rank, (int)(i / words), (int)(i % words));
        call->received[i] = 0;
    }
    double seconds = activity_seconds((struct activity){call, time_calls}, BATCH_SECONDS);
    for (size_t i = 0; i < (size_t)blocks * words; i++) {
        session->is_right &=
            call->received[i] == operation->expected(call, (int)(i / words), (int)(i % words));
    }
    size_t bytes = words * sizeof(uint64_t);
    double rate = (double)bytes * blocks / seconds;
    struct label row = label_format("%s/%zu", operation->name, bytes);
    session_figure(session, row.text, METRIC_LATENCY, seconds);
    if (bytes > 0) {
        session_figure(session, row.text, METRIC_BANDWIDTH, rate);
    }
    if (operation->run == allreduce && bytes == SMALL_MESSAGE_BYTES) {
        session_result(session, METRIC_LATENCY, seconds);
    } else if (operation->run == alltoall) {
        session_result(session, METRIC_BANDWIDTH, rate);
    }
}

wattif_status collectives_run(struct session *session, wattif_error *err)
{
    uint64_t ranks = (uint64_t)session->ranks;
    if (session->size == 0) {
        session->size = DEFAULT_BLOCK_BYTES;
        while (session->size * ranks > MOST_DEFAULT_BUFFER_BYTES && session->size > 8) {
            session->size /= 2;
        }
    }
    size_t most_words = session->size / sizeof(uint64_t);
    wattif_status status = session_allocate(session, PAGES_USUAL, 2 * ranks * session->size, err);
    if (status != WATTIF_OK) {
        return status;
    }
    uint64_t *memory = session->memory;
    session->is_right = true;
    session_start(session);
    for (size_t i = 0; i < COUNT_OF(operations); i++) {
        struct call call = {&operations[i], session->rank, session->ranks, .sent = memory,
                            .received = memory + ranks * most_words};
        size_t last_words = operations[i].expected ? most_words : 0;
        size_t words = 1;
        do {
            call.words = (int)MIN(words, last_words);
            measure(session, &call);
            words *= GROWTH;
        } while ((size_t)call.words < last_words);
    }
    session_stop(session, 0);
    return WATTIF_OK;
}
