// SPDX-License-Identifier: BSD-3-Clause
// Steps the simulated node, and shows a policy what its late and noisy sensors would.
#include "simulation.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "energy/policies/policies.h"

#define STEP_SECONDS 0.01
#define LAUNCH_SECONDS 20e-6
enum { CLOCKS = 12, HISTORY_STEPS = 128 };

static const wattif_knob clock_knobs[SIM_DEVICES] = {WATTIF_CPU_FREQUENCY, WATTIF_GPU_FREQUENCY};
static const double lowest_hertz[SIM_DEVICES] = {1e9, 0.3e9};
static const double highest_hertz[SIM_DEVICES] = {3.2e9, 1.95e9};

// Since the start.
struct totals {
    double joules[SIM_DEVICES];
    double working_seconds[SIM_DEVICES];
    double waits;
};

struct simulation {
    const struct scenario *scenario;
    struct random phases;
    struct random noise;
    long step;
    int phase;           // even ones are the CPU's
    double work_seconds; // left in it, at the full clock

    double clock[SIM_DEVICES]; // as a share of the highest
    double power_share[SIM_DEVICES];
    double wanted[SIM_DEVICES];
    double due_seconds[SIM_DEVICES];

    struct totals totals;
    struct totals history[HISTORY_STEPS];
    double gpu_share;
    struct outcome outcome;
};

static double between(struct random *random, double least, double most)
{
    return least + (most - least) * random_below(random, 1U << 30) / (double)(1U << 30);
}

struct scenario scenario_draw(uint64_t seed, double shortest, double longest, double most_jitter)
{
    struct random random = random_stream(seed, 0);
    struct scenario scenario = {.seed = seed, .max_slowdown = 0.05};
    for (int d = 0; d < SIM_DEVICES; d++) {
        struct device *device = &scenario.devices[d];
        device->phase_seconds = shortest * pow(longest / shortest, between(&random, 0, 1));
        device->clocked_share = between(&random, 0.3, 1);
        device->switch_seconds = d == SIM_CPU ? 0.002 : between(&random, 0.005, 0.2);
        device->static_watts = between(&random, 30, 90);
        device->working_watts = between(&random, 40, 120) * (d == SIM_CPU ? 1 : 2.5);
        device->waiting_watts = between(&random, 0, d == SIM_CPU ? 10 : 60);
        device->exponent = between(&random, 1, 3);
    }
    double round_seconds = scenario.devices[0].phase_seconds + scenario.devices[1].phase_seconds;
    scenario.rounds = (int)fmax(between(&random, 8, 24), 30 / round_seconds);
    scenario.jitter = between(&random, 0, most_jitter);
    scenario.spins = random_below(&random, 2);
    scenario.sees_waits = random_below(&random, 4) > 0;
    scenario.kernel_seconds = random_below(&random, 2) ? between(&random, 0.001, 0.05) : 0;
    scenario.utilisation_seconds = between(&random, 1.0 / 6, 1);
    scenario.gpu_meter_seconds = between(&random, 0.02, 1);
    scenario.noise = between(&random, 0, 0.05);
    scenario.launch_share =
        scenario.kernel_seconds > 0 ? LAUNCH_SECONDS / scenario.kernel_seconds : 0;
    return scenario;
}

static void begin_phase(struct simulation *sim, int phase)
{
    double jitter = sim->scenario->jitter;
    sim->phase = phase;
    sim->work_seconds = sim->scenario->devices[phase % 2].phase_seconds *
                        between(&sim->phases, 1 - jitter, 1 + jitter);
}

static bool is_over(const struct simulation *sim)
{
    return sim->phase == 2 * sim->scenario->rounds;
}

static void work(struct simulation *sim, double seconds)
{
    const struct scenario *scenario = sim->scenario;
    while (seconds > 0 && !is_over(sim)) {
        int worker = sim->phase % 2;
        double stretch = 1 + scenario->devices[worker].clocked_share * (1 / sim->clock[worker] - 1);
        stretch += worker == SIM_GPU ? scenario->coupling * (1 / sim->clock[SIM_CPU] - 1) : 0;
        double launch_share = worker == SIM_GPU ? scenario->launch_share : 0;
        double launching = launch_share / sim->clock[SIM_CPU];
        stretch = stretch * (1 - launch_share) + launching;
        bool ends = sim->work_seconds * stretch <= seconds;
        double spent = ends ? sim->work_seconds * stretch : seconds;
        for (int d = 0; d < SIM_DEVICES; d++) {
            const struct device *device = &scenario->devices[d];
            double watts = d == worker                       ? device->working_watts
                           : d == SIM_CPU && scenario->spins ? 0.7 * device->working_watts
                                                             : device->waiting_watts;
            sim->totals.joules[d] += (device->static_watts + watts * sim->power_share[d]) * spent;
        }
        if (worker == SIM_GPU) {
            double kernel_seconds = scenario->kernel_seconds;
            sim->totals.waits += kernel_seconds > 0 ? spent / stretch / kernel_seconds : ends;
        }
        sim->totals.working_seconds[worker] += spent * (1 - launching / stretch);
        sim->outcome.seconds += spent;
        sim->work_seconds -= spent / stretch;
        seconds -= spent;
        if (ends) {
            begin_phase(sim, sim->phase + 1);
        }
    }
}

static const struct totals *ago(const struct simulation *sim, long steps)
{
    static const struct totals none;
    return steps < sim->step ? &sim->history[(sim->step - steps) % HISTORY_STEPS] : &none;
}

static void step(struct simulation *sim)
{
    for (int d = 0; d < SIM_DEVICES; d++) {
        if (sim->clock[d] != sim->wanted[d] && sim->outcome.seconds >= sim->due_seconds[d]) {
            sim->clock[d] = sim->wanted[d];
            sim->power_share[d] = pow(sim->clock[d], sim->scenario->devices[d].exponent);
        }
    }
    work(sim, STEP_SECONDS);
    sim->history[++sim->step % HISTORY_STEPS] = sim->totals;
    long period = lround(sim->scenario->utilisation_seconds / STEP_SECONDS);
    if (sim->step % period == 0) {
        double busy =
            sim->totals.working_seconds[SIM_GPU] - ago(sim, period)->working_seconds[SIM_GPU];
        sim->gpu_share = round(100 * busy / ((double)period * STEP_SECONDS)) / 100;
    }
}

static double read_watts(struct simulation *sim, int device, long steps)
{
    double joules = sim->totals.joules[device] - ago(sim, steps)->joules[device];
    double noise = sim->scenario->noise;
    double watts = joules / ((double)(steps < sim->step ? steps : sim->step) * STEP_SECONDS);
    return sim->scenario->has_no_meter ? NAN : watts * between(&sim->noise, 1 - noise, 1 + noise);
}

static wattif_snapshot sense(struct simulation *sim, long steps)
{
    const struct scenario *scenario = sim->scenario;
    const struct totals *before = ago(sim, steps);
    double seconds = (double)steps * STEP_SECONDS;
    double waiting =
        (sim->totals.working_seconds[SIM_GPU] - before->working_seconds[SIM_GPU]) / seconds;
    double seen = scenario->sees_waits ? 1 : NAN;
    wattif_snapshot snapshot = {
        .size = sizeof snapshot,
        .elapsed_seconds = sim->outcome.seconds,
        .interval_seconds = seconds,
        .cpu_cores = scenario->spins ? 1 : fmax(1 - waiting, 0),
        .spinning_cores = seen * scenario->spins * waiting,
        .waiting_threads = seen * waiting,
        .gpu_share = sim->gpu_share,
        .progress_per_s = seen * (floor(sim->totals.waits) - floor(before->waits)) / seconds,
        .cpu_watts = read_watts(sim, SIM_CPU, steps),
    };
    snapshot.gpu_watts =
        read_watts(sim, SIM_GPU, lround(scenario->gpu_meter_seconds / STEP_SECONDS));
    snapshot.watts = snapshot.cpu_watts + snapshot.gpu_watts;
    snapshot.state = policy_classify(&snapshot);
    return snapshot;
}

static void obey(struct simulation *sim, const wattif_policy_setup *setup,
                 const wattif_decision *decision)
{
    for (int d = 0; d < SIM_DEVICES; d++) {
        double hertz = decision->settings[clock_knobs[d]];
        double wanted =
            isnan(hertz) ? 1
                         : policy_nearest(setup->knobs[clock_knobs[d]], hertz) / highest_hertz[d];
        if (wanted != sim->wanted[d]) {
            // A change that is under way is redirected, not begun again.
            if (sim->wanted[d] == sim->clock[d]) {
                sim->due_seconds[d] =
                    sim->outcome.seconds + sim->scenario->devices[d].switch_seconds;
            }
            sim->wanted[d] = wanted;
            sim->outcome.switches++;
        }
    }
    sim->outcome.saw_no_drop |= strstr(decision->reason, "power did not drop") != NULL;
    sim->outcome.saw_slowing |= strstr(decision->reason, "progress dropped") != NULL;
}

static void take_estimate(const wattif_policy_report *report, const char *metric, double number,
                          const char *how)
{
    struct outcome *outcome = report->context;
    (void)how;
    *(strstr(metric, "joules") ? &outcome->claimed_joules : &outcome->admitted_seconds) = number;
}

static void take_warning(const wattif_policy_report *report, const char *sentence)
{
    ((struct outcome *)report->context)->has_warned = *sentence;
}

static void run_under(struct simulation *sim, const char *policy)
{
    double values[SIM_DEVICES][CLOCKS];
    wattif_knob_range ranges[POLICY_KNOBS] = {0};
    for (int d = 0; d < SIM_DEVICES; d++) {
        for (int i = 0; i < CLOCKS; i++) {
            values[d][i] =
                lowest_hertz[d] + (highest_hertz[d] - lowest_hertz[d]) * i / (CLOCKS - 1);
        }
        ranges[clock_knobs[d]] =
            (wattif_knob_range){sizeof *ranges, "clock", values[d], CLOCKS, highest_hertz[d], ""};
    }
    const wattif_knob_range *knobs[POLICY_KNOBS];
    double settings[POLICY_KNOBS];
    for (int k = 0; k < POLICY_KNOBS; k++) {
        knobs[k] = &ranges[k];
        settings[k] = NAN;
    }
    struct chosen_policy chosen = {0};
    wattif_error err;
    wattif_status status = policy_choose(policy, &chosen, &err);
    wattif_policy_setup setup = {sizeof setup, chosen.options, sim->scenario->max_slowdown,
                                 knobs,        POLICY_KNOBS,   ""};
    wattif_policy_plan plan = {.size = sizeof plan};
    if (status != WATTIF_OK || chosen.table.start(&setup, &plan, &err) != WATTIF_OK) {
        fprintf(stderr, "%s\n", err.text);
        abort();
    }
    long steps = lround((plan.interval_seconds > 0 ? plan.interval_seconds : 0.1) / STEP_SECONDS);
    wattif_decision decision = {.size = sizeof decision, .settings = settings};
    for (step(sim); !is_over(sim); step(sim)) {
        if (sim->step % steps == 0) {
            wattif_snapshot snapshot = sense(sim, steps);
            chosen.table.decide(plan.self, &snapshot, &decision);
            obey(sim, &setup, &decision);
        }
    }
    wattif_policy_report report = {sizeof report, take_estimate, take_warning, &sim->outcome};
    chosen.table.finish(plan.self, &report);
    policy_release(&chosen);
}

struct outcome simulate(const struct scenario *scenario, const char *policy)
{
    struct simulation sim = {
        .scenario = scenario,
        .phases = random_stream(scenario->seed, 1),
        .noise = random_stream(scenario->seed, 2),
        .clock = {1, 1},
        .power_share = {1, 1},
        .wanted = {1, 1},
        .outcome = {.claimed_joules = NAN, .admitted_seconds = NAN},
    };
    begin_phase(&sim, 0);
    if (policy) {
        run_under(&sim, policy);
    } else {
        work(&sim, INFINITY);
    }
    sim.outcome.joules = sim.totals.joules[SIM_CPU] + sim.totals.joules[SIM_GPU];
    return sim.outcome;
}
