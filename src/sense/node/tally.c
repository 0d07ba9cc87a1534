// SPDX-License-Identifier: BSD-3-Clause
// Turns a meter's readings into joules, and says how far they can be trusted.
#include "sense/node/tally.h"

#include <math.h>

#include "base/units.h"
#include "sense/node/source.h"

// More than any processor draws, so that a counter is read twice in its shortest turn.
#define MOST_WATTS 1000.0
#define LEAST_PERIOD_SECONDS 0.01
// Sensors of power update about this often.
#define POWER_PERIOD_SECONDS 0.1
// For a counter that is dear to read, or whose fall would cost the time since the last reading.
#define COUNTER_PERIOD_SECONDS 1.0
// A shorter silence is the scheduler's doing, and no real counter turns in it.
#define STOPPED_SECONDS 10.0
#define AGREEMENT 0.15

double tally_period_seconds(const struct meter *meter)
{
    if (meter->watts.read) {
        return POWER_PERIOD_SECONDS;
    }
    if (meter->range_joules > 0) {
        return MAX(LEAST_PERIOD_SECONDS, meter->range_joules / (2 * MOST_WATTS));
    }
    return meter->joules.read ? COUNTER_PERIOD_SECONDS : INFINITY;
}

static void lose(struct tally *tally, double seconds, const char *why)
{
    tally->lost_seconds += seconds;
    tally->loss = seconds > 0 ? why : tally->loss;
}

static void read_counter(struct tally *tally, double now_seconds, bool is_last)
{
    double joules = sensor_read(&tally->meter->joules);
    double range = tally->meter->range_joules;
    double seconds = now_seconds - tally->counter.seconds;
    double step = joules - tally->counter.number;
    if (!(joules >= 0)) {
        lose(tally, is_last ? seconds : 0, "could not be read at the end");
        return;
    }
    if (isnan(step)) {
        lose(tally, seconds, "could not be read at the start");
    } else if (step < 0 && !(range + step >= 0)) {
        lose(tally, seconds, range == 0 ? "was reset" : "wrapped, and its range is not known");
    } else {
        tally->counted_joules += step < 0 ? range + step : step;
        if (range > 0 && seconds > MAX(STOPPED_SECONDS, range / MOST_WATTS)) {
            lose(tally, seconds, "went unread for so long that it may have wrapped unseen");
        }
    }
    tally->counter = (struct reading){joules, now_seconds};
}

// By trapezoids. At either end of the run, a reading that fails is taken to equal its neighbour.
static void read_power(struct tally *tally, double now_seconds, bool is_last)
{
    double watts = sensor_read(&tally->meter->watts);
    if (!(watts >= 0)) {
        watts = is_last ? tally->power.number : NAN;
    }
    if (!isnan(watts)) {
        double before = isnan(tally->power.number) ? watts : tally->power.number;
        tally->integrated_joules += (before + watts) / 2 * (now_seconds - tally->power.seconds);
        tally->power = (struct reading){watts, now_seconds};
    }
}

void tally_read(struct tally *tally, double now_seconds, bool is_last)
{
    const struct meter *meter = tally->meter;
    bool counter_is_due = is_last || !meter->watts.read || isnan(tally->counter.number) ||
                          now_seconds - tally->counter.seconds >= COUNTER_PERIOD_SECONDS;
    if (meter->joules.read && counter_is_due) {
        read_counter(tally, now_seconds, is_last);
    }
    read_power(tally, now_seconds, is_last);
    tally->end_seconds = now_seconds;
}

struct tally tally_start(const struct meter *meter, double now_seconds)
{
    struct tally tally = {
        .meter = meter,
        .start_seconds = now_seconds,
        .counter = {NAN, now_seconds},
        .power = {NAN, now_seconds},
        .plotted_seconds = now_seconds,
    };
    tally_read(&tally, now_seconds, false);
    return tally;
}

double tally_take_watts(struct tally *tally)
{
    bool by_power = tally->meter->watts.read;
    double joules = by_power ? tally->integrated_joules : tally->counted_joules;
    double seconds = by_power ? tally->power.seconds : tally->counter.seconds - tally->lost_seconds;
    if (seconds - tally->plotted_seconds < 1e-6) {
        return NAN;
    }
    double watts = (joules - tally->plotted_joules) / (seconds - tally->plotted_seconds);
    tally->plotted_joules = joules;
    tally->plotted_seconds = seconds;
    return watts;
}

static struct energy counted_energy(const struct tally *tally, struct notes *warnings)
{
    const struct meter *meter = tally->meter;
    struct energy energy = {tally->counted_joules, SOURCE_MEASURED, {""}};
    double seconds = tally->end_seconds - tally->start_seconds;
    double integrated = tally->integrated_joules;
    if (tally->loss) {
        energy.source = SOURCE_ESTIMATED;
        energy.note =
            reason_format("the counter of %s %s, so up to %s are missing", meter->name.text,
                          tally->loss, format_seconds(tally->lost_seconds).text);
        notes_add(warnings, "%s", energy.note.text);
    } else if (integrated > 0 && seconds >= meter->trust_seconds &&
               fabs(integrated - energy.joules) > AGREEMENT * MAX(integrated, energy.joules)) {
        notes_add(warnings,
                  "the energy counter of %s gives %.0f J, but its power adds up to %.0f J; "
                  "the counter is reported",
                  meter->name.text, energy.joules, integrated);
    }
    return energy;
}

static struct reason why_none(const struct tally *tally)
{
    const struct meter *meter = tally->meter;
    if (*meter->fault.text) {
        return meter->fault;
    }
    if (!meter->joules.read) {
        return reason_format("%s reported no power", meter->name.text);
    }
    if (tally->loss) {
        return reason_format("the counter of %s %s", meter->name.text, tally->loss);
    }
    bool is_short = tally->end_seconds - tally->start_seconds < meter->trust_seconds;
    return reason_format("the counter of %s did not move, so %s", meter->name.text,
                         is_short ? "the run was too short for it, or it is no meter"
                                  : "it is no meter (as in a virtual machine)");
}

struct energy tally_energy(const struct tally *tally, struct notes *warnings)
{
    if (tally->counted_joules > 0 && !(tally->loss && tally->integrated_joules > 0)) {
        return counted_energy(tally, warnings);
    }
    if (tally->integrated_joules > 0) {
        const char *why = !tally->meter->joules.read ? "is lacking"
                          : tally->loss              ? tally->loss
                                                     : "did not move";
        return (struct energy){
            tally->integrated_joules, SOURCE_ESTIMATED,
            reason_format("integrated from samples of power, as the energy counter of %s %s",
                          tally->meter->name.text, why)};
    }
    return (struct energy){NAN, SOURCE_UNAVAILABLE, why_none(tally)};
}
