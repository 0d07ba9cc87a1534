// SPDX-License-Identifier: BSD-3-Clause
// Each context gets the fewest workers that meet the deadline, and GPUs go where they replace the
// most CPUs. That is a knapsack problem, which is solved exactly if it is small.
#include "share/policies/deadline.h"

#include "share/policies/heap.h"

enum { MOST_EXACT_GPUS = 16, MOST_EXACT_STEPS = 1024 };
static const double ROUNDING = 1e-9;

// What a context needs to meet a deadline: `cpus` alone, less `worth` for each GPU.
struct need {
    double cpus;
    double worth;
};

static int round_up(double count)
{
    count -= ROUNDING;
    return count > WATTIF_MOST_WORKERS ? WATTIF_MOST_WORKERS + 1 : count > 0 ? (int)count + 1 : 0;
}

static int cpus_needed(const struct roster_row *row, struct need need, int gpus)
{
    int cpus = greater(round_up(need.cpus - gpus * need.worth), row->kept[CPU]);
    return greater(cpus, row->least - gpus);
}

static struct need need_of(const struct problem *problem, int c, double seconds)
{
    const struct load *load = &problem->loads[c];
    double parts[KINDS]; // of the load, that one worker does in time
    for (int kind = 0; kind < KINDS; kind++) {
        double part = problem->speeds[c][kind] * seconds / load->work;
        part = part < 1 ? part : 1;
        if (load->tasks > 0) {
            part = (double)(int64_t)(part * load->tasks + ROUNDING) / load->tasks;
        }
        parts[kind] = part > 1e-5 ? part : 1e-5; // so little that no number of them will do
    }
    double cpus = 1 / parts[CPU];
    return (struct need){cpus, parts[GPU] * cpus};
}

// The fewest GPUs with which a context stays within its limits, or -1.
static int gpus_required(const struct roster_row *row, struct need need)
{
    int gpus = row->kept[GPU];
    if (!row->runs[CPU]) {
        gpus =
            greater(gpus, greater(round_up(need.cpus / need.worth), row->least - row->kept[CPU]));
        return gpus + row->kept[CPU] <= row->most ? gpus : -1;
    }
    if (need.cpus > row->most && need.worth > 1) {
        gpus = greater(gpus, round_up((need.cpus - row->most) / (need.worth - 1)));
    }
    return gpus + cpus_needed(row, need, gpus) <= row->most ? gpus : -1;
}

// The CPUs that one more GPU would free.
static double gpu_saving(const struct roster_row *row, struct need need, const int plan[KINDS])
{
    int after = cpus_needed(row, need, plan[GPU] + 1);
    if (!row->runs[GPU] || plan[CPU] <= row->kept[CPU] || plan[GPU] + 1 + after > row->most) {
        return 0;
    }
    // Over several GPUs the rounding evens out, unless it is the minimum that keeps the CPUs.
    bool is_one_of_several = need.cpus - (plan[GPU] + 2) * need.worth > row->kept[CPU];
    bool is_at_minimum = plan[CPU] + plan[GPU] <= row->least;
    return (is_one_of_several && !is_at_minimum) || after == plan[CPU] ? need.worth
                                                                       : plan[CPU] - after;
}

// Replaces CPUs with spare GPUs until there are enough.
static void place_gpus_greedily(const struct problem *problem, const struct roster *roster,
                                const struct need *needs, int plans[][KINDS], int spare[KINDS])
{
    struct heap heap = {0};
    for (int i = 0; i < problem->count; i++) {
        int c = problem->contexts[i];
        double saving = gpu_saving(&roster->rows[c], needs[c], plans[c]);
        heap.entries[heap.count] = (struct entry){saving, c};
        heap.count += saving > 0;
    }
    heap_order(&heap);
    while (heap.count > 0 && spare[CPU] < 0 && spare[GPU] > 0) {
        int c = heap.entries[0].context;
        const struct roster_row *row = &roster->rows[c];
        int *plan = plans[c];
        // All but its last GPU save about as much, so they are given at once.
        int gpus = round_up((needs[c].cpus - row->kept[CPU]) / needs[c].worth) - plan[GPU] - 1;
        gpus = lesser(lesser(gpus, spare[GPU]), row->most - plan[GPU] - row->kept[CPU]);
        if (gpus < 1 ||
            plan[GPU] + gpus + cpus_needed(row, needs[c], plan[GPU] + gpus) > row->most) {
            gpus = 1;
        }
        plan[GPU] += gpus;
        spare[GPU] -= gpus;
        spare[CPU] += plan[CPU];
        plan[CPU] = cpus_needed(row, needs[c], plan[GPU]);
        spare[CPU] -= plan[CPU];
        heap_update(&heap, gpu_saving(row, needs[c], plan));
    }
}

// The same by dynamic programming: `freed[g]` is the most CPUs that g GPUs free in the contexts so
// far.
static void place_gpus_exactly(const struct problem *problem, const struct roster *roster,
                               const struct need *needs, int plans[][KINDS], int spare[KINDS])
{
    int freed[MOST_EXACT_GPUS + 1] = {0};
    int choices[WATTIF_MOST_CONTEXTS][MOST_EXACT_GPUS + 1];
    for (int i = 0; i < problem->count; i++) {
        int c = problem->contexts[i];
        const struct roster_row *row = &roster->rows[c];
        int savings[MOST_EXACT_GPUS + 1];
        for (int g = 1; g <= spare[GPU]; g++) {
            int cpus = cpus_needed(row, needs[c], plans[c][GPU] + g);
            bool is_allowed = row->runs[GPU] && plans[c][GPU] + g + cpus <= row->most;
            savings[g] = is_allowed ? plans[c][CPU] - cpus : 0;
        }
        for (int total = spare[GPU]; total >= 0; total--) {
            choices[i][total] = 0;
            for (int g = 1; g <= total; g++) {
                if (savings[g] > 0 && freed[total - g] + savings[g] > freed[total]) {
                    freed[total] = freed[total - g] + savings[g];
                    choices[i][total] = g;
                }
            }
        }
    }
    spare[CPU] += freed[spare[GPU]];
    for (int i = problem->count - 1; i >= 0; i--) {
        int c = problem->contexts[i];
        int gpus = choices[i][spare[GPU]];
        if (gpus > 0) {
            spare[GPU] -= gpus;
            plans[c][GPU] += gpus;
            plans[c][CPU] = cpus_needed(&roster->rows[c], needs[c], plans[c][GPU]);
        }
    }
}

bool plan_deadline(const struct problem *problem, const struct roster *roster, double seconds,
                   int plans[][KINDS])
{
    const struct roster_row *pool = &roster->rows[POOL];
    int spare[KINDS] = {pool->planned[CPU] - pool->kept[CPU], pool->planned[GPU] - pool->kept[GPU]};
    struct need needs[WATTIF_MOST_CONTEXTS];
    for (int i = 0; i < problem->count; i++) {
        int c = problem->contexts[i];
        const struct roster_row *row = &roster->rows[c];
        needs[c] = need_of(problem, c, seconds);
        plans[c][GPU] = gpus_required(row, needs[c]);
        if (plans[c][GPU] < 0 || (!row->runs[GPU] && plans[c][GPU] > row->kept[GPU])) {
            return false;
        }
        plans[c][CPU] = row->runs[CPU] ? cpus_needed(row, needs[c], plans[c][GPU]) : row->kept[CPU];
        for (int kind = 0; kind < KINDS; kind++) {
            spare[kind] += row->planned[kind] - plans[c][kind];
        }
    }
    if (spare[CPU] < 0 && spare[GPU] > 0) {
        bool is_small = spare[GPU] <= MOST_EXACT_GPUS &&
                        problem->count * spare[GPU] * spare[GPU] <= MOST_EXACT_STEPS;
        (is_small ? place_gpus_exactly : place_gpus_greedily)(problem, roster, needs, plans, spare);
    }
    return spare[CPU] >= 0 && spare[GPU] >= 0;
}
