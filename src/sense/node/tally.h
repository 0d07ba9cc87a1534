// SPDX-License-Identifier: BSD-3-Clause
// The energy of one meter over a run, from readings of its counter and its power.
#ifndef WATTIF_SENSE_NODE_TALLY_H
#define WATTIF_SENSE_NODE_TALLY_H

#include "record/run.h"
#include "sense/node/node.h"

// The last reading that succeeded.
struct reading {
    double number; // NAN before the first
    double seconds;
};

struct tally {
    const struct meter *meter;
    double start_seconds;
    double end_seconds;

    struct reading counter;
    double counted_joules;
    double lost_seconds; // in which the counter's progress is not known
    const char *loss;    // why

    struct reading power;
    double integrated_joules;

    // Where the series has got to.
    double plotted_joules;
    double plotted_seconds;
};

// Takes the first readings.
struct tally tally_start(const struct meter *meter, double now_seconds);
void tally_read(struct tally *tally, double now_seconds, bool is_last);

// The longest time between readings that loses nothing.
double tally_period_seconds(const struct meter *meter);

// The power since this was last asked; NAN if nothing is known of that time.
double tally_take_watts(struct tally *tally);

struct energy {
    double joules; // NAN if it is unavailable
    enum source source;
    struct reason note;
};

// Adds to `warnings` what casts doubt on the result.
struct energy tally_energy(const struct tally *tally, struct notes *warnings);

#endif
