// SPDX-License-Identifier: BSD-3-Clause
// A live policy to copy: it halves the CPUs' clock once they have waited for half a second.
//
//   cc -shared -fPIC -o mine.so policy.c
//   wattif run --policy ./mine.so -- ./program
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <wattif/policy.h>

#define PATIENCE_SECONDS 0.5

struct patient {
    double low_hertz;
    double waited_seconds;
};

static wattif_status start(const wattif_policy_setup *setup, wattif_policy_plan *plan,
                           wattif_error *err)
{
    const wattif_knob_range *clock = setup->knobs[WATTIF_CPU_FREQUENCY];
    if (clock->count == 0) {
        snprintf(err->text, sizeof err->text, "the policy needs %s: %s", clock->name, clock->why);
        return WATTIF_EUNAVAILABLE;
    }
    struct patient *patient = (struct patient *)calloc(1, sizeof *patient);
    if (!patient) {
        return WATTIF_ENOMEM;
    }
    patient->low_hertz = clock->present / 2;
    plan->self = patient;
    plan->knobs = WATTIF_KNOB_BIT(WATTIF_CPU_FREQUENCY);
    return WATTIF_OK;
}

static void decide(void *self, const wattif_snapshot *now, wattif_decision *decision)
{
    struct patient *patient = (struct patient *)self;
    int works = now->state == WATTIF_STATE_BUSY || now->state == WATTIF_STATE_GPU_IDLE;
    patient->waited_seconds = works ? 0 : patient->waited_seconds + now->interval_seconds;
    int lowers = patient->waited_seconds >= PATIENCE_SECONDS;
    decision->settings[WATTIF_CPU_FREQUENCY] = lowers ? patient->low_hertz : NAN;
    snprintf(decision->reason, sizeof decision->reason, "%s",
             lowers ? "a long wait" : "no long wait");
}

static void finish(void *self, const wattif_policy_report *report)
{
    (void)report;
    free(self);
}

const wattif_policy wattif_policy_table = {
    .size = sizeof(wattif_policy),
    .name = "patient",
    .summary = "Halves the CPUs' clock in long waits",
    .start = start,
    .decide = decide,
    .finish = finish,
};
