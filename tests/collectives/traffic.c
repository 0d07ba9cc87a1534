// SPDX-License-Identifier: BSD-3-Clause
// Compares what a real MPI sends with what our schedules say.
#include "collectives/traffic.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/random.h"

enum { MAX_SENDS = 8192 };

struct sends {
    uint32_t count;
    struct round_message messages[MAX_SENDS];
};

static struct sends seen;
static struct {
    uint64_t calls;
    uint64_t messages;
    uint64_t differences;
} tally;

static void add_send(struct sends *sends, struct round_message message)
{
    if (sends->count == MAX_SENDS) {
        fprintf(stderr, "more than %d sends in one call\n", MAX_SENDS);
        abort();
    }
    sends->messages[sends->count++] = message;
}

void traffic_saw_send(uint32_t peer, uint64_t bytes)
{
    add_send(&seen, (struct round_message){peer, bytes});
}

static void predict(const struct collective_plan *plan, const struct collective_call *call,
                    struct sends *sends)
{
    static struct round_message room[2][MAX_MEMBERS];
    struct round round = {.receives = room[0], .sends = room[1]};
    sends->count = 0;
    for (uint32_t index = 0; collective_round(plan, call, index, &round); index++) {
        for (uint32_t i = 0; i < round.send_count; i++) {
            add_send(sends, round.sends[i]);
        }
    }
}

static bool same_sends(const struct sends *a, const struct sends *b)
{
    bool same = a->count == b->count;
    for (uint32_t i = 0; same && i < a->count; i++) {
        same = a->messages[i].peer == b->messages[i].peer &&
               a->messages[i].bytes == b->messages[i].bytes;
    }
    return same;
}

static struct label sends_label(const struct sends *sends)
{
    struct label label = label_format("%u sends", sends->count);
    for (uint32_t i = 0; i < sends->count; i++) {
        label_append(&label, " %u:%" PRIu64, sends->messages[i].peer, sends->messages[i].bytes);
    }
    return label;
}

static void compare(planner *choose, MPI_Comm comm, const struct sample *sample)
{
    static struct member_call member;
    static struct sends expected;
    int rank;
    MPI_Comm_rank(comm, &rank);
    sample_call(sample, (uint32_t)rank, &member);
    struct collective_plan plan = choose(&member.call);
    predict(&plan, &member.call, &expected);

    seen.count = 0;
    if (!call_real_mpi(&member.call, sample->bytes, comm)) {
        return;
    }
    tally.calls += rank == 0;
    tally.messages += seen.count;
    if (!same_sends(&seen, &expected)) {
        tally.differences++;
        printf("%s: rank %d made %s; %s has %s\n", sample_label(sample).text, rank,
               sends_label(&seen).text, plan.algorithm->name, sends_label(&expected).text);
    }
}

void traffic_compare_kind(planner *choose, MPI_Comm comm, enum collective_kind kind,
                          bool nonblocking, char **block_sizes)
{
    int size;
    MPI_Comm_size(comm, &size);
    struct sample sample = {.kind = kind, .nonblocking = nonblocking, .size = (uint32_t)size};
    struct random random = random_stream(sample.size, kind);
    for (; *block_sizes; block_sizes++) {
        sample.bytes = strtoull(*block_sizes, NULL, 10);
        sample.root = random_below(&random, sample.size);
        sample.seed = random_below(&random, 4);
        compare(choose, comm, &sample);
        if (kind == COLLECTIVE_BARRIER) {
            break;
        }
    }
}

void traffic_compare_all(planner *choose, MPI_Comm comm, char **block_sizes)
{
    for (enum collective_kind kind = 0; kind < COLLECTIVE_KINDS; kind++) {
        traffic_compare_kind(choose, comm, kind, false, block_sizes);
        traffic_compare_kind(choose, comm, kind, true, block_sizes);
    }
}

MPI_Comm traffic_first_ranks(int size)
{
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm comm;
    seen.count = 0;
    MPI_Comm_split(MPI_COMM_WORLD, rank < size ? 0 : MPI_UNDEFINED, rank, &comm);
    return comm;
}

int traffic_next_size(char **list)
{
    *list += **list == ',';
    return (int)strtol(*list, list, 10);
}

int traffic_finish(void)
{
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    seen.count = 0;
    MPI_Allreduce(MPI_IN_PLACE, &tally, 3, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0) {
        printf("%" PRIu64 " collectives, %" PRIu64 " messages, %" PRIu64 " differences\n",
               tally.calls, tally.messages, tally.differences);
    }
    MPI_Finalize();
    return tally.messages > 0 && tally.differences == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
