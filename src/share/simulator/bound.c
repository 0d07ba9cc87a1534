// SPDX-License-Identifier: BSD-3-Clause
// A lower bound on the makespan, by Lagrangian relaxation.
//
// Take any schedule with makespan T, and a window from t to T - u, where t + u <= T.
// 1. Before and after the window a context does no more than it could alone on the machine. So at
//    least W[p] of each of its phases is done inside.
// 2. There, kind k has N[k] (T - u - t) worker-seconds, and a context c with such work has
//    T - u - s[c] seconds, where s[c] is the later of t and its arrival. For the others s[c] is t.
// 3. Choose any prices l[k] >= 0 for a worker-second and m[c] >= 0 for a second of c. While c runs
//    phase p with the team n, it pays l.n + m[c] a second for rate(p, n) of work. So the phase
//    costs at least W[p] times the least such quotient over all teams. Call the sum of those C.
// 4. By 2, no more is paid than sum l[k] N[k] (T - u - t) + sum m[c] (T - u - s[c]). With the
//    prices scaled to sum l[k] N[k] + sum m[c] = 1, that gives
//        T >= u + C + t sum l[k] N[k] + sum m[c] s[c].
// Every window and all prices give a true bound, so the search for good ones needs no proof. With
// one arrival time, the best prices give the optimum of divisible work whose phases may run in any
// order, by the duality of linear programmes.
#include <math.h>

#include "share/simulator/scenario.h"

enum { CPU = WATTIF_WORKER_CPU, GPU = WATTIF_WORKER_GPU, KINDS = WATTIF_WORKER_KINDS };
enum { MOST_ROUNDS = 600, WINDOW_STEPS = 6, RESOURCES = KINDS + WATTIF_MOST_CONTEXTS };

static const double CLOSE_ENOUGH = 1.001;

typedef struct {
    int workers[KINDS];
} team;

// What remains of a phase, and its cheapest team so far.
typedef struct {
    const scenario_phase *phase;
    int context;
    int most; // workers at once
    double best_rate;
    double before_seconds, after_seconds; // the least from the start to it, and from it to the end
    double work;
    team cheapest;
} remainder_of_phase;

typedef struct {
    const share_scenario *scenario;
    double head_seconds, tail_seconds; // t and u
    int count;
    remainder_of_phase items[WATTIF_MOST_CONTEXTS * SCENARIO_MOST_PHASES];
} remainders;

static double team_rate(const scenario_phase *phase, team crew)
{
    return phase_rate(phase, CPU, crew.workers[CPU]) + phase_rate(phase, GPU, crew.workers[GPU]);
}

// What the n-th worker of a kind earns less what it costs. It never grows with n.
static double profit(const scenario_phase *phase, int kind, int n, double value,
                     const double *prices)
{
    return value * (phase_rate(phase, kind, n) - phase_rate(phase, kind, n - 1)) - prices[kind];
}

// The team with the most of value * rate - price. Concavity makes the bisections exact.
static team most_profitable(const share_scenario *scenario, const remainder_of_phase *rest,
                            double value, const double *prices)
{
    team best;
    for (int kind = 0; kind < KINDS; kind++) {
        int low = 0;
        int high = scenario->workers[kind] < rest->most ? scenario->workers[kind] : rest->most;
        while (low < high) {
            int middle = (low + high + 1) / 2;
            if (profit(rest->phase, kind, middle, value, prices) > 0) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        best.workers[kind] = low;
    }
    if (best.workers[CPU] + best.workers[GPU] <= rest->most) {
        return best;
    }
    int low = rest->most - best.workers[GPU];
    int high = best.workers[CPU];
    while (low < high) {
        int cpus = (low + high + 1) / 2;
        if (profit(rest->phase, CPU, cpus, value, prices) >
            profit(rest->phase, GPU, rest->most - cpus + 1, value, prices)) {
            low = cpus;
        } else {
            high = cpus - 1;
        }
    }
    return (team){{[CPU] = low, [GPU] = rest->most - low}};
}

static double unit_cost(const scenario_phase *phase, team crew, const double *prices, double rent)
{
    return (prices[CPU] * crew.workers[CPU] + prices[GPU] * crew.workers[GPU] + rent) /
           team_rate(phase, crew);
}

// Dinkelbach's method (1967), which ends at the exact minimum of the quotient.
static void find_cheapest(const share_scenario *scenario, remainder_of_phase *rest,
                          const double *prices, double rent)
{
    double cost = unit_cost(rest->phase, rest->cheapest, prices, rent);
    for (;;) {
        team next = most_profitable(scenario, rest, cost, prices);
        double next_cost = unit_cost(rest->phase, next, prices, rent);
        if (!(next_cost < cost)) {
            return;
        }
        cost = next_cost;
        rest->cheapest = next;
    }
}

// Lists all phases, whole, and gives the latest end of a context that has the machine to itself.
static double list_phases(remainders *rests)
{
    const share_scenario *scenario = rests->scenario;
    double latest_seconds = 0;
    for (int c = 0; c < scenario->context_count; c++) {
        const scenario_context *context = &scenario->contexts[c];
        double seconds = context->arrival_seconds;
        remainder_of_phase *first = &rests->items[rests->count];
        for (int p = 0; p < context->phase_count; p++) {
            const scenario_phase *phase = &context->phases[p];
            int most = context->max_workers;
            remainder_of_phase *rest = &rests->items[rests->count++];
            rest->phase = phase;
            rest->context = c;
            rest->most = most > 0 && most < phase->tasks ? most : phase->tasks;
            rest->cheapest = most_profitable(scenario, rest, 1, (const double[KINDS]){0});
            rest->best_rate = team_rate(phase, rest->cheapest);
            rest->before_seconds = seconds;
            // A task is not divided, and the largest is no smaller than the mean.
            double fastest = fmax(phase_rate(phase, CPU, scenario->workers[CPU] > 0),
                                  phase_rate(phase, GPU, scenario->workers[GPU] > 0));
            seconds += phase->work / fmin(rest->best_rate, phase->tasks * fastest);
            rest->after_seconds = -seconds;
        }
        for (int p = 0; p < context->phase_count; p++) {
            first[p].after_seconds += seconds;
        }
        latest_seconds = fmax(latest_seconds, seconds);
    }
    return latest_seconds;
}

// Step 1.
static void cut_to_window(remainders *rests, double head_seconds, double tail_seconds)
{
    rests->head_seconds = head_seconds;
    rests->tail_seconds = tail_seconds;
    for (int i = 0; i < rests->count; i++) {
        remainder_of_phase *rest = &rests->items[i];
        double outside_seconds = fmax(0, head_seconds - rest->before_seconds) +
                                 fmax(0, tail_seconds - rest->after_seconds);
        rest->work = rest->phase->work - rest->best_rate * outside_seconds;
    }
}

// Step 3: when each kind and each context would be done if all phases took their cheapest teams.
// The weights are l[k] N[k] and m[c], so step 4's bound is the weighted mean of these times.
static void find_ends(remainders *rests, const double *weights, double *ends)
{
    const share_scenario *scenario = rests->scenario;
    double prices[KINDS];
    for (int kind = 0; kind < KINDS; kind++) {
        prices[kind] = scenario->workers[kind] ? weights[kind] / scenario->workers[kind] : 0;
    }
    double outside_seconds = rests->head_seconds + rests->tail_seconds;
    for (int i = 0; i < KINDS + scenario->context_count; i++) {
        ends[i] = outside_seconds;
    }
    int last = -1;
    for (int i = 0; i < rests->count; i++) {
        remainder_of_phase *rest = &rests->items[i];
        if (rest->work <= 0) {
            continue;
        }
        if (rest->context != last) {
            last = rest->context;
            ends[KINDS + last] +=
                fmax(0, scenario->contexts[last].arrival_seconds - rests->head_seconds);
        }
        find_cheapest(scenario, rest, prices, weights[KINDS + rest->context]);
        double seconds = rest->work / team_rate(rest->phase, rest->cheapest);
        ends[KINDS + rest->context] += seconds;
        for (int kind = 0; kind < KINDS; kind++) {
            if (rest->cheapest.workers[kind] > 0) {
                ends[kind] += seconds * rest->cheapest.workers[kind] / scenario->workers[kind];
            }
        }
    }
}

// Multiplicative weights: what ends late gets dearer. No prices give more than the latest of the
// mean ends, so the search stops when that is close.
static double raise_bound(remainders *rests, double bound)
{
    int count = KINDS + rests->scenario->context_count;
    double weights[RESOURCES];
    double mean_ends[RESOURCES] = {0};
    for (int i = 0; i < RESOURCES; i++) {
        weights[i] = i < KINDS ? 0.25 : 0.5 / (count - KINDS);
    }
    for (int round = 1; round <= MOST_ROUNDS; round++) {
        double ends[RESOURCES] = {0};
        find_ends(rests, weights, ends);
        double weighted = 0;
        double total = 0;
        double ceiling = 0;
        for (int i = 0; i < count; i++) {
            weighted += weights[i] * ends[i];
            total += weights[i];
            mean_ends[i] += (ends[i] - mean_ends[i]) * 2 / (round + 1);
            ceiling = fmax(ceiling, mean_ends[i]);
        }
        double mean = weighted / total;
        bound = fmax(bound, mean);
        if (ceiling <= bound * CLOSE_ENOUGH) {
            break;
        }
        double step = 2 / sqrt(round) / (mean - rests->head_seconds - rests->tail_seconds);
        for (int i = 0; i < count; i++) {
            double change = fmin(1, step * (ends[i] - mean));
            weights[i] = fmax(1e-9, weights[i] / total * exp(change));
        }
    }
    return bound;
}

double scenario_bound_seconds(const share_scenario *scenario)
{
    remainders rests = {.scenario = scenario};
    double bound = list_phases(&rests);
    for (int c = 0; c < scenario->context_count; c++) {
        double seconds = scenario->contexts[c].arrival_seconds;
        if (c == 0 || seconds != rests.head_seconds) {
            cut_to_window(&rests, seconds, 0);
            bound = raise_bound(&rests, bound);
        }
    }
    double step_seconds = bound / WINDOW_STEPS;
    for (int head = 0; head < WINDOW_STEPS; head++) {
        for (int tail = 0; head + tail < WINDOW_STEPS; tail++) {
            cut_to_window(&rests, head * step_seconds, tail * step_seconds);
            bound = raise_bound(&rests, bound);
        }
    }
    return bound;
}
