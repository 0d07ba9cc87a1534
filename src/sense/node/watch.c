// SPDX-License-Identifier: BSD-3-Clause
// Reads each meter and gauge when it is due, and keeps their series.
#include "sense/node/watch.h"

#include <math.h>
#include <stdlib.h>

#define LEAST_INTERVAL_SECONDS 0.001
#define MOST_WAIT_SECONDS 3600.0

// A gauge's, or the power of a meter.
struct track {
    double due_seconds;
    struct series series;
};

struct watch {
    const struct node *node;
    double interval_seconds; // between two points of a series
    double step_seconds;     // between two readings of the meters; it divides the interval
    double start_seconds;
    double due_seconds;
    double busy_seconds;
    struct tally *tallies;
    struct track *powers;
    struct track *gauges;
};

static void watch_free(struct watch *watch)
{
    free(watch->tallies);
    free(watch->powers);
    free(watch->gauges);
    free(watch);
}

// What is due within half a step is taken now, so that one waking serves all.
static bool take_turn(const struct watch *watch, struct track *track, double now_seconds,
                      double least_seconds)
{
    if (now_seconds < track->due_seconds - watch->step_seconds / 2) {
        return false;
    }
    track->due_seconds = now_seconds + MAX(watch->interval_seconds, least_seconds);
    return true;
}

static void plot(struct track *track, double now_seconds, double sample)
{
    if (!isnan(sample)) {
        series_add(&track->series, now_seconds, sample);
    }
}

static void sample_gauges(struct watch *watch, double now_seconds, bool is_last)
{
    for (size_t i = 0; i < watch->node->gauges.count; i++) {
        const struct gauge *gauge = &watch->node->gauges.items[i];
        struct track *track = &watch->gauges[i];
        if (take_turn(watch, track, now_seconds, gauge->least_seconds) ||
            (is_last && track->series.count == 0)) {
            plot(track, now_seconds, sensor_read(&gauge->sensor));
        }
    }
}

static void sample_meters(struct watch *watch, double now_seconds, bool is_last)
{
    for (size_t i = 0; i < watch->node->meters.count; i++) {
        struct track *track = &watch->powers[i];
        tally_read(&watch->tallies[i], now_seconds, is_last);
        // A sliver at the end would show a counter's steps as a peak of power.
        if (take_turn(watch, track, now_seconds, 0) || (is_last && track->series.count == 0)) {
            plot(track, now_seconds, tally_take_watts(&watch->tallies[i]));
        }
    }
}

struct watch *watch_start(const struct node *node, double interval_seconds, double now_seconds)
{
    struct watch *watch = calloc(1, sizeof *watch);
    if (!watch) {
        return NULL;
    }
    watch->tallies = calloc(node->meters.count + 1, sizeof *watch->tallies);
    watch->powers = calloc(node->meters.count + 1, sizeof *watch->powers);
    watch->gauges = calloc(node->gauges.count + 1, sizeof *watch->gauges);
    if (!watch->tallies || !watch->powers || !watch->gauges) {
        watch_free(watch);
        return NULL;
    }
    watch->node = node;
    watch->interval_seconds = MAX(interval_seconds, LEAST_INTERVAL_SECONDS);
    double period_seconds = MOST_WAIT_SECONDS;
    for (size_t i = 0; i < node->meters.count; i++) {
        double own_seconds = tally_period_seconds(&node->meters.items[i]);
        period_seconds = MIN(period_seconds, own_seconds);
    }
    watch->step_seconds = watch->interval_seconds / ceil(watch->interval_seconds / period_seconds);
    watch->start_seconds = now_seconds;
    watch->due_seconds = now_seconds + watch->step_seconds;
    for (size_t i = 0; i < node->meters.count; i++) {
        watch->tallies[i] = tally_start(&node->meters.items[i], now_seconds);
        watch->powers[i].due_seconds = now_seconds + watch->interval_seconds;
    }
    watch->busy_seconds = sensor_read(&node->busy_seconds);
    sample_gauges(watch, now_seconds, false);
    return watch;
}

double watch_tick(struct watch *watch, double now_seconds)
{
    if (now_seconds >= watch->due_seconds - watch->step_seconds / 10) {
        sample_meters(watch, now_seconds, false);
        sample_gauges(watch, now_seconds, false);
        watch->due_seconds += watch->step_seconds;
        if (watch->due_seconds < now_seconds + watch->step_seconds / 2) {
            watch->due_seconds = now_seconds + watch->step_seconds;
        }
    }
    return watch->due_seconds - now_seconds;
}

bool watch_finish(struct watch *watch, double now_seconds, const char *host, struct run *piece)
{
    const struct node *node = watch->node;
    struct scope scope = scope_of_host(host);
    sample_meters(watch, now_seconds, true);
    double busy_seconds = sensor_read(&node->busy_seconds) - watch->busy_seconds;
    sample_gauges(watch, now_seconds, true);

    run_measured(piece, scope, "watched_seconds", now_seconds - watch->start_seconds);
    if (busy_seconds >= 0) {
        run_measured(piece, scope, "busy_cpu_seconds", busy_seconds);
    } else {
        run_unavailable(piece, scope, "busy_cpu_seconds", "/proc/stat cannot be read");
    }
    bool is_beyond_gpus = energy_report(node, watch->tallies, host, piece);
    for (size_t i = 0; i < node->meters.count; i++) {
        const char *meter = node->meters.items[i].name.text;
        if (!isnan(run_number(piece, scope_part(scope, PART_METER, meter), "energy_joules"))) {
            const struct series *series = &watch->powers[i].series;
            run_add_series(piece, host, meter, "power_watts", series->points, series->count);
        }
    }
    for (size_t i = 0; i < node->gauges.count; i++) {
        const struct gauge *gauge = &node->gauges.items[i];
        const struct series *series = &watch->gauges[i].series;
        run_add_series(piece, host, gauge->device.text, gauge->name, series->points, series->count);
    }
    watch_free(watch);
    return is_beyond_gpus;
}
