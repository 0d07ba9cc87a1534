// SPDX-License-Identifier: BSD-3-Clause
// The policy `gflops_rate`: the context that would end first helps the one that would end last.
#include <math.h>
#include <stdio.h>

#include "base/text.h"
#include "share/policies.h"
#include "share/policies/roster.h"

enum { GAP };

// The helper must be past its start, and the other must have been watched for long enough.
static const double MOST_LEFT_IN_HELPER = 0.8;
static const double LEAST_SEEN_OF_LAST = 0.1;

struct outlook {
    int context;
    double left_work;
    double total_work;
    double speed;
    double left_seconds; // infinite if it has completed nothing
};

static struct outlook outlook_of(const wattif_share_snapshot *now, int c)
{
    const wattif_context_view *context = now->contexts[c];
    double left = roster_work_left(context);
    bool is_known = context->window_work > 0 && context->window_seconds > 0;
    double speed = is_known ? context->window_work / context->window_seconds : 0;
    double seconds = is_known ? left / speed : INFINITY;
    return (struct outlook){c, left, left + context->done_work, speed, seconds};
}

static void give_what_is_needed(struct roster *roster, const struct outlook *first,
                                const struct outlook *last)
{
    int from = first->context;
    int to = last->context;
    int kind = roster_kind_limit(roster, from, to, CPU) > 0 ? CPU : GPU;
    double measured = roster->now->contexts[from]->speeds[kind];
    double worker_speed = measured > 0 ? measured : first->speed / row_size(&roster->rows[from]);
    double needed = (last->left_work / first->left_seconds - last->speed) / worker_speed;
    if (!(needed < roster_kind_limit(roster, from, to, kind))) {
        needed = roster_portion(roster, from);
    }
    // The helper must still end before the other would have, or the workers would come back.
    double spare_speed = first->speed - first->left_work / last->left_seconds;
    double harmless = ceil(spare_speed / worker_speed - 1e-9) - 1;
    roster_give_kind(roster, from, to, kind, (int)fmax(fmin(needed, harmless), 0));
}

static void help_the_last(struct roster *roster, wattif_share_decision *decision)
{
    const wattif_share_snapshot *now = roster->now;
    struct outlook first = {.context = -1, .left_seconds = INFINITY};
    struct outlook last = {.context = -1, .left_seconds = 0};
    for (int c = 0; c < roster->count; c++) {
        const struct roster_row *row = &roster->rows[c];
        struct outlook outlook = outlook_of(now, c);
        if (row->has_work && roster_limit(roster, c, POOL) > 0 &&
            outlook.left_seconds < first.left_seconds) {
            first = outlook;
        }
        if (row_room(row) > 0 && outlook.left_seconds > last.left_seconds) {
            last = outlook;
        }
    }
    if (first.context < 0 || last.context < 0 ||
        !(fmax(now->settings[GAP], 1) * first.left_seconds < last.left_seconds) ||
        first.left_work >= MOST_LEFT_IN_HELPER * first.total_work ||
        now->contexts[last.context]->window_work <= LEAST_SEEN_OF_LAST * last.total_work) {
        return;
    }
    give_what_is_needed(roster, &first, &last);
    struct label reason =
        label_format("context %d would end in %.3g s, and context %d in %.3g s", first.context,
                     first.left_seconds, last.context, last.left_seconds);
    roster_apply(roster, decision, reason.text);
}

static void decide(const wattif_share_snapshot *now, wattif_share_decision *decision)
{
    struct roster roster;
    roster_read(&roster, now);
    roster_mend(&roster, 0);
    roster_deal_unused(&roster);
    roster_apply(&roster, decision, ROSTER_UPKEEP);
    if (decision->count == 0 && !roster.has_pending_move) {
        help_the_last(&roster, decision);
    }
}

const wattif_share_policy share_gflops_rate = {
    .size = sizeof(wattif_share_policy),
    .name = "gflops_rate",
    .summary = "the context that would end first helps the one that would end last",
    .decide = decide,
    .settings = {[GAP] = {"gap", 1.5}},
};
