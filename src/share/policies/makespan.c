// SPDX-License-Identifier: BSD-3-Clause
// Bisection finds the earliest deadline that the workers can meet, and those left over go one by
// one to whoever would end last. For workers of one kind and divisible work, that is optimal.
#include "share/policies/makespan.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

#include "share/policies/deadline.h"
#include "share/policies/heap.h"

enum { MOST_BISECTIONS = 24 };
static const double TOLERANCE = 0.004;
static const double LEAST_GAIN = 1e-6; // above rounding errors

void roster_speeds(const struct roster *roster, double speeds[][KINDS])
{
    double means[KINDS] = {0};
    for (int kind = 0; kind < KINDS; kind++) {
        int known = 0;
        for (int c = 0; c < roster->count; c++) {
            double speed = roster->now->contexts[c]->speeds[kind];
            means[kind] += speed > 0 ? speed : 0;
            known += speed > 0;
        }
        means[kind] /= greater(known, 1);
    }
    for (int kind = 0; kind < KINDS; kind++) {
        means[kind] = means[kind] > 0 ? means[kind] : means[!kind] > 0 ? means[!kind] : 1;
    }
    for (int c = 0; c < roster->count; c++) {
        const double *seen = roster->now->contexts[c]->speeds;
        for (int kind = 0; kind < KINDS; kind++) {
            double guess = means[kind] * (seen[!kind] > 0 ? seen[!kind] / means[!kind] : 1);
            bool is_used = roster->rows[c].has_work && roster->rows[c].runs[kind];
            speeds[c][kind] = !is_used ? 0 : seen[kind] > 0 ? seen[kind] : guess;
        }
    }
}

static double divisible_seconds(const struct problem *problem, int c, const int workers[KINDS])
{
    const double *speeds = problem->speeds[c];
    return problem->loads[c].work / (workers[CPU] * speeds[CPU] + workers[GPU] * speeds[GPU]);
}

// With whole tasks, one of the kinds runs as many rounds as with divisible work, rounded.
static double end_seconds(const struct problem *problem, int c, const int workers[KINDS])
{
    const struct load *load = &problem->loads[c];
    const double *speeds = problem->speeds[c];
    double divisible = divisible_seconds(problem, c, workers);
    if (load->tasks == 0 || isinf(divisible)) {
        return divisible;
    }
    double task_work = load->work / load->tasks;
    double best = INFINITY;
    for (int kind = 0; kind < KINDS; kind++) {
        double fewer = floor(divisible * speeds[kind] / task_work);
        for (int more = 0; more < 2 && speeds[kind] > 0; more++) {
            double rest = load->tasks - (fewer + more) * workers[kind];
            double other = rest > 0 ? ceil(rest / workers[!kind]) / speeds[!kind] : 0;
            best = fmin(best, task_work * fmax((fewer + more) / speeds[kind], other));
        }
    }
    return best;
}

static double makespan_seconds(const struct problem *problem, const struct roster *roster)
{
    double latest = 0;
    for (int i = 0; i < problem->count; i++) {
        int c = problem->contexts[i];
        double seconds = end_seconds(problem, c, roster->rows[c].planned);
        latest = seconds > latest ? seconds : latest;
    }
    return latest;
}

static void deal_to_the_last(const struct problem *problem, struct roster *roster, int kind)
{
    struct roster_row *pool = &roster->rows[POOL];
    struct heap heap = {0};
    for (int i = 0; i < problem->count; i++) {
        int c = problem->contexts[i];
        if (roster_kind_limit(roster, POOL, c, kind) > 0) {
            double seconds = divisible_seconds(problem, c, roster->rows[c].planned);
            heap.entries[heap.count++] = (struct entry){seconds, c};
        }
    }
    heap_order(&heap);
    while (heap.count > 0 && pool->planned[kind] > pool->kept[kind]) {
        int c = heap.entries[0].context;
        struct roster_row *row = &roster->rows[c];
        pool->planned[kind]--;
        row->planned[kind]++;
        heap_update(&heap, row_room(row) > 0 ? divisible_seconds(problem, c, row->planned) : 0);
    }
}

// No plan ends before this, at which every worker is of its context's fastest kind.
static double bound_seconds(const struct problem *problem, int workers)
{
    double seconds = 0;
    for (int i = 0; i < problem->count; i++) {
        int c = problem->contexts[i];
        seconds += problem->loads[c].work / fmax(problem->speeds[c][CPU], problem->speeds[c][GPU]);
    }
    return seconds / workers;
}

// Replans from nothing, if that can end within `late` seconds.
static bool replan(const struct problem *problem, struct roster *roster, double late)
{
    int plans[2][WATTIF_MOST_CONTEXTS][KINDS];
    int best = 0;
    if (!isfinite(late) || !plan_deadline(problem, roster, late, plans[best])) {
        return false;
    }
    double early = bound_seconds(problem, roster->now->worker_count);
    for (int step = 0; step < MOST_BISECTIONS && late > early * (1 + TOLERANCE); step++) {
        double middle = sqrt(early) * sqrt(late);
        if (plan_deadline(problem, roster, middle, plans[!best])) {
            best = !best;
            late = middle;
        } else {
            early = middle;
        }
    }
    for (int kind = 0; kind < KINDS; kind++) {
        for (int i = 0; i < problem->count; i++) {
            int c = problem->contexts[i];
            roster->rows[POOL].planned[kind] +=
                roster->rows[c].planned[kind] - plans[best][c][kind];
            roster->rows[c].planned[kind] = plans[best][c][kind];
        }
    }
    return true;
}

void makespan_decide(const wattif_share_snapshot *now, const struct load *loads, double gain,
                     wattif_share_decision *decision)
{
    struct roster roster;
    roster_read(&roster, now);
    struct problem problem = {0};
    roster_speeds(&roster, problem.speeds);
    for (int c = 0; c < roster.count; c++) {
        if (roster.rows[c].has_work) {
            problem.contexts[problem.count++] = c;
            problem.loads[c] = (struct load){fmax(loads[c].work, FLT_MIN), fmax(loads[c].tasks, 0)};
        }
    }
    roster_release_finished(&roster);
    roster_mend(&roster, 0);
    deal_to_the_last(&problem, &roster, GPU);
    deal_to_the_last(&problem, &roster, CPU);

    char reason[sizeof decision->reason] = ROSTER_UPKEEP;
    double before = makespan_seconds(&problem, &roster);
    if (problem.count > 1 && replan(&problem, &roster, before * (1 - fmax(gain, LEAST_GAIN)))) {
        deal_to_the_last(&problem, &roster, GPU);
        deal_to_the_last(&problem, &roster, CPU);
        snprintf(reason, sizeof reason, "the last context ends %.0f%% sooner",
                 100 * (1 - makespan_seconds(&problem, &roster) / before));
    }
    roster_return_untaken(&roster);
    roster_apply(&roster, decision, reason);
}
