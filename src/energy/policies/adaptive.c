// SPDX-License-Identifier: BSD-3-Clause
// The adaptive policy: lowers the side that waits, for as long as two accounts allow it.
//
// Time is lost when work comes while the clock is low. The worst case of that is charged against
// the slowdown, and at the highest power against the joules that were measured to be saved. Where
// waits recur, the clock goes up before their end, and nothing is charged.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "energy/policies/side.h"

// The share of the energy used so far that may be risked to find out whether there is a saving.
#define RISKED_SHARE 0.002
// What a low clock can be counted on to save of a spinning CPU's power, before it has been tried.
#define SPINNING_SAVING_SHARE 0.1
#define NEGLIGIBLE_WATTS 0.05
#define TRIAL_SECONDS 2.0
// Waits recur if the longest of the recent ones is within this factor of the shortest.
#define RECURRING_FACTOR 1.5
// A GPU's utilisation is renewed as seldom as once a second, and read every tenth.
#define GPU_BLIND_SECONDS 1.2
// With room above what is reported for either: 0.5 to 1.5 ms, and 5 to some hundred ms.
#define CPU_SWITCH_SECONDS 0.01
#define GPU_SWITCH_SECONDS 0.25

enum { CPU, GPU, SIDES };

struct adaptive {
    const wattif_policy_setup *setup;
    struct side sides[SIDES];
    double joules;
    double most_watts;
    bool cpu_worked;
};

static double lost_seconds(const struct adaptive *adaptive)
{
    return adaptive->sides[CPU].lost_seconds + adaptive->sides[GPU].lost_seconds;
}

static double balance_joules(const struct adaptive *adaptive)
{
    return side_saved_joules(&adaptive->sides[CPU]) + side_saved_joules(&adaptive->sides[GPU]) -
           lost_seconds(adaptive) * adaptive->most_watts;
}

static void observe(struct adaptive *adaptive, const wattif_snapshot *now)
{
    double working_cores = policy_working_cores(now);
    bool cpu_works = !(working_cores < WAITING_SHARE);
    // A CPU that stops has often just given the GPU work, which its utilisation will show late.
    bool gpu_waits = now->state == WATTIF_STATE_GPU_IDLE ||
                     (now->state == WATTIF_STATE_IDLE && !adaptive->cpu_worked);
    adaptive->cpu_worked = cpu_works;
    struct sight cpu = {
        .now_seconds = now->elapsed_seconds,
        .seconds = now->interval_seconds,
        .waits = !cpu_works,
        .manner = now->state == WATTIF_STATE_CPU_SPINNING ? MANNER_SPINNING : MANNER_IDLE,
        .work_share = working_cores,
        .watts = isnan(now->cpu_watts) ? now->watts : now->cpu_watts,
        .is_meter_slow = isnan(now->cpu_watts),
        .progress = isnan(now->progress_per_s) ? now->gpu_share : now->progress_per_s,
    };
    struct sight gpu = {
        .now_seconds = now->elapsed_seconds,
        .seconds = now->interval_seconds,
        .waits = gpu_waits,
        .work_share = now->gpu_share,
        .watts = isnan(now->gpu_watts) ? now->watts : now->gpu_watts,
        .is_meter_slow = true,
        .progress = working_cores,
    };
    side_observe(&adaptive->sides[CPU], &cpu);
    side_observe(&adaptive->sides[GPU], &gpu);
    adaptive->joules += fmax(now->watts, 0) * now->interval_seconds;
    adaptive->most_watts = fmax(adaptive->most_watts, now->watts);
}

// Both count from the start of the present wait.
struct forecast {
    double safe_seconds;   // a clock raised by then is up before it ends; NAN if waits do not recur
    double likely_seconds; // its end
};

static struct forecast foresee(const struct side *side, double age_seconds)
{
    double shortest = INFINITY;
    double longest = 0;
    double mean = 0;
    size_t count = MIN(side->wait_count, RECENT_WAITS);
    for (size_t i = 0; i < count; i++) {
        shortest = fmin(shortest, side->recent_seconds[i]);
        longest = fmax(longest, side->recent_seconds[i]);
        mean += side->recent_seconds[i] / (double)count;
    }
    if (count < 2 || longest > RECURRING_FACTOR * shortest ||
        age_seconds > RECURRING_FACTOR * longest + side->blind_seconds) {
        // A wait of which nothing else is known will last as long again.
        return (struct forecast){NAN, fmax(mean, 2 * age_seconds)};
    }
    double doubt_seconds = longest - shortest + side->blind_seconds + 2 * SIDE_INTERVAL_SECONDS;
    return (struct forecast){shortest - doubt_seconds - side->switch_seconds, mean};
}

// Some waits are left alone, to compare the others with: two early on, and then ever rarer ones.
static bool is_control(const struct side *side, bool recurs)
{
    if (side->wait_seconds.low.count > 0 && side->wait_seconds.full.count < 2) {
        return true;
    }
    return recurs && side->wait_count >= 8 && (side->wait_count & (side->wait_count - 1)) == 0;
}

static bool fits_slowdown(const struct adaptive *adaptive, const struct side *side,
                          double now_seconds)
{
    double lost = lost_seconds(adaptive);
    for (const struct side *each = adaptive->sides; each < adaptive->sides + SIDES; each++) {
        bool is_at_stake = each == side || (each->waits && each->was_low);
        lost += side_suspected_seconds(each) + (is_at_stake ? side_stake_seconds(each) : 0);
    }
    return lost <= adaptive->setup->max_slowdown * (now_seconds - lost);
}

// A wait has some work too, such as launching kernels. What a low clock saves on a side that sleeps
// may be nothing at all, so a trial that is sure to cost time is paid from earlier savings.
static bool outweighs_drag(const struct adaptive *adaptive, const struct side *side)
{
    double drag_watts = side_drag(side) * adaptive->most_watts;
    if (side_saving_watts(side) > 0) {
        return side_saving_watts(side) > drag_watts;
    }
    if (side->manner == MANNER_SPINNING) {
        return SPINNING_SAVING_SHARE * side->lessons[side->manner].watts.full.mean > drag_watts;
    }
    return drag_watts < NEGLIGIBLE_WATTS || balance_joules(adaptive) > drag_watts * TRIAL_SECONDS;
}

// Why the clock should not be low when the wait may end at any moment, or NULL.
static const char *objection_to_risk(const struct adaptive *adaptive, const struct side *side,
                                     struct forecast forecast, double age_seconds)
{
    bool recurs = !isnan(forecast.safe_seconds);
    double stake_joules = side_stake_seconds(side) * adaptive->most_watts;
    double saving_watts = side_saving_watts(side);
    double from_seconds = side->is_low ? fmax(side->low_from_seconds - side->wait_start_seconds,
                                              forecast.safe_seconds)
                                       : age_seconds;
    bool is_trial = !recurs && saving_watts == 0;
    if (!is_trial && saving_watts * (forecast.likely_seconds - from_seconds) < stake_joules) {
        return "the wait will end too soon";
    }
    double credit_joules = recurs ? 0 : RISKED_SHARE * adaptive->joules;
    return balance_joules(adaptive) + credit_joules < stake_joules
               ? "the saving so far does not cover the risk"
               : NULL;
}

// Why a side that waits should have its full clock, or NULL.
static const char *objection(const struct adaptive *adaptive, const struct side *side,
                             double now_seconds)
{
    double age_seconds = now_seconds - side->wait_start_seconds;
    struct forecast forecast = foresee(side, age_seconds);
    if (adaptive->most_watts == 0) {
        return "there is no meter";
    }
    if (now_seconds < side->rest_until_seconds) {
        return side->why_resting;
    }
    if (age_seconds < side->blind_seconds + SIDE_INTERVAL_SECONDS / 2) {
        return "the wait has just begun";
    }
    if (side->lessons[side->manner].watts.full.count < LEAST_SAMPLES ||
        is_control(side, !isnan(forecast.safe_seconds))) {
        return "the full clock is being measured";
    }
    if (!outweighs_drag(adaptive, side)) {
        return "slowing its little work may cost more";
    }
    if (!fits_slowdown(adaptive, side, now_seconds)) {
        return "the slowdown does not allow it";
    }
    if (forecast.safe_seconds - age_seconds > (side->is_low ? 0 : 4 * side->switch_seconds) &&
        balance_joules(adaptive) >= -RISKED_SHARE * adaptive->joules) {
        return NULL;
    }
    return objection_to_risk(adaptive, side, forecast, age_seconds);
}

static void decide(void *self, const wattif_snapshot *now, wattif_decision *decision)
{
    struct adaptive *adaptive = self;
    observe(adaptive, now);
    const char *told = NULL;
    for (struct side *side = adaptive->sides; side < adaptive->sides + SIDES; side++) {
        bool could = side->waits && side->slowness > 0;
        const char *why_not = could ? objection(adaptive, side, now->elapsed_seconds) : NULL;
        side_set_low(side, could && !why_not, now->elapsed_seconds);
        decision->settings[side->knob] =
            side->is_low ? adaptive->setup->knobs[side->knob]->values[0] : NAN;
        told = told ? told : why_not;
    }
    told = adaptive->sides[CPU].is_low || adaptive->sides[GPU].is_low ? NULL : told;
    snprintf(decision->reason, sizeof decision->reason, "%s%s%s", policy_state_words(now->state),
             told ? ", but " : "", told ? told : "");
}

static wattif_status start(const wattif_policy_setup *setup, wattif_policy_plan *plan,
                           wattif_error *err)
{
    wattif_status status = policy_plan_clocks(setup, plan, err);
    if (status != WATTIF_OK) {
        return status;
    }
    struct adaptive *adaptive = calloc(1, sizeof *adaptive);
    if (!adaptive) {
        return error_no_memory(err);
    }
    adaptive->setup = setup;
    adaptive->sides[CPU] =
        (struct side){.knob = WATTIF_CPU_FREQUENCY, .switch_seconds = CPU_SWITCH_SECONDS};
    adaptive->sides[GPU] = (struct side){.knob = WATTIF_GPU_FREQUENCY,
                                         .switch_seconds = GPU_SWITCH_SECONDS,
                                         .blind_seconds = GPU_BLIND_SECONDS};
    for (struct side *side = adaptive->sides; side < adaptive->sides + SIDES; side++) {
        const wattif_knob_range *range = setup->knobs[side->knob];
        if (range->count > 0) {
            double highest = fmax(range->values[range->count - 1], range->present);
            side->slowness = 1 - range->values[0] / highest;
        }
    }
    plan->self = adaptive;
    plan->interval_seconds = SIDE_INTERVAL_SECONDS;
    return WATTIF_OK;
}

static void finish(void *self, const wattif_policy_report *report)
{
    struct adaptive *adaptive = self;
    // The last moments were never shown.
    for (struct side *side = adaptive->sides; side < adaptive->sides + SIDES; side++) {
        side->lost_seconds +=
            side->was_low && side->waits ? side->slowness * SIDE_INTERVAL_SECONDS : 0;
    }
    if (adaptive->most_watts > 0) {
        report->estimate(report, "policy_saved_joules", balance_joules(adaptive),
                         "the least drop in power, less the worst case of the time lost");
        report->estimate(report, "policy_lost_seconds", lost_seconds(adaptive), "the worst case");
    } else {
        report->estimate(report, "policy_saved_joules", NAN, "no meter gave a reading");
        report->warn(report, "no meter gave a reading, so adaptive changed nothing and claims no "
                             "saving; see 'wattif doctor'");
    }
    free(adaptive);
}

const wattif_policy adaptive_policy = {
    .size = sizeof adaptive_policy,
    .name = "adaptive",
    .summary = "Lowers the side that waits, within the slowdown and while that saves energy",
    .start = start,
    .decide = decide,
    .finish = finish,
};
