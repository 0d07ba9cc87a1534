// SPDX-License-Identifier: BSD-3-Clause
// A synthetic workload, such as halo3d:ranks=8.
#include "workload/patterns/pattern.h"
#include "fuzz/harness.h"
#include "fuzz/replays.h"

wattif_status fuzz_pattern(struct input input, wattif_error *err)
{
    struct workload *jobs[2] = {NULL, small_jobs()[0]};
    wattif_status status = pattern_create(input_text(input), &jobs[0], err);
    if (status == WATTIF_OK && jobs[0]->ranks <= 64) {
        bool is_endless = jobs[0]->is_background;
        struct replay_request request = {
            .jobs = jobs, .job_count = 2, .end_ps = is_endless ? ps_from_seconds(1e-6) : 0};
        status = replay_small(request, err);
    }
    workload_destroy(jobs[0]);
    return status;
}
