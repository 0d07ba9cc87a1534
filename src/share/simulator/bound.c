// SPDX-License-Identifier: BSD-3-Clause
// A lower bound on the makespan, by Lagrangian relaxation.
//
// Take any schedule with makespan T, and a time t that is not after the last arrival.
// 1. By t a context has done no more than it could alone on the machine. So at least W[p] of each
//    of its phases remains.
// 2. After t, kind k has N[k] (T - t) worker-seconds, and context c has T - s[c] seconds, where
//    s[c] is the later of t and its arrival.
// 3. Choose any prices l[k] >= 0 for a worker-second and m[c] >= 0 for a second of c. While c runs
//    phase p with the team n, it pays l.n + m[c] a second for rate(p, n) of work. So the phase
//    costs at least W[p] times the least such quotient over all teams. Call the sum of those C.
// 4. By 2, all that is paid is at most sum l[k] N[k] (T - t) + sum m[c] (T - s[c]). With the prices
//    scaled to sum l[k] N[k] + sum m[c] = 1, that gives
//        T >= C + t sum l[k] N[k] + sum m[c] s[c].
// Every choice of t and prices gives a true bound, so the search for good ones needs no proof.
// With one arrival time, the best prices give the optimum of divisible work whose phases may run in
// any order, by the duality of linear programmes.
#include <math.h>

#include "share/simulator/scenario.h"

enum { CPU = WATTIF_WORKER_CPU, GPU = WATTIF_WORKER_GPU, KINDS = WATTIF_WORKER_KINDS };
enum { MOST_ROUNDS = 600, RESOURCES = KINDS + WATTIF_MOST_CONTEXTS };

static const double CLOSE_ENOUGH = 1.001;

typedef struct {
    int workers[KINDS];
} team;

// What remains of a phase, and its cheapest team so far.
typedef struct {
    const scenario_phase *phase;
    int context;
    int most; // workers at once
    double work;
    team cheapest;
} remainder_of_phase;

typedef struct {
    const share_scenario *scenario;
    double from_seconds;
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

// Step 1. Gives the latest end of a context that has the machine to itself.
static double find_remainders(remainders *rests)
{
    const share_scenario *scenario = rests->scenario;
    double latest_seconds = 0;
    rests->count = 0;
    for (int c = 0; c < scenario->context_count; c++) {
        const scenario_context *context = &scenario->contexts[c];
        double seconds = context->arrival_seconds;
        for (int p = 0; p < context->phase_count; p++) {
            const scenario_phase *phase = &context->phases[p];
            int most = context->max_workers;
            remainder_of_phase rest = {
                .phase = phase,
                .context = c,
                .most = most > 0 && most < phase->tasks ? most : phase->tasks,
            };
            rest.cheapest = most_profitable(scenario, &rest, 1, (const double[KINDS]){0});
            double rate = team_rate(phase, rest.cheapest);
            rest.work = phase->work - rate * fmax(0, rests->from_seconds - seconds);
            if (rest.work > 0) {
                rests->items[rests->count++] = rest;
            }
            // A task is not divided, and the largest is no smaller than the mean.
            double fastest = fmax(phase_rate(phase, CPU, scenario->workers[CPU] > 0),
                                  phase_rate(phase, GPU, scenario->workers[GPU] > 0));
            seconds += fmax(phase->work / rate, phase->work / phase->tasks / fastest);
        }
        latest_seconds = fmax(latest_seconds, seconds);
    }
    return latest_seconds;
}

// Step 3: when each kind and each context would be done if all phases took their cheapest teams.
// The weights are l[k] N[k] and m[c], so step 4's bound is the weighted mean of these times.
static void find_ends(remainders *rests, const double *weights, double *ends)
{
    const share_scenario *scenario = rests->scenario;
    double prices[KINDS];
    for (int kind = 0; kind < KINDS; kind++) {
        prices[kind] = scenario->workers[kind] ? weights[kind] / scenario->workers[kind] : 0;
        ends[kind] = rests->from_seconds;
    }
    for (int c = 0; c < scenario->context_count; c++) {
        ends[KINDS + c] = fmax(rests->from_seconds, scenario->contexts[c].arrival_seconds);
    }
    for (int i = 0; i < rests->count; i++) {
        remainder_of_phase *rest = &rests->items[i];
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
        double step = 2 / sqrt(round) / (mean - rests->from_seconds);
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
    double bound = 0;
    for (int c = 0; c < scenario->context_count; c++) {
        rests.from_seconds = scenario->contexts[c].arrival_seconds;
        int first = 0;
        while (scenario->contexts[first].arrival_seconds != rests.from_seconds) {
            first++;
        }
        if (first == c) {
            bound = fmax(bound, find_remainders(&rests));
            bound = raise_bound(&rests, bound);
        }
    }
    return bound;
}
