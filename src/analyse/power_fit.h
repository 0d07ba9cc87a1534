// SPDX-License-Identifier: BSD-3-Clause
// Fitting a node's power, and how time follows the clock, to measurements.
#ifndef WATTIF_ANALYSE_POWER_FIT_H
#define WATTIF_ANALYSE_POWER_FIT_H

// With x the clock as a share of the nominal one:
//   joules = node * host seconds + (core * computing + waiting core * waiting) * x^exponent
//   computing = a constant of the work * (1 - share + share / x)

#include <stddef.h>

enum { POWER_MOST_SAMPLES = 500 };
#define POWER_USUAL_EXPONENT 2.0

struct power_sample {
    double joules;
    double host_seconds;
    double computing_seconds; // CPU time, summed over the cores
    double waiting_seconds;   // the same inside MPI
    double hertz;             // NAN in all samples, or in none
    size_t work;              // below the count of samples; equal where they did the same work
};

// What the samples do not determine is NAN, and the rest is fitted as if the cores drew nothing,
// a waiting core as much as a computing one, or the exponent were the usual one.
struct power_fit {
    double nominal_hertz;
    double node_watts;
    double core_watts;
    double waiting_watts;
    double exponent;
    double clocked_share;
    double least_hertz; // among the samples
    double most_hertz;
    // Of the samples' joules, as shares. NAN if there are no more samples than fitted figures.
    double rms_error;
    double worst_error;
};

// Takes from 1 to POWER_MOST_SAMPLES. A `nominal_hertz` of NAN means the highest clock among them.
struct power_fit power_fit(const struct power_sample *samples, size_t count, double nominal_hertz);

// What the fit makes of a sample's times and clock.
double power_fit_joules(const struct power_fit *fit, const struct power_sample *sample);

#endif
