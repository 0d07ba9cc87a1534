// SPDX-License-Identifier: BSD-3-Clause
// What the adaptive policy knows of one side, the CPUs or the GPUs: its waits, what a low clock
// does in them, and the most that this has cost.
#ifndef WATTIF_ENERGY_POLICIES_SIDE_H
#define WATTIF_ENERGY_POLICIES_SIDE_H

#include "energy/policies/evidence.h"
#include "energy/policies/policies.h"

#define SIDE_INTERVAL_SECONDS 0.05
enum { RECENT_WAITS = 4, LEAST_SAMPLES = 3 };

// A CPU that spins draws other power than one that sleeps.
enum manner { MANNER_IDLE, MANNER_SPINNING, MANNERS };

// One interval, as it bears on a side.
struct sight {
    double now_seconds;
    double seconds;
    bool waits;
    enum manner manner;
    double work_share;
    double watts;
    bool is_meter_slow;
    double progress; // anything that falls when the other side is held up
};

struct sample {
    double seconds;
    double joules;
    double work_seconds;
    double progress;
};

struct lesson {
    struct evidence watts;
    struct evidence progress;
    struct evidence work_share;
    double low_seconds;
};

// Set the first four and zero the rest.
struct side {
    wattif_knob knob;
    double switch_seconds; // until a new clock holds
    double blind_seconds;  // for which it may work before that shows
    double slowness;       // the share of its working time that the low clock can waste

    bool waits;
    enum manner manner;
    double wait_start_seconds;
    bool was_low; // in this wait
    size_t wait_count;
    double recent_seconds[RECENT_WAITS];

    bool is_low;
    double low_from_seconds;
    double slow_until_seconds; // once it has been raised
    double steady_from_seconds;

    struct sample filling;
    struct sample held; // until the next shows that no work had begun in it
    struct lesson lessons[MANNERS];
    struct evidence wait_seconds;

    double rest_until_seconds;
    const char *why_resting;
    double banked_joules; // from lessons that were forgotten
    double lost_seconds;
};

void side_observe(struct side *side, const struct sight *sight);
void side_set_low(struct side *side, bool is_low, double now_seconds);

// What it would cost if work came at the worst moment.
double side_stake_seconds(const struct side *side);

// By how much the low clock seems to have stretched its waits, with one more to come.
double side_suspected_seconds(const struct side *side);

// The share of the time that the low clock wastes on the little work that there is in a wait.
double side_drag(const struct side *side);

// The least that the low clock saves in the present manner; 0 unless that is proven.
double side_saving_watts(const struct side *side);
double side_saved_joules(const struct side *side);

#endif
