// SPDX-License-Identifier: BSD-3-Clause
// Every rank sends to the root at once.
#include "workload/patterns/steps.h"

static wattif_status prepare(struct pattern *pattern, wattif_error *err)
{
    uint32_t senders = pattern->workload.ranks - 1;
    if (pattern->options.root > senders) {
        return error_set(err, WATTIF_EINPUT, "root is %u, but the ranks go from 0 to %u",
                         pattern->options.root, senders);
    }
    pattern->requests = 1;
    pattern->steps = 3;
    pattern->root_requests = senders;
    pattern->root_steps = 1 + 2 * senders;
    return WATTIF_OK;
}

static struct op op(const struct pattern *pattern, struct pattern_moment at)
{
    if (at.step == 0) {
        return step_compute(pattern, at);
    }
    uint32_t root = pattern->options.root;
    if (at.rank != root) {
        return at.step == 1 ? step_one_way_send(pattern, 0, root, 0) : step_wait(0);
    }
    uint32_t n = at.step - 1;
    return n < pattern->root_requests ? step_message(pattern, OP_RECEIVE, n, n + (n >= root), 0)
                                      : step_wait(n - pattern->root_requests);
}

const struct pattern_kind incast_pattern = {
    "incast", "Every rank sends to the root", "root", 0, prepare, op};
