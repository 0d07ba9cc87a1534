// SPDX-License-Identifier: BSD-3-Clause
// The policy `ispeed`: the fastest context hands its slowest workers to the slowest context.
#include <math.h>
#include <stdio.h>

#include "base/plain_locale.h"
#include "share/policies.h"
#include "share/policies/roster.h"

enum { GAP };

// The rule may refuse a context its minimum, or its first worker, for so many periods.
enum { PATIENCE_PERIODS = 10 };

// The speed of a worker that has completed nothing.
static const double STANDSTILL = 1e-14;

static double context_speed(const struct roster *roster, int c)
{
    const wattif_context_view *context = roster->now->contexts[c];
    int size = row_size(&roster->rows[c]);
    double sample = context->options.sample_work + size * context->options.worker_sample_work;
    if (!roster->rows[c].has_work) {
        return NAN;
    }
    if (size == 0) {
        return 0;
    }
    bool is_known = context->window_seconds > 0 && context->window_work >= sample;
    return is_known ? context->window_work / context->window_seconds : NAN;
}

static bool can_receive(const struct roster_row *receiver, const struct roster_row *sender)
{
    bool has_kind = (receiver->runs[CPU] && sender->held[CPU] > 0) ||
                    (receiver->runs[GPU] && sender->held[GPU] > 0);
    return has_kind && row_room(receiver) > 0;
}

static void hand_over(const struct roster *roster, int from, int to, const double *speeds,
                      wattif_share_decision *decision)
{
    const wattif_share_snapshot *now = roster->now;
    struct leaver line[WATTIF_MOST_WORKERS];
    int count = 0;
    for (int w = 0; w < now->worker_count; w++) {
        const wattif_worker_view *worker = now->workers[w];
        if (worker->owner == from && can_leave(worker) && roster->rows[to].runs[worker->kind]) {
            double work = worker->window_work;
            double speed = work > 0 ? work / now->contexts[from]->window_seconds : STANDSTILL;
            line[count++] = (struct leaver){w, worker->priority, speed, worker->arrival};
        }
    }
    int size = row_size(&roster->rows[from]);
    int portion = lesser(roster_portion(roster, from), count);
    portion = lesser(portion, size - now->contexts[from]->options.min_workers);
    portion = lesser(portion, row_room(&roster->rows[to]));
    leavers_choose(line, count, portion);
    double moved_speed = 0;
    for (int i = 0; i < portion; i++) {
        moved_speed += line[i].rank;
    }
    if (portion <= 0 || portion == size || speeds[to] + moved_speed > speeds[from] - moved_speed) {
        return;
    }
    for (int i = 0; i < portion; i++) {
        decision->moves[decision->count++] = (wattif_move){line[i].worker, to};
    }
    locale_t programs = plain_locale_enter();
    snprintf(decision->reason, sizeof decision->reason,
             "context %d does %.3g a second, and context %d only %.3g", from, speeds[from], to,
             speeds[to]);
    uselocale(programs);
}

static void even_speeds(const struct roster *roster, wattif_share_decision *decision)
{
    double speeds[WATTIF_MOST_CONTEXTS];
    int from = -1;
    for (int c = 0; c < roster->count; c++) {
        speeds[c] = context_speed(roster, c);
        if (speeds[c] > (from < 0 ? 0 : speeds[from])) {
            from = c;
        }
    }
    int to = -1;
    for (int c = 0; from >= 0 && c < roster->count; c++) {
        if (speeds[c] < speeds[to < 0 ? from : to] &&
            can_receive(&roster->rows[c], &roster->rows[from])) {
            to = c;
        }
    }
    if (to >= 0 && speeds[from] > roster->now->settings[GAP] * speeds[to]) {
        hand_over(roster, from, to, speeds, decision);
    }
}

static void decide(const wattif_share_snapshot *now, wattif_share_decision *decision)
{
    struct roster roster;
    roster_read(&roster, now);
    roster_mend(&roster, PATIENCE_PERIODS * now->period_seconds);
    roster_deal_unused(&roster);
    roster_apply(&roster, decision, ROSTER_UPKEEP);
    // Speeds say nothing of a move that is still under way.
    if (decision->count == 0 && !roster.has_pending_move) {
        even_speeds(&roster, decision);
    }
}

const wattif_share_policy share_ispeed = {
    .size = sizeof(wattif_share_policy),
    .name = "ispeed",
    .summary = "the fastest context gives its slowest workers to the slowest",
    .decide = decide,
    .settings = {[GAP] = {"gap", 3}},
};
