// SPDX-License-Identifier: BSD-3-Clause
// An experiment, as far as its plan and first tasks. Nothing is run.
#include "campaign/sweep/experiment.h"
#include "fuzz/harness.h"

wattif_status fuzz_experiment(struct input input, wattif_error *err)
{
    // With a system given, the one that the input names is not opened.
    struct experiment_overrides overrides = {.system = "slurm"};
    struct plan plan = {0};
    wattif_status status =
        experiment_read(input_save(input, "experiment.yaml"), overrides, &plan, err);
    for (size_t i = 0; status == WATTIF_OK && i < MIN(plan_task_count(&plan), 4); i++) {
        task_describe(&plan, plan_task(&plan, i));
    }
    require(status != WATTIF_OK || plan_matches(&plan, &plan), "a plan differs from itself");
    plan_clear(&plan);
    return status;
}
