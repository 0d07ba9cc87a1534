// SPDX-License-Identifier: BSD-3-Clause
// Gathers intervals into batches of enough tasks, and keeps a sample for each number of workers.
#include "share/speeds.h"

#include <math.h>

// Work shows only when a task ends, so a batch is off by up to one task for each worker.
static const double BATCH_TASKS_PER_WORKER = 5;
static const double SAME_WORKERS = 1.12; // ratios below which two numbers are taken as one
static const double SAME_SPEED = 1.3;
static const double OTHER_WORKERS = 1.25; // a ratio that starts a new batch
static const double REMEMBERED_BATCHES = 4;

enum { SETTLING_INTERVALS = 4 }; // the old task may be much longer than the new ones
enum { BATCH_INTERVALS = 10 };
enum { MOST_RESTARTS = 4 }; // where the busy workers keep changing, a batch takes their mean

static double ratio(double a, double b)
{
    return a > b ? a / b : b / a;
}

// The code has entered another phase, of which the samples say nothing.
static void forget_phase(speed_history *history, int kind)
{
    for (size_t i = history->sample_count; i-- > 0;) {
        if (history->samples[i].busy_workers[kind] > 0) {
            history->samples[i] = history->samples[--history->sample_count];
        }
    }
}

// Within a phase, more workers are no faster each, and no slower together.
static bool contradicts(const wattif_speed_sample *sample, int kind, double workers, double speed)
{
    double same_each = sample->speeds[kind];
    double same_together = same_each * sample->busy_workers[kind] / workers;
    if (speed > SAME_SPEED * fmax(same_each, same_together)) {
        return workers * SAME_WORKERS > sample->busy_workers[kind];
    }
    // Workers that hinder each other are slower together, so only the same number is evidence.
    return speed * SAME_SPEED < fmin(same_each, same_together) &&
           workers < sample->busy_workers[kind] * SAME_WORKERS;
}

// The sample of about so many workers; an empty one, in place of the oldest, if there is none.
static wattif_speed_sample *sample_for(speed_history *history, int kind, double workers)
{
    wattif_speed_sample *oldest = NULL;
    int count = 0;
    for (size_t i = 0; i < history->sample_count; i++) {
        wattif_speed_sample *sample = &history->samples[i];
        if (sample->busy_workers[kind] <= 0) {
            continue;
        }
        if (ratio(sample->busy_workers[kind], workers) < SAME_WORKERS) {
            return sample;
        }
        count++;
        if (!oldest || sample->age_seconds > oldest->age_seconds) {
            oldest = sample;
        }
    }
    wattif_speed_sample *sample =
        count < SPEED_SAMPLES ? &history->samples[history->sample_count++] : oldest;
    *sample = (wattif_speed_sample){0};
    for (int other = 0; other < WATTIF_WORKER_KINDS; other++) {
        sample->speeds[other] = other == kind ? 0 : NAN;
    }
    return sample;
}

static void keep_batch(speed_history *history, int kind)
{
    const struct speed_batch *batch = &history->batches[kind];
    double workers = fmax(1, batch->busy_seconds / batch->seconds);
    double speed = batch->work / batch->busy_seconds;
    for (size_t i = 0; i < history->sample_count; i++) {
        const wattif_speed_sample *sample = &history->samples[i];
        if (sample->busy_workers[kind] > 0 && contradicts(sample, kind, workers, speed)) {
            forget_phase(history, kind);
            break;
        }
    }
    wattif_speed_sample *sample = sample_for(history, kind, workers);
    double weight =
        fmax(batch->seconds / (batch->seconds + sample->seconds), 1 / REMEMBERED_BATCHES);
    sample->busy_workers[kind] += weight * (workers - sample->busy_workers[kind]);
    sample->speeds[kind] += weight * (speed - sample->speeds[kind]);
    sample->seconds += batch->seconds;
    sample->age_seconds = 0;
    history->levels[kind] =
        (struct speed_level){.workers = workers, .intervals = SETTLING_INTERVALS};
    history->speeds[kind] = sample->speeds[kind];
}

static bool has_samples(const speed_history *history, int kind)
{
    for (size_t i = 0; i < history->sample_count; i++) {
        if (history->samples[i].busy_workers[kind] > 0) {
            return true;
        }
    }
    return false;
}

// A worker that has moved ends its old task first, so for one round of tasks work and busy time go
// to different contexts. That would look like poor scaling, and is left out.
static bool is_settled(speed_history *history, const speed_interval *interval, int kind)
{
    struct speed_level *level = &history->levels[kind];
    double workers = fmax(1, interval->busy_seconds[kind] / interval->seconds);
    if (level->restarts < MOST_RESTARTS && ratio(workers, level->workers) > OTHER_WORKERS) {
        level->unsettled_tasks = fmax(workers, level->workers);
        level->workers = workers;
        level->restarts++;
        level->intervals = 0;
        history->batches[kind] = (struct speed_batch){0};
    }
    if (level->unsettled_tasks <= 0 && level->intervals >= SETTLING_INTERVALS) {
        return true;
    }
    // A batch starts as tasks end, as it ends.
    level->intervals += level->intervals < SETTLING_INTERVALS - !(interval->tasks[kind] > 0);
    level->unsettled_tasks = fmin(level->unsettled_tasks, 2 * workers) - interval->tasks[kind];
    return false;
}

static void observe_kind(speed_history *history, const speed_interval *interval, int kind)
{
    struct speed_batch *batch = &history->batches[kind];
    if (!(interval->busy_seconds[kind] > 0)) {
        *batch = (struct speed_batch){0};
        history->levels[kind] = (struct speed_level){0};
        return;
    }
    if (!is_settled(history, interval, kind)) {
        return;
    }
    batch->seconds += interval->seconds;
    batch->work += interval->work[kind];
    batch->tasks += interval->tasks[kind];
    batch->busy_seconds += interval->busy_seconds[kind];
    if (!(interval->work[kind] > 0)) {
        return; // a batch that ends as tasks end has the least error
    }
    if (batch->seconds >= BATCH_INTERVALS * interval->seconds &&
        batch->tasks >= BATCH_TASKS_PER_WORKER * fmax(1, batch->busy_seconds / batch->seconds)) {
        keep_batch(history, kind);
        *batch = (struct speed_batch){0};
    } else if (!has_samples(history, kind)) {
        history->speeds[kind] = batch->work / batch->busy_seconds; // rough, but better than none
    }
}

void speeds_observe(speed_history *history, const speed_interval *interval)
{
    if (!(interval->seconds > 0)) {
        return;
    }
    for (size_t i = 0; i < history->sample_count; i++) {
        history->samples[i].age_seconds += interval->seconds;
    }
    for (int kind = 0; kind < WATTIF_WORKER_KINDS; kind++) {
        observe_kind(history, interval, kind);
    }
}

void speeds_show(const speed_history *history, wattif_context_view *view)
{
    for (int kind = 0; kind < WATTIF_WORKER_KINDS; kind++) {
        view->speeds[kind] = history->speeds[kind] > 0 ? history->speeds[kind] : NAN;
    }
    view->samples = history->samples;
    view->sample_count = history->sample_count;
}
