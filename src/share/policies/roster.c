// SPDX-License-Identifier: BSD-3-Clause
// Planning in numbers of workers, within each context's limits.
#include "share/policies/roster.h"

#include <string.h>

static void read_limits(struct roster_row *row, const wattif_context_view *context)
{
    const wattif_context_options *options = &context->options;
    row->is_open = context->is_open;
    row->has_work = context->is_open && !(context->ready_tasks <= 0);
    row->least = greater(options->min_workers, row->has_work);
    row->most = options->max_workers > 0 ? options->max_workers : WATTIF_MOST_WORKERS;
    for (int kind = 0; kind < KINDS; kind++) {
        row->runs[kind] = context->is_open && (!options->kinds || options->kinds & (1U << kind));
    }
}

void roster_read(struct roster *roster, const wattif_share_snapshot *now)
{
    *roster = (struct roster){.now = now, .count = now->context_count};
    roster->rows[POOL] = (struct roster_row){.runs = {true, true}, .most = WATTIF_MOST_WORKERS};
    for (int c = 0; c < roster->count; c++) {
        read_limits(&roster->rows[c], now->contexts[c]);
    }
    for (int w = 0; w < now->worker_count; w++) {
        const wattif_worker_view *worker = now->workers[w];
        bool is_parked = worker->owner == WATTIF_PARKED;
        struct roster_row *row = &roster->rows[is_parked ? POOL : worker->owner];
        row->held[worker->kind]++;
        row->kept[worker->kind] += !can_leave(worker) || !(is_parked || row->is_open);
        roster->has_pending_move |= worker->is_moving;
    }
    for (int c = 0; c <= POOL; c++) {
        memcpy(roster->rows[c].planned, roster->rows[c].held, sizeof roster->rows[c].held);
    }
}

double roster_work_left(const wattif_context_view *context)
{
    double left = context->options.total_work - context->done_work;
    return left > context->ready_work ? left : context->ready_work;
}

int roster_portion(const struct roster *roster, int context)
{
    const struct roster_row *row = &roster->rows[context];
    int step = greater(roster->now->contexts[context]->options.granularity, 1);
    int size = row_size(row);
    int movable = size - row->kept[CPU] - row->kept[GPU];
    int portion = step;
    if (movable > row->most) {
        portion = movable - step > row->most || step > movable ? movable : movable - row->most;
    }
    return lesser(greater(portion, size - row->most), movable);
}

static int slack(const struct roster *roster, int from, int to)
{
    const struct roster_row *giver = &roster->rows[from];
    const struct roster_row *taker = &roster->rows[to];
    return greater(lesser(row_size(giver) - giver->least, taker->most - row_size(taker)), 0);
}

int roster_kind_limit(const struct roster *roster, int from, int to, int kind)
{
    const struct roster_row *giver = &roster->rows[from];
    if (from == to || !roster->rows[to].runs[kind]) {
        return 0;
    }
    return lesser(giver->planned[kind] - giver->kept[kind], slack(roster, from, to));
}

int roster_limit(const struct roster *roster, int from, int to)
{
    int both = roster_kind_limit(roster, from, to, CPU) + roster_kind_limit(roster, from, to, GPU);
    return lesser(both, slack(roster, from, to));
}

int roster_give_kind(struct roster *roster, int from, int to, int kind, int wanted)
{
    int given = greater(lesser(wanted, roster_kind_limit(roster, from, to, kind)), 0);
    roster->rows[from].planned[kind] -= given;
    roster->rows[to].planned[kind] += given;
    return given;
}

int roster_give(struct roster *roster, int from, int to, int wanted)
{
    int given = roster_give_kind(roster, from, to, CPU, wanted);
    return given + roster_give_kind(roster, from, to, GPU, wanted - given);
}

void roster_sum_priorities(const struct roster *roster, int64_t priorities[WATTIF_MOST_CONTEXTS])
{
    memset(priorities, 0, WATTIF_MOST_CONTEXTS * sizeof *priorities);
    for (int w = 0; w < roster->now->worker_count; w++) {
        const wattif_worker_view *worker = roster->now->workers[w];
        if (worker->owner != WATTIF_PARKED) {
            priorities[worker->owner] += worker->priority;
        }
    }
}

int roster_favourite(const struct roster *roster, const int64_t priorities[], int from)
{
    int best = -1;
    for (int c = 0; c < roster->count; c++) {
        if ((best < 0 || priorities[c] > priorities[best]) &&
            !(roster->now->contexts[c]->ready_tasks <= row_size(&roster->rows[c])) &&
            roster_limit(roster, from, c) > 0) {
            best = c;
        }
    }
    return best;
}

void roster_release_finished(struct roster *roster)
{
    for (int c = 0; c < roster->count; c++) {
        if (!roster->rows[c].has_work) {
            roster_give(roster, c, POOL, WATTIF_MOST_WORKERS);
        }
    }
}

void roster_return_untaken(struct roster *roster)
{
    for (int c = 0; c < roster->count; c++) {
        const struct roster_row *row = &roster->rows[c];
        for (int kind = 0; kind < KINDS && !row->has_work; kind++) {
            roster_give_kind(roster, POOL, c, kind, row->held[kind] - row->planned[kind]);
        }
    }
}

// The pool, else a context with no work, else the largest; -1 if nobody can give.
static int find_donor(const struct roster *roster, int to)
{
    if (roster_limit(roster, POOL, to) > 0) {
        return POOL;
    }
    int best = -1;
    int best_wealth = 0;
    for (int c = 0; c < roster->count; c++) {
        const struct roster_row *row = &roster->rows[c];
        int surplus = row_size(row) - row->least;
        int wealth = surplus > 0 && !row->has_work ? WATTIF_MOST_WORKERS : surplus;
        if (wealth > best_wealth && roster_limit(roster, c, to) > 0) {
            best = c;
            best_wealth = wealth;
        }
    }
    return best;
}

// Another context gives `to` a worker that it can run, and is repaid with one of the other kind.
static bool give_through_another(struct roster *roster, int to)
{
    struct roster_row *taker = &roster->rows[to];
    int kind = taker->runs[CPU] ? CPU : GPU;
    for (int c = 0; c < roster->count && !taker->runs[!kind]; c++) {
        struct roster_row *row = &roster->rows[c];
        if (c != to && row->runs[!kind] && row->planned[kind] > row->kept[kind]) {
            row->planned[kind]--;
            int donor = find_donor(roster, c);
            bool is_repaid = donor >= 0 && roster_give(roster, donor, c, 1) > 0;
            (is_repaid ? taker : row)->planned[kind]++;
            return is_repaid;
        }
    }
    return false;
}

void roster_mend(struct roster *roster, double patience_seconds)
{
    bool is_due[WATTIF_MOST_CONTEXTS];
    for (int c = 0; c < roster->count; c++) {
        struct roster_row *row = &roster->rows[c];
        is_due[c] = row->is_open && !(roster->now->contexts[c]->window_seconds < patience_seconds);
        if (is_due[c] && row_size(row) > row->most) {
            roster_give(roster, c, POOL, row_size(row) - row->most);
        }
    }
    for (int c = 0; c < roster->count; c++) {
        struct roster_row *row = &roster->rows[c];
        while (is_due[c] && row_size(row) < row->least) {
            int donor = find_donor(roster, c);
            if (donor >= 0) {
                roster_give(roster, donor, c, row->least - row_size(row));
            } else if (!give_through_another(roster, c)) {
                break;
            }
        }
    }
}

void roster_deal(struct roster *roster)
{
    const struct roster_row *pool = &roster->rows[POOL];
    for (int kind = GPU; kind >= CPU; kind--) {
        while (pool->planned[kind] > pool->kept[kind]) {
            int takers = 0;
            for (int c = 0; c < roster->count; c++) {
                takers += roster->rows[c].runs[kind] && row_room(&roster->rows[c]) > 0;
            }
            if (takers == 0) {
                break;
            }
            int each = greater((pool->planned[kind] - pool->kept[kind]) / takers, 1);
            for (int c = 0; c < roster->count; c++) {
                roster_give_kind(roster, POOL, c, kind, roster->rows[c].has_work ? each : 0);
            }
        }
    }
}

void roster_deal_unused(struct roster *roster)
{
    roster_release_finished(roster);
    roster_deal(roster);
    roster_return_untaken(roster);
}
