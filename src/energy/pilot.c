// SPDX-License-Identifier: BSD-3-Clause
// Shows a policy each interval, carries out its decisions, and keeps them.
#include "energy/pilot.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/host.h"
#include "energy/pilot_log.h"
#include "energy/pilot_senses.h"
#include "energy/policies/policies.h"

#define USUAL_INTERVAL_SECONDS 0.1
#define LEAST_INTERVAL_SECONDS 0.01
#define LONGEST_INTERVAL_SECONDS 60.0

static const char *const knob_names[POLICY_KNOBS] = {
    [WATTIF_CPU_FREQUENCY] = "cpu.frequency",
    [WATTIF_CPU_TURBO] = "cpu.turbo",
    [WATTIF_CPU_UNCORE] = "cpu.uncore",
    [WATTIF_CPU_POWER] = "cpu.power",
    [WATTIF_GPU_FREQUENCY] = "gpu.frequency",
    [WATTIF_GPU_MEMORY_FREQUENCY] = "gpu.memory_frequency",
    [WATTIF_GPU_POWER] = "gpu.power",
};

static const char *const state_metrics[POLICY_STATES] = {
    [WATTIF_STATE_IDLE] = "policy_idle_seconds",
    [WATTIF_STATE_CPU_IDLE] = "policy_cpu_idle_seconds",
    [WATTIF_STATE_GPU_IDLE] = "policy_gpu_idle_seconds",
    [WATTIF_STATE_CPU_SPINNING] = "policy_cpu_spinning_seconds",
    [WATTIF_STATE_BUSY] = "policy_busy_seconds",
};

struct lever {
    const struct knob *knob;
    struct knob_range range;
    wattif_knob_range shown;
    double value; // NAN while it is as it was found
};

struct pilot {
    struct energy_orders orders;
    struct path spool;
    struct panel *panel;
    struct lever levers[POLICY_KNOBS];
    const wattif_knob_range *ranges[POLICY_KNOBS];

    struct chosen_policy policy;
    wattif_policy_setup setup;
    wattif_policy_plan plan;
    double settings[POLICY_KNOBS];
    wattif_decision decision;

    struct senses *senses; // NULL if the policy decides nothing
    double boot_seconds;   // since 1970
    double due_seconds;
    bool has_failed;
    double state_seconds[POLICY_STATES];
    struct decision_log log;
    struct notes notes;
};

wattif_status pilot_check(const char *policy, wattif_error *err)
{
    struct chosen_policy chosen = {0};
    wattif_status status = policy_choose(policy, &chosen, err);
    policy_release(&chosen);
    return status;
}

// A knob that the user has set is not the policy's.
static wattif_status survey_knobs(struct pilot *pilot, wattif_error *err)
{
    struct knob_settings fixed = {0};
    wattif_status status = knob_settings_parse(&fixed, pilot->orders.knobs, err);
    for (size_t k = 0; status == WATTIF_OK && k < POLICY_KNOBS; k++) {
        struct lever *lever = &pilot->levers[k];
        status = knob_find(knob_names[k], &lever->knob, err);
        if (status != WATTIF_OK) {
            break;
        }
        panel_range(pilot->panel, lever->knob, &lever->range);
        size_t count = lever->range.access == KNOB_OPEN ? lever->range.count : 0;
        const char *why = lever->range.why.text;
        for (size_t i = 0; i < fixed.count; i++) {
            if (fixed.items[i].knob == lever->knob) {
                count = 0;
                why = "--knob has fixed it";
            }
        }
        lever->shown = (wattif_knob_range){sizeof lever->shown,  knob_names[k],
                                           lever->range.values,  count,
                                           lever->range.present, why};
        pilot->ranges[k] = &lever->shown;
        pilot->settings[k] = lever->value = NAN;
    }
    return status;
}

static bool may_set(const struct pilot *pilot, size_t knob)
{
    return (pilot->plan.knobs & WATTIF_KNOB_BIT(knob)) && pilot->levers[knob].shown.count > 0;
}

static void take_estimate(const wattif_policy_report *report, const char *metric, double number,
                          const char *how)
{
    bool is_known = isfinite(number);
    run_put(report->context,
            (struct value){scope_of_host(host_name().text), metric, is_known ? number : NAN,
                           is_known ? SOURCE_ESTIMATED : SOURCE_UNAVAILABLE, how ? how : ""});
}

static void take_warning(const wattif_policy_report *report, const char *sentence)
{
    notes_add(&((struct run *)report->context)->notes, "%s", sentence);
}

static void finish_policy(struct pilot *pilot, struct run *piece)
{
    wattif_policy_report report = {sizeof report, take_estimate, take_warning, piece};
    if (pilot->policy.table.finish) {
        pilot->policy.table.finish(pilot->plan.self, &report);
    }
}

static void pilot_free(struct pilot *pilot)
{
    senses_close(pilot->senses);
    policy_release(&pilot->policy);
    notes_clear(&pilot->notes);
    free(pilot);
}

static wattif_status follow_plan(struct pilot *pilot, const struct node *node, wattif_error *err)
{
    wattif_policy_plan *plan = &pilot->plan;
    for (size_t k = 0; k < POLICY_KNOBS; k++) {
        const struct lever *lever = &pilot->levers[k];
        wattif_status status =
            may_set(pilot, k) ? panel_reserve(pilot->panel, lever->knob, err) : WATTIF_OK;
        if (status != WATTIF_OK) {
            return status;
        }
        if ((plan->knobs & WATTIF_KNOB_BIT(k)) && lever->range.access == KNOB_CLOSED) {
            notes_add(&pilot->notes, "the policy does without %s: %s", knob_names[k],
                      lever->shown.why);
        }
    }
    if (*plan->warning) {
        notes_add(&pilot->notes, "%.*s", (int)sizeof plan->warning, plan->warning);
    }
    double seconds = plan->interval_seconds > 0 ? plan->interval_seconds : USUAL_INTERVAL_SECONDS;
    plan->interval_seconds = fmin(fmax(seconds, LEAST_INTERVAL_SECONDS), LONGEST_INTERVAL_SECONDS);
    double now_seconds = host_steady_seconds();
    pilot->boot_seconds = host_date_seconds() - now_seconds;
    pilot->due_seconds = now_seconds + plan->interval_seconds;
    pilot->decision = (wattif_decision){.size = sizeof pilot->decision};
    if (pilot->policy.table.decide) {
        pilot->senses = senses_open(node, pilot->spool.text, now_seconds);
        return pilot->senses ? WATTIF_OK : error_no_memory(err);
    }
    return WATTIF_OK;
}

wattif_status pilot_start(const struct energy_orders *orders, const char *spool,
                          const struct node *node, struct panel *panel, struct pilot **out,
                          wattif_error *err)
{
    struct pilot *pilot = calloc(1, sizeof *pilot);
    if (!pilot) {
        return error_no_memory(err);
    }
    pilot->orders = *orders;
    pilot->panel = panel;
    snprintf(pilot->spool.text, sizeof pilot->spool.text, "%s", spool);
    wattif_status status = policy_choose(pilot->orders.policy.text, &pilot->policy, err);
    if (status == WATTIF_OK) {
        status = survey_knobs(pilot, err);
    }
    if (status == WATTIF_OK) {
        pilot->setup =
            (wattif_policy_setup){sizeof pilot->setup, pilot->policy.options, orders->max_slowdown,
                                  pilot->ranges,       POLICY_KNOBS,          pilot->spool.text};
        pilot->plan.size = sizeof pilot->plan;
        error_format(err, "the policy %s did not start", pilot->policy.table.name);
        status = pilot->policy.table.start(&pilot->setup, &pilot->plan, err);
    }
    if (status == WATTIF_OK && (status = follow_plan(pilot, node, err)) != WATTIF_OK) {
        struct run unwanted = {0};
        finish_policy(pilot, &unwanted);
        run_clear(&unwanted);
    }
    if (status != WATTIF_OK) {
        pilot_free(pilot);
        return status;
    }
    *out = pilot;
    return WATTIF_OK;
}

// NAN puts it back.
static void move_lever(struct pilot *pilot, struct lever *lever, double wanted)
{
    double value = isnan(wanted) ? NAN : policy_nearest(&lever->shown, wanted);
    if (value == lever->value || (isnan(value) && isnan(lever->value))) {
        return;
    }
    wattif_error err;
    wattif_status status =
        isnan(value) ? panel_put_back(pilot->panel, lever->knob, &err)
                     : panel_set(pilot->panel, (struct knob_setting){lever->knob, value}, &err);
    lever->value = status == WATTIF_OK ? value : NAN;
    if (status != WATTIF_OK) {
        notes_add(&pilot->notes, "the policy was stopped: %s", err.text);
        pilot->has_failed = true;
    }
}

// A policy cannot reason about a machine that does not obey it, so a failure ends its work.
static void carry_out(struct pilot *pilot, double now_seconds)
{
    for (size_t k = 0; k < POLICY_KNOBS && !pilot->has_failed; k++) {
        if (may_set(pilot, k)) {
            move_lever(pilot, &pilot->levers[k], pilot->settings[k]);
        } else if (!isnan(pilot->settings[k])) {
            notes_add(&pilot->notes, "the policy's %s was ignored: %s", knob_names[k],
                      pilot->levers[k].shown.count ? "its plan does not list that knob"
                                                   : pilot->levers[k].shown.why);
        }
    }
    struct knob_settings changed = {0};
    for (struct lever *lever = pilot->levers; lever < pilot->levers + POLICY_KNOBS; lever++) {
        if (pilot->has_failed) {
            move_lever(pilot, lever, NAN);
        } else if (!isnan(lever->value)) {
            changed.items[changed.count++] = (struct knob_setting){lever->knob, lever->value};
        }
    }
    char settings[KNOB_TEXT_BYTES] = "unchanged";
    if (changed.count > 0) {
        knob_settings_format(&changed, settings);
    }
    const char *reason = pilot->has_failed ? "a knob failed" : pilot->decision.reason;
    char text[KNOB_TEXT_BYTES + sizeof pilot->decision.reason + 2];
    snprintf(text, sizeof text, "%s%s%.*s", settings, *reason ? ": " : "",
             (int)sizeof pilot->decision.reason, reason);
    log_decision(&pilot->log, text, pilot->boot_seconds + now_seconds);
}

double pilot_tick(struct pilot *pilot)
{
    if (!pilot->senses || pilot->has_failed) {
        return LONGEST_INTERVAL_SECONDS;
    }
    double now_seconds = host_steady_seconds();
    if (now_seconds < pilot->due_seconds) {
        return pilot->due_seconds - now_seconds;
    }
    wattif_snapshot snapshot = senses_read(pilot->senses, now_seconds);
    pilot->state_seconds[snapshot.state] += snapshot.interval_seconds;
    pilot->decision.settings = pilot->settings;
    pilot->policy.table.decide(pilot->plan.self, &snapshot, &pilot->decision);
    carry_out(pilot, now_seconds);
    pilot->due_seconds = now_seconds + pilot->plan.interval_seconds;
    return fmax(pilot->due_seconds - host_steady_seconds(), LEAST_INTERVAL_SECONDS / 2);
}

void pilot_finish(struct pilot *pilot, struct run *piece)
{
    struct label host = host_name();
    if (pilot->senses) {
        log_finish(&pilot->log, pilot->boot_seconds + host_steady_seconds(), host.text, piece);
        for (size_t state = 0; state < POLICY_STATES; state++) {
            run_measured(piece, scope_of_host(host.text), state_metrics[state],
                         pilot->state_seconds[state]);
        }
    }
    finish_policy(pilot, piece);
    for (size_t i = 0; i < pilot->notes.lines.count; i++) {
        notes_add(&piece->notes, "%s", pilot->notes.lines.items[i]);
    }
    pilot_free(pilot);
}
