// SPDX-License-Identifier: BSD-3-Clause
// What the kinds of pattern share: their state, and the operations they are made of.
#ifndef WATTIF_WORKLOAD_PATTERNS_STEPS_H
#define WATTIF_WORKLOAD_PATTERNS_STEPS_H

#include "base/bijection.h"
#include "workload/patterns/pattern.h"

enum alltoall_algorithm { ALLTOALL_BY_MACHINE, ALLTOALL_LINEAR, ALLTOALL_PAIRWISE };

struct pattern_options {
    uint32_t ranks;
    double bytes;
    uint32_t iterations;
    double compute_s;
    double imbalance;
    uint32_t seed;
    bool background;
    struct count_list dims;
    uint32_t shuffle;
    uint32_t turn;
    enum alltoall_algorithm algorithm;
    uint32_t root;
};

struct pattern {
    struct workload workload;
    const struct pattern_kind *kind;
    struct pattern_options options;
    uint64_t bytes;
    ps_t compute_ps;
    uint32_t strides[WORKLOAD_MOST_DIMENSIONS]; // of the grid

    // The kind sets these.
    uint32_t steps; // in an iteration
    uint32_t requests;
    uint32_t root_steps; // 0 if the root is like the rest
    uint32_t root_requests;
    struct bijection order;
};

#define PATTERN(name) extern const struct pattern_kind name;
#include "workload/patterns/patterns.def"
#undef PATTERN

enum pattern_call {
    CALL_IRECV,
    CALL_ISEND,
    CALL_WAIT,
    CALL_ALLTOALL,
    CALL_ALLREDUCE,
    CALL_BARRIER
};

static inline struct op step_nothing(void)
{
    return (struct op){.kind = OP_NOTHING};
}

static inline struct op step_compute(const struct pattern *pattern, struct pattern_moment at)
{
    if (pattern->compute_ps == 0) {
        return step_nothing();
    }
    ps_t duration = pattern->compute_ps;
    if (pattern->options.imbalance > 0) {
        struct random random =
            random_stream(pattern->options.seed, (uint64_t)at.iteration << 32 | at.rank);
        double share = random_share(&random);
        duration = ps_round((double)duration * (1 + share * pattern->options.imbalance));
    }
    return (struct op){.kind = OP_COMPUTE, .duration = duration};
}

static inline struct op step_message(const struct pattern *pattern, enum op_kind kind,
                                     uint32_t request, uint32_t peer, uint32_t tag)
{
    return (struct op){.kind = kind,
                       .call = kind == OP_SEND ? CALL_ISEND : CALL_IRECV,
                       .request = request,
                       .message = {.bytes = pattern->bytes, .peer = peer, .tag = tag}};
}

// For a sender that hears nothing back. In the background it must wait for its receiver, or it
// would send without end while no time passes.
static inline struct op step_one_way_send(const struct pattern *pattern, uint32_t request,
                                          uint32_t peer, uint32_t tag)
{
    struct op op = step_message(pattern, OP_SEND, request, peer, tag);
    op.flags = pattern->options.background ? OP_SYNCHRONOUS : 0;
    return op;
}

// Does nothing if the request was not started.
static inline struct op step_wait(uint32_t request)
{
    return (struct op){.kind = OP_WAIT, .call = CALL_WAIT, .request = request};
}

enum { COLLECTIVE_ITERATION_STEPS = 3 };

static inline wattif_status prepare_collective(struct pattern *pattern, wattif_error *err)
{
    (void)err;
    pattern->requests = 1;
    pattern->steps = COLLECTIVE_ITERATION_STEPS;
    return WATTIF_OK;
}

// An iteration that computes and then calls a blocking collective.
static inline struct op step_of_collective(const struct pattern *pattern, struct pattern_moment at,
                                           enum collective_kind kind, enum pattern_call call)
{
    if (at.step == 0) {
        return step_compute(pattern, at);
    }
    return (struct op){.kind = at.step == 1 ? OP_COLLECTIVE : OP_WAIT,
                       .flags = OP_BLOCKING,
                       .call = call,
                       .collective = {.detail = {kind, at.iteration}, .member = at.rank}};
}

#endif
