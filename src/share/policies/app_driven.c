// SPDX-License-Identifier: BSD-3-Clause
// The policy `app_driven`: a context gives workers away when the application says so.
#include "share/policies.h"
#include "share/policies/roster.h"

static void decide(const wattif_share_snapshot *now, wattif_share_decision *decision)
{
    struct roster roster;
    roster_read(&roster, now);
    roster_mend(&roster, 0);
    roster_deal(&roster);

    int64_t priorities[WATTIF_MOST_CONTEXTS];
    roster_sum_priorities(&roster, priorities);
    int given = 0;
    for (int c = 0; c < roster.count; c++) {
        for (int offer = 0; offer < now->contexts[c]->offers; offer++) {
            int to = roster_favourite(&roster, priorities, c);
            if (to < 0) {
                break;
            }
            given += roster_give(&roster, c, to, roster_portion(&roster, c));
        }
    }
    roster_apply(&roster, decision, given > 0 ? "the application offered workers" : ROSTER_UPKEEP);
}

const wattif_share_policy share_app_driven = {
    .size = sizeof(wattif_share_policy),
    .name = "app_driven",
    .summary = "a context gives workers away when the application offers them",
    .decide = decide,
};
