// SPDX-License-Identifier: BSD-3-Clause
// EnergyManager's rules, which set clocks by the state alone and know no bound on the slowdown.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "energy/policies/policies.h"

#define HALVING_SECONDS 0.05
#define USUAL_SHARE 0.75

enum rule { RULE_MINMAX, RULE_SYSTEM, RULE_RANKED, RULE_SCALED, RULE_MAXFREQ, RULE_STATIC };

struct follower {
    enum rule rule;
    double share; // of the highest clock, for the two rules that never move
    const wattif_policy_setup *setup;
};

static double clock_of_working_side(enum rule rule, const wattif_knob_range *range, double use)
{
    double lowest = range->values[0];
    double highest = range->values[range->count - 1];
    use = fmin(use, 1);
    switch (rule) {
    case RULE_SYSTEM:
        return NAN;
    case RULE_RANKED:
        return lowest + fmax(ceil(use * 4), 1) / 4 * (highest - lowest);
    case RULE_SCALED:
        return lowest + use * (highest - lowest);
    default:
        return highest;
    }
}

static void move(const struct follower *follower, wattif_knob knob, bool waits, double use,
                 double seconds, double *settings)
{
    const wattif_knob_range *range = follower->setup->knobs[knob];
    if (range->count == 0) {
        return;
    }
    double highest = range->values[range->count - 1];
    if (follower->share > 0) {
        settings[knob] = follower->share * highest;
    } else if (waits) {
        double halved = fmin(settings[knob], highest) * exp2(-seconds / HALVING_SECONDS);
        settings[knob] = fmax(halved, range->values[0]);
    } else {
        settings[knob] = clock_of_working_side(follower->rule, range, use);
    }
}

static void decide(void *self, const wattif_snapshot *now, wattif_decision *decision)
{
    const struct follower *follower = self;
    bool gpu_waits = now->state == WATTIF_STATE_IDLE || now->state == WATTIF_STATE_GPU_IDLE;
    bool cpu_waits = now->state != WATTIF_STATE_BUSY && now->state != WATTIF_STATE_GPU_IDLE;
    move(follower, WATTIF_CPU_FREQUENCY, cpu_waits, now->cpu_cores, now->interval_seconds,
         decision->settings);
    move(follower, WATTIF_GPU_FREQUENCY, gpu_waits, now->gpu_share, now->interval_seconds,
         decision->settings);
    snprintf(decision->reason, sizeof decision->reason, "%s",
             follower->share > 0 ? "the rule is fixed" : policy_state_words(now->state));
}

static wattif_status parse_share(const char *options, double *share, wattif_error *err)
{
    *share = USUAL_SHARE;
    const char *text = options + (text_starts_with(options, "share=") ? strlen("share=") : 0);
    if (*options &&
        (units_parse(text, UNIT_SHARE, share, err) != WATTIF_OK || !(*share > 0 && *share <= 1))) {
        return error_set(err, WATTIF_EINPUT,
                         "the policy static takes a share of the highest clock up to 100%%, as in "
                         "static:share=75%%, and not '%.80s'",
                         options);
    }
    return WATTIF_OK;
}

static wattif_status check_share(const char *options, wattif_error *err)
{
    double share = 0;
    return parse_share(options, &share, err);
}

static wattif_status start(enum rule rule, const wattif_policy_setup *setup,
                           wattif_policy_plan *plan, wattif_error *err)
{
    double share = rule == RULE_MAXFREQ;
    wattif_status status = policy_plan_clocks(setup, plan, err);
    if (status == WATTIF_OK && rule == RULE_STATIC) {
        status = parse_share(setup->options, &share, err);
    }
    if (status != WATTIF_OK) {
        return status;
    }
    struct follower *follower = malloc(sizeof *follower);
    if (!follower) {
        return error_no_memory(err);
    }
    *follower = (struct follower){rule, share, setup};
    plan->self = follower;
    if (rule != RULE_MAXFREQ) {
        snprintf(plan->warning, sizeof plan->warning,
                 "this policy keeps to no --max-slowdown and does not check that it saves energy; "
                 "adaptive does both");
    }
    return WATTIF_OK;
}

static void finish(void *self, const wattif_policy_report *report)
{
    (void)report;
    free(self);
}

#define RULE(name, rule, check, summary) \
    static wattif_status start_##name(const wattif_policy_setup *setup, wattif_policy_plan *plan, \
                                      wattif_error *err) \
    { \
        return start(rule, setup, plan, err); \
    } \
    const wattif_policy name##_policy = {sizeof(wattif_policy), #name,  summary, check, \
                                         start_##name,          decide, finish};

RULE(minmax, RULE_MINMAX, NULL, "The side that waits goes down, and the other to its highest")
RULE(system, RULE_SYSTEM, NULL, "The side that waits goes down, and the other is left alone")
RULE(ranked, RULE_RANKED, NULL, "As minmax, but up only to the utilisation's quarter of the range")
RULE(scaled, RULE_SCALED, NULL, "As minmax, but up only to the utilisation's share of the range")
RULE(maxfreq, RULE_MAXFREQ, NULL, "Both clocks at their highest")
RULE(static, RULE_STATIC, check_share, "Both clocks at a share of their highest")
