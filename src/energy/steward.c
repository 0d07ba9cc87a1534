// SPDX-License-Identifier: BSD-3-Clause
// Carries out the orders on one host, and reports what came of them.
#include "energy/steward.h"

#include <math.h>
#include <stdlib.h>

#include "base/host.h"
#include "energy/journal.h"
#include "energy/pilot.h"
#include "energy/slurm_knobs.h"
#include "sense/monitor.h"

static const double LOOK_SECONDS = 0.2;

struct steward {
    struct node *node;
    struct panel *panel;
    struct pilot *pilot;
    struct monitor *monitor;
    double pilot_due_seconds;
    double look_due_seconds;
    struct knob_settings held;
    struct knob_settings by_slurm;
    struct knob_settings unseen; // of those, which Slurm may ignore without an error
    struct notes failures;
    struct notes warnings;
};

static void append(struct knob_settings *settings, struct knob_setting setting)
{
    settings->items[settings->count++] = setting;
}

// As on a login node.
static bool is_bystander(const struct steward_post *post)
{
    return post->starts_srun && !getenv("SLURMD_NODENAME");
}

static bool is_for_slurm(struct steward *steward, const struct steward_post *post,
                         const struct knob *knob)
{
    if (!slurm_knob_flag(knob)) {
        return false;
    }
    struct knob_range range;
    panel_range(steward->panel, knob, &range);
    return range.access == KNOB_BEFORE_START ||
           (range.access == KNOB_CLOSED &&
            (post->starts_srun || (!post->is_launching && slurm_knob_was_asked(knob))));
}

static wattif_status apply(struct steward *steward, const struct steward_post *post,
                           struct knob_setting setting, wattif_error *err)
{
    const struct knob *knob = setting.knob;
    if (knob->ops->give || is_bystander(post)) {
        if (slurm_knob_flag(knob)) {
            append(&steward->by_slurm, setting);
        }
        return WATTIF_OK;
    }
    if (is_for_slurm(steward, post, knob)) {
        append(&steward->by_slurm, setting);
        append(&steward->unseen, setting);
        return panel_check(steward->panel, setting, err);
    }
    wattif_status status = panel_set(steward->panel, setting, err);
    if (status == WATTIF_OK) {
        struct knob_setting granted = {knob, panel_granted(steward->panel, knob)};
        append(&steward->held, granted);
        if (granted.value != setting.value) {
            notes_add(&steward->warnings, "%s was %s, the nearest to %s that the hardware allowed",
                      knob->name, knob_format(granted).text, knob_format(setting).text);
        }
    }
    return status;
}

// Once the program runs, a failure is only told.
static wattif_status bear(struct steward *steward, const struct steward_post *post,
                          wattif_status status, const wattif_error *err)
{
    if (status != WATTIF_OK && !post->is_launching) {
        notes_add(&steward->failures, "%s", err->text);
        return WATTIF_OK;
    }
    return status;
}

static wattif_status obey(struct steward *steward, const struct steward_post *post,
                          wattif_error *err)
{
    struct knob_settings wanted = {0};
    wattif_status status =
        bear(steward, post, knob_settings_parse(&wanted, post->orders->knobs, err), err);
    for (const struct knob *const *knob = knobs; *knob; knob++) {
        for (size_t i = 0; status == WATTIF_OK && i < wanted.count; i++) {
            if (wanted.items[i].knob == *knob) {
                status = bear(steward, post, apply(steward, post, wanted.items[i], err), err);
            }
        }
    }
    if (status == WATTIF_OK && *post->orders->policy.text && !is_bystander(post)) {
        status = pilot_start(post->orders, post->spool, steward->node, steward->panel,
                             &steward->pilot, err);
        status = bear(steward, post, status, err);
    }
    return status;
}

static void recover(struct steward *steward, const struct steward_post *post)
{
    struct recovery recovery = {0};
    journals_recover(post->sysfs, &recovery);
    for (size_t i = 0; i < recovery.restored.lines.count; i++) {
        notes_add(&steward->warnings, "an earlier run had left %s of %s, which is now put back",
                  recovery.restored.lines.items[i], host_name().text);
    }
    for (size_t i = 0; i < recovery.failures.lines.count; i++) {
        notes_add(&steward->warnings, "%s", recovery.failures.lines.items[i]);
    }
    // What another user's killed run has left will be taken for the first values.
    bool turns_knobs = *post->orders->knobs || *post->orders->policy.text;
    for (size_t i = 0; turns_knobs && i < recovery.strangers.lines.count; i++) {
        notes_add(&steward->warnings, "%s", recovery.strangers.lines.items[i]);
    }
    recovery_clear(&recovery);
}

wattif_status steward_open(const struct steward_post *post, struct steward **out, wattif_error *err)
{
    struct steward *steward = calloc(1, sizeof *steward);
    if (!steward) {
        return error_no_memory(err);
    }
    recover(steward, post);
    steward->node = node_open(post->sysfs);
    steward->panel = steward->node ? panel_open(steward->node) : NULL;
    wattif_status status = steward->panel ? obey(steward, post, err) : error_no_memory(err);
    if (status == WATTIF_OK) {
        *out = steward;
        return WATTIF_OK;
    }
    wattif_error cause;
    if (panel_close(steward->panel, &cause) != WATTIF_OK) {
        error_append(err, "; and %s", cause.text);
    }
    steward->panel = NULL;
    struct run unwanted = {0};
    steward_finish(steward, &unwanted);
    run_clear(&unwanted);
    return status;
}

const struct knob_settings *steward_left_to_slurm(const struct steward *steward)
{
    return &steward->by_slurm;
}

void steward_watch(struct steward *steward, double interval_seconds)
{
    steward->monitor = monitor_start(steward->node, interval_seconds);
}

static void look_for_slurm(struct steward *steward)
{
    struct knob_settings awaited = steward->unseen;
    steward->unseen.count = 0;
    for (size_t i = 0; i < awaited.count; i++) {
        bool is_seen = panel_shows(steward->panel, awaited.items[i]);
        append(is_seen ? &steward->held : &steward->unseen, awaited.items[i]);
    }
}

double steward_tick(struct steward *steward)
{
    double wait_seconds = steward->monitor ? monitor_tick(steward->monitor) : LOOK_SECONDS;
    double now = host_steady_seconds();
    if (steward->pilot) {
        if (now >= steward->pilot_due_seconds) {
            steward->pilot_due_seconds = now + pilot_tick(steward->pilot);
        }
        wait_seconds = fmin(wait_seconds, steward->pilot_due_seconds - now);
    }
    if (steward->unseen.count > 0) {
        if (now >= steward->look_due_seconds) {
            steward->look_due_seconds = now + LOOK_SECONDS;
            look_for_slurm(steward);
        }
        wait_seconds = fmin(wait_seconds, steward->look_due_seconds - now);
    }
    return wait_seconds;
}

static void report(struct steward *steward, struct run *piece)
{
    struct label host = host_name();
    for (size_t i = 0; i < steward->held.count; i++) {
        struct knob_setting setting = steward->held.items[i];
        run_set_fact(piece, host.text, setting.knob->name, knob_format(setting).text);
    }
    for (size_t i = 0; i < steward->unseen.count; i++) {
        struct knob_setting setting = steward->unseen.items[i];
        notes_add(&steward->failures,
                  "%s=%s was asked of Slurm but never seen; start the program with srun, and see "
                  "that the site allows %s",
                  setting.knob->name, knob_format(setting).text, slurm_knob_flag(setting.knob));
    }
    for (size_t i = 0; i < steward->failures.lines.count; i++) {
        run_set_fact(piece, host.text, FACT_KNOB_FAILURE, steward->failures.lines.items[i]);
        notes_add(&piece->notes, "on %s: %s", host.text, steward->failures.lines.items[i]);
    }
    for (size_t i = 0; i < steward->warnings.lines.count; i++) {
        notes_add(&piece->notes, "%s", steward->warnings.lines.items[i]);
    }
}

void steward_finish(struct steward *steward, struct run *piece)
{
    if (!steward) {
        return;
    }
    if (steward->monitor) {
        monitor_finish(steward->monitor, piece);
        look_for_slurm(steward);
    }
    if (steward->pilot) {
        pilot_finish(steward->pilot, piece);
    }
    wattif_error err;
    if (panel_close(steward->panel, &err) != WATTIF_OK) {
        notes_add(&steward->warnings, "%s", err.text);
    }
    report(steward, piece);
    node_close(steward->node);
    notes_clear(&steward->failures);
    notes_clear(&steward->warnings);
    free(steward);
}
