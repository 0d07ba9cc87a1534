// SPDX-License-Identifier: BSD-3-Clause
// A node with a CPU and a GPU, and a program that uses them in turn, in virtual time.
#ifndef WATTIF_TESTS_POLICIES_SIMULATION_H
#define WATTIF_TESTS_POLICIES_SIMULATION_H

#include <stdbool.h>
#include <stdint.h>

enum { SIM_CPU, SIM_GPU, SIM_DEVICES };

struct device {
    double phase_seconds; // at the full clock
    double clocked_share; // of that time, which stretches with the clock
    double switch_seconds;
    // It draws static_watts, and one of the others times the share of the full clock to a power.
    double static_watts;
    double working_watts;
    double waiting_watts;
    double exponent;
};

struct scenario {
    uint64_t seed;
    struct device devices[SIM_DEVICES];
    int rounds;
    double jitter;              // a phase is up to this share longer or shorter
    bool spins;                 // the CPU, while it waits
    bool sees_waits;            // CUPTI reports them
    double kernel_seconds;      // between synchronising calls; 0 for one in each phase
    double launch_share;        // of the GPU's phase, in which it waits for the CPU to launch them
    double coupling;            // the share of the GPU's phase that stretches with the CPU's clock
    double utilisation_seconds; // between the GPU's updates
    double gpu_meter_seconds;   // over which its power is averaged
    double noise;               // of the meters, as a share
    bool has_no_meter;
    double max_slowdown;
};

struct outcome {
    double seconds;
    double joules;
    int switches;
    double claimed_joules; // NAN if it claims none
    double admitted_seconds;
    bool has_warned;
    bool saw_no_drop;
    bool saw_slowing;
};

// Phases last from `shortest` to `longest` seconds, and vary by up to `most_jitter` within a run.
struct scenario scenario_draw(uint64_t seed, double shortest, double longest, double most_jitter);

// Under the product's own code for that policy, or with NULL, none.
struct outcome simulate(const struct scenario *scenario, const char *policy);

#endif
