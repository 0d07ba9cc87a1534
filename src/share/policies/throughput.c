// SPDX-License-Identifier: BSD-3-Clause
// The policy `throughput`: each worker goes where it is fastest, once every context has its least.
#include <math.h>

#include "share/policies.h"
#include "share/policies/makespan.h"

enum { GAIN };
enum { MOST_RELAYS = 8 };

// Lists the contexts with work, by falling key, and gives their number.
static int rank(const struct roster *roster, const double *keys, int *order)
{
    int count = 0;
    for (int c = 0; c < roster->count; c++) {
        if (roster->rows[c].has_work) {
            int at = count++;
            for (; at > 0 && keys[order[at - 1]] < keys[c]; at--) {
                order[at] = order[at - 1];
            }
            order[at] = c;
        }
    }
    return count;
}

// Gives the fastest all that they can take, from the pool and then from the slowest.
static void feed_the_fastest(struct roster *roster, double speeds[][KINDS], int kind)
{
    double keys[WATTIF_MOST_CONTEXTS];
    for (int c = 0; c < roster->count; c++) {
        keys[c] = speeds[c][kind];
    }
    int order[WATTIF_MOST_CONTEXTS] = {0};
    int slow = rank(roster, keys, order) - 1;
    for (int fast = 0; fast <= slow; fast++) {
        int to = order[fast];
        roster_give_kind(roster, POOL, to, kind, WATTIF_MOST_WORKERS);
        for (; keys[order[slow]] < keys[to]; slow--) {
            roster_give_kind(roster, order[slow], to, kind, WATTIF_MOST_WORKERS);
            if (row_room(&roster->rows[to]) == 0) {
                break;
            }
        }
    }
}

static int can_trade(const struct roster_row *row, int kind)
{
    return row->runs[!kind] ? row->planned[kind] - row->kept[kind] : 0;
}

// Trades GPUs for CPUs, which keeps every size, so that GPUs are where they add the most.
static void trade_kinds(struct roster *roster, double speeds[][KINDS])
{
    double keys[POOL + 1] = {0};
    for (int c = 0; c < roster->count; c++) {
        keys[c] = speeds[c][GPU] - speeds[c][CPU];
    }
    int order[POOL + 1];
    int last = rank(roster, keys, order);
    int at = last;
    for (; at > 0 && keys[order[at - 1]] < 0; at--) {
        order[at] = order[at - 1];
    }
    order[at] = POOL;
    for (int first = 0; first < last && keys[order[first]] > keys[order[last]];) {
        struct roster_row *buyer = &roster->rows[order[first]];
        struct roster_row *seller = &roster->rows[order[last]];
        int traded = lesser(can_trade(buyer, CPU), can_trade(seller, GPU));
        buyer->planned[CPU] -= traded;
        buyer->planned[GPU] += traded;
        seller->planned[CPU] += traded;
        seller->planned[GPU] -= traded;
        first += can_trade(buyer, CPU) == 0;
        last -= can_trade(seller, GPU) == 0;
    }
}

// A context at a limit cannot simply get or give a worker, but it can relay: it gets one of `kind`
// from one context, and gives one of the other kind to another. Makes the best such move.
static bool relay(struct roster *roster, double speeds[][KINDS], int kind)
{
    const struct roster_row *pool = &roster->rows[POOL];
    int from = POOL;
    int via = -1;
    int to = POOL;
    double lost = pool->planned[kind] > pool->kept[kind] ? 0 : INFINITY;
    double traded = -INFINITY;
    double won = 0;
    for (int c = 0; c < roster->count; c++) {
        const struct roster_row *row = &roster->rows[c];
        if (speeds[c][kind] < lost && roster_kind_limit(roster, c, POOL, kind) > 0) {
            from = c;
            lost = speeds[c][kind];
        }
        if (speeds[c][kind] - speeds[c][!kind] > traded && row->has_work && can_trade(row, !kind)) {
            via = c;
            traded = speeds[c][kind] - speeds[c][!kind];
        }
        if (speeds[c][!kind] > won && row_room(row) > 0) {
            to = c;
            won = speeds[c][!kind];
        }
    }
    if (via < 0 || via == from || via == to || !(won + traded > lost * (1 + 1e-9))) {
        return false;
    }
    struct roster_row *giver = &roster->rows[from];
    int count = lesser(giver->planned[kind] - giver->kept[kind], row_size(giver) - giver->least);
    count = lesser(count, can_trade(&roster->rows[via], !kind));
    count = to == POOL ? count : lesser(count, row_room(&roster->rows[to]));
    giver->planned[kind] -= count;
    roster->rows[via].planned[kind] += count;
    roster->rows[via].planned[!kind] -= count;
    roster->rows[to].planned[!kind] += count;
    return true;
}

// A context that was once slower with more workers is expected to be so again. Otherwise two that
// scale poorly would pass the workers back and forth.
static double expected_speed(const struct roster *roster, double speeds[][KINDS])
{
    double total = 0;
    for (int c = 0; c < roster->count; c++) {
        const wattif_context_view *context = roster->now->contexts[c];
        const struct roster_row *row = &roster->rows[c];
        for (int kind = 0; kind < KINDS; kind++) {
            double speed = speeds[c][kind];
            for (size_t i = 0; row->planned[kind] > row->held[kind] && i < context->sample_count;
                 i++) {
                const wattif_speed_sample *sample = &context->samples[i];
                if (sample->busy_workers[kind] > row->held[kind] && sample->speeds[kind] < speed) {
                    speed = sample->speeds[kind];
                }
            }
            total += speed * row->planned[kind];
        }
    }
    return total;
}

static void decide(const wattif_share_snapshot *now, wattif_share_decision *decision)
{
    struct roster modest;
    roster_read(&modest, now);
    double speeds[WATTIF_MOST_CONTEXTS][KINDS];
    roster_speeds(&modest, speeds);
    roster_release_finished(&modest);
    roster_mend(&modest, 0);
    roster_deal(&modest);

    // A trade can free a GPU that was only kept for a minimum, hence the second round.
    struct roster bold = modest;
    for (int round = 0; round < 2; round++) {
        feed_the_fastest(&bold, speeds, GPU);
        feed_the_fastest(&bold, speeds, CPU);
        trade_kinds(&bold, speeds);
        for (int i = 0; i < MOST_RELAYS; i++) {
            if (!relay(&bold, speeds, GPU) && !relay(&bold, speeds, CPU)) {
                break;
            }
        }
    }
    double least = expected_speed(&modest, speeds) * (1 + fmax(now->settings[GAIN], 1e-9));
    bool is_worth_it = expected_speed(&bold, speeds) > least;
    struct roster *chosen = is_worth_it ? &bold : &modest;
    roster_return_untaken(chosen);
    roster_apply(chosen, decision, is_worth_it ? "workers are faster elsewhere" : ROSTER_UPKEEP);
}

const wattif_share_policy share_throughput = {
    .size = sizeof(wattif_share_policy),
    .name = "throughput",
    .summary = "each worker goes where it is fastest",
    .decide = decide,
    .settings = {[GAIN] = {"gain", 0.05}},
};
