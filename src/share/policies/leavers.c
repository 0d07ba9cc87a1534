// SPDX-License-Identifier: BSD-3-Clause
// Choosing which workers leave, and turning a plan into moves.
#include <stdio.h>

#include "share/policies/roster.h"

static bool leaves_before(const struct leaver *a, const struct leaver *b)
{
    if (a->priority != b->priority) {
        return a->priority < b->priority;
    }
    return a->rank != b->rank ? a->rank < b->rank : a->arrival < b->arrival;
}

// Hoare's FIND (1961), which is linear where sorting is not.
void leavers_choose(struct leaver *leavers, int count, int wanted)
{
    int low = 0;
    int high = count - 1;
    while (low < wanted && wanted <= high) {
        struct leaver pivot = leavers[(low + high) / 2];
        int left = low;
        int right = high;
        while (left <= right) {
            while (leaves_before(&leavers[left], &pivot)) {
                left++;
            }
            while (leaves_before(&pivot, &leavers[right])) {
                right--;
            }
            if (left <= right) {
                struct leaver swapped = leavers[left];
                leavers[left++] = leavers[right];
                leavers[right--] = swapped;
            }
        }
        if (wanted <= right) {
            high = right;
        } else {
            low = left;
        }
    }
}

static int surplus(const struct roster_row *row, int kind)
{
    return row->held[kind] - row->planned[kind];
}

// Lists the workers of one kind that can leave the pool or a context that shrinks, each row's from
// `starts[row]` and with those that do leave in front.
static void line_up(const struct roster *roster, int kind, struct leaver *line, int *starts)
{
    int ends[POOL + 1];
    int total = 0;
    for (int c = 0; c <= POOL; c++) {
        starts[c] = ends[c] = total;
        total += roster->rows[c].held[kind];
    }
    for (int w = 0; w < roster->now->worker_count; w++) {
        const wattif_worker_view *worker = roster->now->workers[w];
        int c = worker->owner == WATTIF_PARKED ? POOL : worker->owner;
        if ((int)worker->kind == kind && can_leave(worker) &&
            (c == POOL || surplus(&roster->rows[c], kind) > 0)) {
            double rank = worker->idle_for_seconds > 0 ? -worker->idle_for_seconds : 0;
            line[ends[c]++] = (struct leaver){w, worker->priority, rank, worker->arrival};
        }
    }
    for (int c = 0; c < roster->count; c++) {
        leavers_choose(line + starts[c], ends[c] - starts[c], surplus(&roster->rows[c], kind));
    }
}

static void apply_kind(const struct roster *roster, int kind, wattif_share_decision *decision)
{
    int takers[WATTIF_MOST_WORKERS];
    int wanted = 0;
    bool is_changed = false;
    for (int c = 0; c < roster->count; c++) {
        is_changed |= surplus(&roster->rows[c], kind) != 0;
        for (int i = surplus(&roster->rows[c], kind); i < 0; i++) {
            takers[wanted++] = c;
        }
    }
    if (!is_changed) {
        return;
    }
    struct leaver line[WATTIF_MOST_WORKERS];
    int starts[POOL + 1];
    line_up(roster, kind, line, starts);

    int taken = 0;
    for (int c = 0; c < roster->count; c++) {
        for (int i = 0; i < surplus(&roster->rows[c], kind); i++) {
            int to = taken < wanted ? takers[taken++] : WATTIF_PARKED;
            decision->moves[decision->count++] = (wattif_move){line[starts[c] + i].worker, to};
        }
    }
    for (int i = starts[POOL]; taken < wanted; i++) {
        decision->moves[decision->count++] = (wattif_move){line[i].worker, takers[taken++]};
    }
}

void roster_apply(const struct roster *roster, wattif_share_decision *decision, const char *reason)
{
    for (int kind = 0; kind < KINDS; kind++) {
        apply_kind(roster, kind, decision);
    }
    if (decision->count > 0) {
        snprintf(decision->reason, sizeof decision->reason, "%s", reason);
    }
}
