// SPDX-License-Identifier: BSD-3-Clause
// The policy `idle`: workers that have been idle too long go to a context with tasks to spare.
#include "share/policies.h"
#include "share/policies/roster.h"

static bool is_overdue(const wattif_share_snapshot *now, const wattif_worker_view *worker)
{
    if (worker->owner == WATTIF_PARKED || !can_leave(worker) || !(worker->idle_for_seconds > 0)) {
        return false;
    }
    double limit_seconds = now->contexts[worker->owner]->options.max_idle_seconds;
    return worker->idle_seconds > limit_seconds || worker->idle_for_seconds > limit_seconds;
}

static void decide(const wattif_share_snapshot *now, wattif_share_decision *decision)
{
    struct roster roster;
    roster_read(&roster, now);
    roster_mend(&roster, 0);
    roster_deal(&roster);
    roster_apply(&roster, decision, ROSTER_UPKEEP);
    if (decision->count > 0) {
        return;
    }

    int overdue[WATTIF_MOST_CONTEXTS][KINDS] = {{0}};
    for (int w = 0; w < now->worker_count; w++) {
        if (is_overdue(now, now->workers[w])) {
            overdue[now->workers[w]->owner][now->workers[w]->kind]++;
        }
    }
    int64_t priorities[WATTIF_MOST_CONTEXTS];
    roster_sum_priorities(&roster, priorities);
    for (int c = 0; c < roster.count; c++) {
        if (overdue[c][CPU] + overdue[c][GPU] == 0) {
            continue;
        }
        struct roster_row *row = &roster.rows[c];
        int portion = roster_portion(&roster, c);
        // With fewer workers than tasks it would be the next to receive, so it does not go below.
        double tasks = now->contexts[c]->ready_tasks;
        if (tasks <= row_size(row)) {
            row->least = greater(row->least, (int)tasks);
        }
        for (int kind = 0; kind < KINDS; kind++) {
            row->kept[kind] = greater(row->kept[kind], row->planned[kind] - overdue[c][kind]);
        }
        int to = roster_favourite(&roster, priorities, c);
        if (to >= 0) {
            roster_give(&roster, c, to, portion);
        }
    }
    roster_apply(&roster, decision, "workers were idle too long while another context had tasks");
}

const wattif_share_policy share_idle = {
    .size = sizeof(wattif_share_policy),
    .name = "idle",
    .summary = "workers that are idle too long go to a context with waiting tasks",
    .decide = decide,
};
