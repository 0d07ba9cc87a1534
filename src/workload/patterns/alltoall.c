// SPDX-License-Identifier: BSD-3-Clause
// Every rank sends to every other: as the machine's MPI would, all at once, or pair by pair.
#include "workload/patterns/steps.h"

// All of the messages are under way together, and their number is the square of the ranks.
enum { LINEAR_MOST_RANKS = 8192 };

enum { PAIR_STEPS = 4 };

static wattif_status prepare(struct pattern *pattern, wattif_error *err)
{
    uint32_t peers = pattern->workload.ranks - 1;
    enum alltoall_algorithm algorithm = pattern->options.algorithm;
    if (algorithm == ALLTOALL_LINEAR && peers >= LINEAR_MOST_RANKS) {
        return error_set(err, WATTIF_EINPUT,
                         "algorithm=linear is limited to %s ranks; use algorithm=pairwise",
                         format_count(LINEAR_MOST_RANKS).text);
    }
    pattern->requests = algorithm == ALLTOALL_LINEAR ? 2 * peers : 2;
    pattern->steps =
        algorithm == ALLTOALL_BY_MACHINE ? COLLECTIVE_ITERATION_STEPS : 1 + PAIR_STEPS * peers;
    return WATTIF_OK;
}

// Exchange n sends to the rank n + 1 above, and receives from the one as far below.
static struct op exchange(const struct pattern *pattern, uint32_t rank, enum op_kind kind,
                          uint32_t n, uint32_t request)
{
    uint32_t ranks = pattern->workload.ranks;
    uint32_t peer = kind == OP_SEND ? rank + n + 1 : rank + ranks - n - 1;
    return step_message(pattern, kind, request, peer < ranks ? peer : peer - ranks, 0);
}

static struct op linear(const struct pattern *pattern, uint32_t rank, uint32_t step)
{
    uint32_t peers = pattern->workload.ranks - 1;
    if (step >= 2 * peers) {
        return step_wait(step - 2 * peers);
    }
    return step < peers ? exchange(pattern, rank, OP_RECEIVE, step, step)
                        : exchange(pattern, rank, OP_SEND, step - peers, step);
}

static struct op pairwise(const struct pattern *pattern, uint32_t rank, uint32_t step)
{
    uint32_t request = step % 2;
    if (step % PAIR_STEPS >= 2) {
        return step_wait(request);
    }
    return exchange(pattern, rank, request ? OP_SEND : OP_RECEIVE, step / PAIR_STEPS, request);
}

static struct op op(const struct pattern *pattern, struct pattern_moment at)
{
    if (at.step == 0 || pattern->options.algorithm == ALLTOALL_BY_MACHINE) {
        return step_of_collective(pattern, at, COLLECTIVE_ALLTOALL, CALL_ALLTOALL);
    }
    return pattern->options.algorithm == ALLTOALL_LINEAR ? linear(pattern, at.rank, at.step - 1)
                                                         : pairwise(pattern, at.rank, at.step - 1);
}

const struct pattern_kind alltoall_pattern = {
    "alltoall", "Every rank sends to every other", "algorithm", 0, prepare, op};
