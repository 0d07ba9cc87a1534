// SPDX-License-Identifier: BSD-3-Clause
// Matches the members' rounds against each other.
#include "collectives/execute.h"

#include "support/check.h"

#define MATCHED UINT32_MAX // replaces the peer of a message that has moved

struct member {
    struct round round;
    struct round_message room[2][MAX_MEMBERS];
    uint32_t next_round;
    uint32_t unmatched;
    bool finished;
    bool hearing[MAX_MEMBERS]; // becomes heard_from when the round ends
};

static struct {
    const struct sample *sample;
    struct execution *out;
    struct collective_plan plan;
    struct member members[MAX_MEMBERS];
} run;

static void require(bool holds, uint32_t rank, const char *breach)
{
    if (!holds) {
        fail_msg("%s, %s: rank %u %s", run.out->algorithm, sample_label(run.sample).text, rank,
                 breach);
    }
}

static struct round_message *first_with(struct round_message *messages, uint32_t count,
                                        uint32_t peer)
{
    for (uint32_t i = 0; i < count; i++) {
        if (messages[i].peer == peer) {
            return &messages[i];
        }
    }
    return NULL;
}

static void match(uint32_t from, uint32_t to)
{
    uint32_t size = run.sample->size;
    require(from < size && to < size && from != to, from, "has a message with an illegal peer");
    struct member *sender = &run.members[from];
    struct member *receiver = &run.members[to];
    struct round_message *receive =
        first_with(receiver->round.receives, receiver->round.receive_count, from);
    struct round_message *send = first_with(sender->round.sends, sender->round.send_count, to);
    if (!send || !receive) {
        return;
    }
    require(send->bytes == receive->bytes, to, "expects another size than is sent");
    run.out->outcomes[from].sent_bytes += send->bytes;
    run.out->outcomes[to].received_bytes += send->bytes;
    if (send->bytes > 0 || run.sample->kind == COLLECTIVE_BARRIER) {
        for (uint32_t i = 0; i < size; i++) {
            receiver->hearing[i] |= run.out->outcomes[from].heard_from[i];
        }
    }
    send->peer = receive->peer = MATCHED;
    sender->unmatched--;
    receiver->unmatched--;
}

static void start_next_round(uint32_t rank)
{
    struct member *member = &run.members[rank];
    struct outcome *outcome = &run.out->outcomes[rank];
    struct round *round = &member->round;
    memcpy(outcome->heard_from, member->hearing, run.sample->size);
    member->finished =
        !collective_round(&run.plan, &run.out->calls[rank].call, member->next_round++, round);
    member->unmatched = round->receive_count + round->send_count;
    require(round->receive_count <= run.sample->size && round->send_count <= run.sample->size, rank,
            "overfills a round");
    require(!member->finished || member->unmatched == 0, rank, "has messages after its last round");
    outcome->reduced_bytes += round->reduced_bytes;
    for (uint32_t i = 0; i < round->receive_count; i++) {
        match(round->receives[i].peer, rank);
    }
    for (uint32_t i = 0; i < round->send_count; i++) {
        match(rank, round->sends[i].peer);
    }
}

static void enter(const struct collective_set *set, uint32_t rank)
{
    sample_call(run.sample, rank, &run.out->calls[rank]);
    struct collective_plan plan = set->choose(&run.out->calls[rank].call);
    if (rank == 0) {
        run.plan = plan;
        run.out->algorithm = plan.algorithm->name;
    }
    require(plan.algorithm == run.plan.algorithm && plan.width == run.plan.width &&
                plan.segment_bytes == run.plan.segment_bytes,
            rank, "has a plan of its own");
    struct member *member = &run.members[rank];
    member->round = (struct round){.receives = member->room[0], .sends = member->room[1]};
    member->next_round = member->unmatched = 0;
    member->finished = false;
    memset(member->hearing, 0, sizeof member->hearing);
    member->hearing[rank] = true;
    run.out->outcomes[rank] = (struct outcome){0};
}

void execute(const struct collective_set *set, const struct sample *sample, struct execution *out)
{
    run.sample = sample;
    run.out = out;
    for (uint32_t rank = 0; rank < sample->size; rank++) {
        enter(set, rank);
    }
    for (bool progress = true; progress;) {
        progress = false;
        for (uint32_t rank = 0; rank < sample->size; rank++) {
            while (!run.members[rank].finished && run.members[rank].unmatched == 0) {
                start_next_round(rank);
                progress = true;
            }
        }
    }
    for (uint32_t rank = 0; rank < sample->size; rank++) {
        require(run.members[rank].finished, rank, "waits for ever");
    }
}
