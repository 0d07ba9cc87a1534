// SPDX-License-Identifier: BSD-3-Clause
// A placement with its options, such as random:level=node.
#include "replay/placement.h"
#include "fuzz/harness.h"
#include "fuzz/replays.h"

wattif_status fuzz_placement(struct input input, wattif_error *err)
{
    if (input_has_path(input)) {
        return WATTIF_OK;
    }
    struct placement_rule rule = {0};
    wattif_status status = placement_rule_parse(input_text(input), small_jobs(), 2, &rule, err);
    // Only one of the jobs has a grid.
    struct replay_request request = {
        .placement = &rule, .jobs = small_jobs(), .job_count = rule.block.count ? 1 : 2};
    rule.effort = MIN(rule.effort, 0.01);
    status = status == WATTIF_OK ? replay_small(request, err) : status;
    placement_rule_clear(&rule);
    return status;
}
