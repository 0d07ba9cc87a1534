// SPDX-License-Identifier: BSD-3-Clause
// Follows one side's waits, measures what a low clock does in them, and charges for the worst case.
#include "energy/policies/side.h"

#include <math.h>
#include <string.h>

// RAPL is exact within milliseconds. A GPU or a power supply may report the last second's mean.
#define FAST_SAMPLE_SECONDS 0.09
#define SLOW_SAMPLE_SECONDS 0.45
#define SLOW_METER_SECONDS 1.1
// A smaller drop in power is not worth any risk, and a smaller one in progress is not believed.
#define LEAST_DROP_SHARE 0.02
// One wait that is longer by this share, beyond their spread, is proof enough.
#define GROSS_GROWTH 0.1
#define PATIENCE_SAMPLES 12
// A rest ends when the run is this many times as old, so all retries cost a bounded share of it.
#define REST_FACTOR 8

static double resolution_seconds(const struct side *side)
{
    return side->blind_seconds + SIDE_INTERVAL_SECONDS;
}

double side_stake_seconds(const struct side *side)
{
    return side->slowness * (resolution_seconds(side) + side->switch_seconds);
}

double side_suspected_seconds(const struct side *side)
{
    double growth = -evidence_drop(&side->wait_seconds, 0).likely - resolution_seconds(side);
    return fmax(growth, 0) * (double)(side->wait_seconds.low.count + 1);
}

double side_drag(const struct side *side)
{
    const struct evidence *work = &side->lessons[side->manner].work_share;
    return side->slowness * fmax(work->low.mean, work->full.mean / (1 - side->slowness));
}

static double proven_watts(const struct lesson *lesson)
{
    bool is_enough = lesson->watts.low.count >= LEAST_SAMPLES;
    return is_enough ? fmax(evidence_drop(&lesson->watts, 0).least, 0) : 0;
}

double side_saving_watts(const struct side *side)
{
    return proven_watts(&side->lessons[side->manner]);
}

double side_saved_joules(const struct side *side)
{
    double joules = side->banked_joules;
    for (enum manner manner = 0; manner < MANNERS; manner++) {
        joules += proven_watts(&side->lessons[manner]) * side->lessons[manner].low_seconds;
    }
    return joules;
}

static void restart_samples(struct side *side, double now_seconds)
{
    side->steady_from_seconds = now_seconds;
    side->filling = side->held = (struct sample){0};
}

void side_set_low(struct side *side, bool is_low, double now_seconds)
{
    if (is_low == side->is_low) {
        return;
    }
    side->is_low = is_low;
    side->was_low |= is_low;
    side->low_from_seconds = is_low ? now_seconds : side->low_from_seconds;
    side->slow_until_seconds = now_seconds + side->switch_seconds;
    restart_samples(side, now_seconds + side->switch_seconds);
}

// The program may have changed by the end of it, so all is then learnt anew.
static void rest(struct side *side, double now_seconds, const char *why)
{
    side->banked_joules = side_saved_joules(side);
    memset(side->lessons, 0, sizeof side->lessons);
    side->wait_seconds = (struct evidence){0};
    side->rest_until_seconds = now_seconds * REST_FACTOR;
    side->why_resting = why;
}

static void charge(struct side *side, const struct sight *sight)
{
    double start_seconds = sight->now_seconds - sight->seconds;
    double slow_until =
        side->is_low ? sight->now_seconds + side->switch_seconds : side->slow_until_seconds;
    double slow_seconds = fmax(fmin(slow_until, sight->now_seconds) - start_seconds, 0);
    double exposed_seconds = fmin(slow_seconds, fmin(sight->work_share, 1) * sight->seconds);
    if (side->waits && !sight->waits && side->was_low) {
        double earliest =
            side->blind_seconds > 0 ? start_seconds - side->blind_seconds : sight->now_seconds;
        exposed_seconds += fmax(slow_until - fmax(earliest, side->low_from_seconds), 0);
    }
    side->lost_seconds += side->slowness * exposed_seconds;
}

// If waits are longer with the clock low, it holds up the other side.
static void end_wait(struct side *side, double now_seconds)
{
    double seconds = now_seconds - side->wait_start_seconds;
    if (seconds <= side->blind_seconds + 2 * SIDE_INTERVAL_SECONDS) {
        return;
    }
    side->recent_seconds[side->wait_count++ % RECENT_WAITS] = seconds;
    evidence_add(&side->wait_seconds, side->was_low, seconds);
    // Waits that were low for longer have grown more, and that spread hides them among each other.
    struct evidence latest = {.full = side->wait_seconds.full};
    evidence_add(&latest, true, side->was_low ? seconds : NAN);
    if (evidence_drop(&side->wait_seconds, resolution_seconds(side)).most < 0 ||
        evidence_drop(&latest, resolution_seconds(side) + GROSS_GROWTH * latest.full.mean).most <
            0) {
        side->lost_seconds += side_suspected_seconds(side);
        rest(side, now_seconds, "progress dropped");
    }
}

static void judge(struct side *side, const struct lesson *lesson, double now_seconds)
{
    if (lesson->watts.low.count < LEAST_SAMPLES) {
        return;
    }
    double progress = lesson->progress.full.mean;
    struct drop slowing = evidence_drop(&lesson->progress, LEAST_DROP_SHARE * progress);
    struct drop saving = evidence_drop(&lesson->watts, 0);
    double least_watts = LEAST_DROP_SHARE * lesson->watts.full.mean;
    if (slowing.least > 0) {
        side->lost_seconds += slowing.likely / progress * lesson->low_seconds;
        rest(side, now_seconds, "progress dropped");
    } else if (saving.most < least_watts ||
               (lesson->watts.low.count >= PATIENCE_SAMPLES && !(saving.least > 0))) {
        rest(side, now_seconds, "power did not drop");
    }
}

static void learn(struct side *side, const struct sight *sight)
{
    struct lesson *lesson = &side->lessons[side->manner];
    double steady_seconds = sight->now_seconds - sight->seconds - side->steady_from_seconds;
    lesson->low_seconds += side->is_low && steady_seconds >= 0 ? sight->seconds : 0;
    if (steady_seconds < (sight->is_meter_slow ? SLOW_METER_SECONDS : 0)) {
        return;
    }
    side->filling.seconds += sight->seconds;
    side->filling.joules += sight->watts * sight->seconds;
    side->filling.work_seconds += sight->work_share * sight->seconds;
    side->filling.progress += sight->progress * sight->seconds;
    if (side->filling.seconds <
        (sight->is_meter_slow ? SLOW_SAMPLE_SECONDS : FAST_SAMPLE_SECONDS)) {
        return;
    }
    struct sample sample = side->held;
    side->held = side->filling;
    side->filling = (struct sample){0};
    if (sample.seconds > 0) {
        evidence_add(&lesson->watts, side->is_low, sample.joules / sample.seconds);
        evidence_add(&lesson->progress, side->is_low, sample.progress / sample.seconds);
        evidence_add(&lesson->work_share, side->is_low, sample.work_seconds / sample.seconds);
        judge(side, lesson, sight->now_seconds);
    }
}

void side_observe(struct side *side, const struct sight *sight)
{
    charge(side, sight);
    if (side->waits && !sight->waits) {
        end_wait(side, sight->now_seconds);
    } else if (sight->waits && !side->waits) {
        side->wait_start_seconds = sight->now_seconds;
        side->was_low = false;
    }
    if (sight->waits && side->waits && sight->manner == side->manner) {
        learn(side, sight);
    } else {
        restart_samples(side, sight->now_seconds);
    }
    side->waits = sight->waits;
    side->manner = sight->manner;
}
