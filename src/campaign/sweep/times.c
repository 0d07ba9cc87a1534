// SPDX-License-Identifier: BSD-3-Clause
// Keeps the longest time of each point. The file is only advice, so its faults are ignored.
#include "campaign/sweep/times.h"

#include <inttypes.h>
#include <math.h>

#include "base/random.h"

static struct label key_of(struct task task)
{
    uint64_t hash = json_hash(json_object_get(task.point, "command"));
    hash = hash_mix(hash) + json_hash(json_object_get(task.point, "parameters"));
    hash = hash_mix(hash) + json_hash(json_object_get(task.point, "environment"));
    return label_format("%016" PRIx64, hash);
}

double times_longest_seconds(const struct campaign *campaign, struct task task)
{
    // How long a search takes depends on what it finds, and on where it resumes.
    return plan_is_tuning(&campaign->plan)
               ? 0
               : json_number_value(json_object_get(campaign->times, key_of(task).text));
}

void times_load(struct campaign *campaign)
{
    json_decref(campaign->times);
    campaign->times = json_load_file(path_join(campaign->home.text, "times.json").text, 0, NULL);
    if (!campaign->times) {
        campaign->times = json_object();
    }
}

bool times_learn(struct campaign *campaign, struct task task, double seconds)
{
    return seconds > times_longest_seconds(campaign, task) &&
           json_object_set_new(campaign->times, key_of(task).text, json_real(seconds)) == 0;
}

void times_save(const struct campaign *campaign)
{
    json_save(path_join(campaign->home.text, "times.json").text, campaign->times,
              &(wattif_error){0});
}

double times_left_seconds(const struct campaign *campaign)
{
    const struct ledger *ledger = &campaign->ledger;
    double done_seconds = 0;
    for (size_t i = 0; i < ledger->task_count; i++) {
        done_seconds += ledger->tasks[i].seconds;
    }
    struct tally tally = campaign_tally(campaign);
    size_t done = tally.in_state[TASK_DONE];
    double usual_seconds = done ? done_seconds / (double)done : NAN;
    double work_seconds = 0;
    for (size_t i = 0; i < ledger->task_count; i++) {
        enum task_state state = ledger->tasks[i].state;
        if (task_is_submitted(state) || campaign_task_is_due(campaign, i)) {
            struct task task = plan_task(&campaign->plan, i);
            double seconds = times_longest_seconds(campaign, task);
            work_seconds += (seconds > 0 ? seconds : usual_seconds) *
                            task_executions(&campaign->plan, task) *
                            (state == TASK_RUNNING ? 0.5 : 1);
        }
    }
    size_t running = campaign->scheduler->is_serial ? 1 : tally.in_state[TASK_RUNNING];
    return running ? work_seconds / (double)running : NAN;
}
