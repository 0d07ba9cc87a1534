// SPDX-License-Identifier: BSD-3-Clause
// How algorithms are written: as one member's program, a sequence of phases that each know how
// many rounds they have. Finding a round means walking past the phases before it.
#ifndef WATTIF_WORKLOAD_COLLECTIVES_SCHEDULE_H
#define WATTIF_WORKLOAD_COLLECTIVES_SCHEDULE_H

#include "base/array.h"
#include "workload/collective.h"

// A plan's `width` when nothing limits how many peers are served in one round.
enum { ALL_AT_ONCE = 0 };

// What sets apart schedules that share their code.
struct schedule_options {
    const struct tree *tree;
    const struct rabenseifner *variant;
    bool sends_empty; // a block of no bytes still costs a message
    bool oversends;   // see binomial_scatter()
};

// The search for one round of one member.
struct walk {
    const struct collective_call *call;
    struct schedule_options options;
    uint64_t segment_bytes;
    uint32_t width;
    uint32_t index; // of the wanted round, counted from the start of the current phase
    struct round *round;
};

// Fills the wanted round and returns true, or takes its rounds off `index` and returns false.
// So `first(walk) || second(walk)` runs one phase after another.
typedef bool phase(struct walk *walk);

struct schedule {
    struct collective_algorithm algorithm; // first, so that a plan leads back to its schedule
    phase *run;
    struct schedule_options options;
};

#define SCHEDULE(name, ...) \
    const struct schedule name = {.algorithm = {#name, schedule_round}, .run = __VA_ARGS__}

bool schedule_round(const struct collective_plan *plan, const struct collective_call *call,
                    uint32_t index, struct round *round);

// Runs a whole collective as one phase of another.
bool walk_nested(struct walk *walk, struct collective_plan plan,
                 const struct collective_call *call);

static inline struct collective_plan plan_of(const struct schedule *schedule, uint32_t width)
{
    return (struct collective_plan){.algorithm = &schedule->algorithm, .width = width};
}

// Is the wanted round among the next `count`? If not, walks past them.
static inline bool in_rounds(struct walk *walk, uint32_t count)
{
    if (walk->index < count) {
        return true;
    }
    walk->index -= count;
    return false;
}

struct batch {
    uint32_t first;
    uint32_t end;
};

// The same for the rounds that serve `peers` peers, `width` at a time.
static inline bool in_batches(struct walk *walk, uint32_t peers, struct batch *batch)
{
    uint32_t width = walk->width == ALL_AT_ONCE ? peers : walk->width;
    if (peers == 0 || !in_rounds(walk, CEIL_DIV(peers, width))) {
        return false;
    }
    batch->first = walk->index * width;
    batch->end = MIN(batch->first + width, peers);
    return true;
}

// Receives an operand of the reduction.
static inline void round_combine(struct round *round, uint32_t peer, uint64_t bytes)
{
    round_receive(round, peer, bytes);
    round->reduced_bytes += bytes;
}

// Phases of a single round with a single message.

static inline bool then_send(struct walk *walk, uint32_t peer, uint64_t bytes)
{
    if (!in_rounds(walk, 1)) {
        return false;
    }
    round_send(walk->round, peer, bytes);
    return true;
}

static inline bool then_receive(struct walk *walk, uint32_t peer, uint64_t bytes)
{
    if (!in_rounds(walk, 1)) {
        return false;
    }
    round_receive(walk->round, peer, bytes);
    return true;
}

static inline bool then_combine(struct walk *walk, uint32_t peer, uint64_t bytes)
{
    if (!in_rounds(walk, 1)) {
        return false;
    }
    round_combine(walk->round, peer, bytes);
    return true;
}

#endif
