// SPDX-License-Identifier: BSD-3-Clause
// Finds the job's dials, and turns them under the cover of a journal and a guardian.
#include "energy/panel.h"

#include <math.h>
#include <stdlib.h>

#include "base/host.h"
#include "base/process.h"
#include "energy/guardian.h"
#include "energy/slurm_knobs.h"
#include "sense/node/visible.h"

// In the order of `knobs`.
struct panel {
    const struct node *node;
    dials dials[KNOB_MOST_SETTINGS];
    bool is_listed[KNOB_MOST_SETTINGS];
    bool is_reserved[KNOB_MOST_SETTINGS];
    double present[KNOB_MOST_SETTINGS]; // when it was reserved
    bool is_guarded;
    struct journal journal;
    struct guardian guardian;
};

struct panel *panel_open(const struct node *node)
{
    struct panel *panel = calloc(1, sizeof *panel);
    if (panel) {
        panel->node = node;
    }
    return panel;
}

static size_t index_of(const struct knob *knob)
{
    size_t index = 0;
    while (knobs[index] != knob) {
        index++;
    }
    return index;
}

// Those of which the job has any part.
static dials *dials_of(struct panel *panel, const struct knob *knob)
{
    size_t index = index_of(knob);
    dials *own = &panel->dials[index];
    if (!panel->is_listed[index]) {
        *own = dials_list(knob, panel->node);
        size_t kept = 0;
        for (size_t i = 0; i < own->count; i++) {
            if (own->items[i].share != SHARE_NONE) {
                own->items[kept++] = own->items[i];
            }
        }
        own->count = kept;
        panel->is_listed[index] = true;
    }
    return own;
}

static enum knob_access judge(const struct knob *knob, const dials *own, struct reason *why)
{
    if (own->count == 0) {
        *why = reason_format("%s", knob->ops->give ? "it is set only before the program starts"
                                                   : knob->ops->if_absent);
        return KNOB_ABSENT;
    }
    const char *detail = own->items[own->count - 1].detail.text;
    for (size_t i = 0; i < own->count; i++) {
        const struct dial *dial = &own->items[i];
        if (!dial->is_writable) {
            *why = reason_format("%s; not writable" REMEDY_MARK "%s", detail, knob->ops->remedy);
            return KNOB_CLOSED;
        }
        if (dial->share != SHARE_ALL) {
            *why = reason_format("%s; other jobs may share %s, so ask for all of it, as with "
                                 "sbatch --exclusive",
                                 detail, dial->name.text);
            return KNOB_CLOSED;
        }
    }
    *why = reason_format("%s", detail);
    return KNOB_OPEN;
}

static double highest_limit(const dials *own)
{
    double highest = NAN;
    for (size_t i = 0; i < own->count; i++) {
        const struct dial *dial = &own->items[i];
        highest = fmax(highest, dial->drive->reads_clock ? dial->most : dial->drive->read(dial));
    }
    return highest;
}

static void list_values(const struct dial *dial, struct knob_range *range)
{
    for (size_t i = 0; i < dial->stop_count; i++) {
        stops_add(range->values, &range->count, dial->stops[i]);
    }
    if (dial->stop_count > 0 || !(dial->least <= dial->most) || dial->drive->step == 0) {
        return;
    }
    // No hardware keeps a cap far below its rating.
    bool is_cap = dial->least == 1;
    double least = is_cap ? ceil(dial->most / 4) : dial->least;
    double step = dial->drive->step;
    step *= fmax(1, ceil((dial->most - least) / step / (KNOB_MOST_VALUES - 4)));
    stops_add(range->values, &range->count, least);
    for (long i = lround(ceil(least / step)); (double)i * step < dial->most; i++) {
        stops_add(range->values, &range->count, (double)i * step);
    }
    stops_add(range->values, &range->count, dial->most);
}

void panel_range(struct panel *panel, const struct knob *knob, struct knob_range *range)
{
    *range = (struct knob_range){.access = KNOB_BEFORE_START};
    if (knob->ops->range) {
        knob->ops->range(panel->node, range);
        return;
    }
    const dials *own = dials_of(panel, knob);
    size_t index = index_of(knob);
    range->access = judge(knob, own, &range->why);
    range->present = panel->is_reserved[index] ? panel->present[index] : highest_limit(own);
    for (size_t i = 0; i < own->count; i++) {
        const struct dial *dial = &own->items[i];
        if (i == 0 || dial->least != dial[-1].least || dial->most != dial[-1].most) {
            list_values(dial, range);
        }
    }
    if (range->access == KNOB_CLOSED && slurm_knob_flag(knob) && getenv("SLURM_JOB_ID") &&
        !is_among_ranks()) {
        range->access = KNOB_BEFORE_START;
        range->why = reason_format("%s; only by asking srun %s",
                                   own->items[own->count - 1].detail.text, slurm_knob_flag(knob));
    }
}

static wattif_status guard(struct panel *panel, wattif_error *err)
{
    const char *sysfs = panel->node->sysfs.text;
    // What a killed run has left must not be taken for the first values.
    struct recovery recovery = {0};
    journals_recover(sysfs, &recovery);
    recovery_clear(&recovery);
    if (panel->is_guarded) {
        return WATTIF_OK;
    }
    wattif_status status = journal_create(&panel->journal, sysfs, err);
    if (status == WATTIF_OK &&
        (status = guardian_post(&panel->guardian, &panel->journal, sysfs, err)) != WATTIF_OK) {
        journal_close(&panel->journal);
    }
    panel->is_guarded = status == WATTIF_OK;
    return status;
}

static wattif_status reserve(struct panel *panel, const struct knob *knob, wattif_error *err)
{
    size_t index = index_of(knob);
    if (panel->is_reserved[index]) {
        return WATTIF_OK;
    }
    dials *own = dials_of(panel, knob);
    struct reason why;
    if (judge(knob, own, &why) != KNOB_OPEN) {
        return error_set(err, WATTIF_EUNAVAILABLE, "%s", why.text);
    }
    const struct knob *other = knob->ops->disturbs;
    wattif_status status = other && judge(other, dials_of(panel, other), &why) == KNOB_OPEN
                               ? reserve(panel, other, err)
                               : WATTIF_OK;
    if (status == WATTIF_OK && (status = guard(panel, err)) == WATTIF_OK) {
        status = journal_claim(&panel->journal, knob, own, err);
    }
    for (size_t i = 0; status == WATTIF_OK && i < own->count; i++) {
        struct dial *dial = &own->items[i];
        status = dial->drive->save ? dial->drive->save(dial, &dial->first, err) : WATTIF_OK;
    }
    if (status == WATTIF_OK) {
        status = journal_add(&panel->journal, knob, own, err);
    }
    panel->present[index] = highest_limit(own);
    panel->is_reserved[index] = status == WATTIF_OK;
    return status;
}

wattif_status panel_reserve(struct panel *panel, const struct knob *knob, wattif_error *err)
{
    wattif_status status = reserve(panel, knob, err);
    if (status != WATTIF_OK) {
        error_prefix(err, "cannot set %s: ", knob->name);
    }
    return status;
}

wattif_status panel_check(struct panel *panel, struct knob_setting setting, wattif_error *err)
{
    const dials *own = dials_of(panel, setting.knob);
    struct knob_setting least = {setting.knob, NAN};
    struct knob_setting most = {setting.knob, highest_limit(own)};
    for (size_t i = 0; i < own->count; i++) {
        least.value = fmin(least.value, own->items[i].least);
        most.value = fmax(most.value, own->items[i].most);
    }
    if (setting.value < least.value || setting.value > most.value) {
        return error_set(err, WATTIF_EINPUT, "%s=%s is out of range; choose from %s to %s",
                         setting.knob->name, knob_format(setting).text, knob_format(least).text,
                         knob_format(most).text);
    }
    return WATTIF_OK;
}

// The kernel applies a limit a moment later. It may then hold a lower one of its own, for heat.
static wattif_status confirm(const struct knob *knob, struct dial *dial, double start_seconds,
                             wattif_error *err)
{
    const struct drive *drive = dial->drive;
    for (;;) {
        double shown = drive->read(dial);
        double waited = host_steady_seconds() - start_seconds;
        if (drive->reads_clock ? !(shown >= dial->target + drive->grain)
                               : fabs(shown - dial->target) < drive->grain) {
            return WATTIF_OK;
        }
        if (waited < drive->patience_seconds) {
            process_sleep(1e-4 + waited / 4);
        } else if (shown < dial->target && !knob->choices) {
            dial->target = shown;
            return WATTIF_OK;
        } else {
            return error_set(err, WATTIF_ESYSTEM,
                             "it had no effect on %s, which shows %s; the firmware or another "
                             "program may be in charge of it",
                             dial->name.text,
                             isnan(shown) ? "nothing"
                                          : knob_format((struct knob_setting){knob, shown}).text);
        }
    }
}

wattif_status panel_set(struct panel *panel, struct knob_setting setting, wattif_error *err)
{
    const struct knob *knob = setting.knob;
    dials *own = dials_of(panel, knob);
    bool is_as_found =
        panel->is_reserved[index_of(knob)] && setting.value == panel->present[index_of(knob)];
    wattif_status status = is_as_found ? WATTIF_OK : panel_check(panel, setting, err);
    if (status != WATTIF_OK || (status = panel_reserve(panel, knob, err)) != WATTIF_OK) {
        return status;
    }
    for (size_t i = 0; status == WATTIF_OK && i < own->count; i++) {
        struct dial *dial = &own->items[i];
        dial->target = dial_settle(dial, setting.value);
        status = dial->drive->turn(dial, dial->target, err);
    }
    double start_seconds = host_steady_seconds();
    for (size_t i = 0; status == WATTIF_OK && i < own->count; i++) {
        status = confirm(knob, &own->items[i], start_seconds, err);
    }
    if (status != WATTIF_OK) {
        error_prefix(err, "cannot set %s=%s: ", knob->name, knob_format(setting).text);
        panel_put_back(panel, knob, &(wattif_error){""});
    }
    return status;
}

double panel_granted(struct panel *panel, const struct knob *knob)
{
    const dials *own = dials_of(panel, knob);
    double highest = NAN;
    for (size_t i = 0; i < own->count; i++) {
        highest = fmax(highest, own->items[i].target);
    }
    return highest;
}

bool panel_shows(struct panel *panel, struct knob_setting setting)
{
    const dials *own = dials_of(panel, setting.knob);
    for (size_t i = 0; i < own->count; i++) {
        const struct dial *dial = &own->items[i];
        double shown = dial->drive->read(dial);
        if (fabs(shown - setting.value) < dial->drive->grain ||
            shown == dial_settle(dial, setting.value)) {
            return true;
        }
    }
    return false;
}

wattif_status panel_put_back(struct panel *panel, const struct knob *knob, wattif_error *err)
{
    size_t index = index_of(knob);
    wattif_status status = WATTIF_OK;
    for (size_t i = 0; panel->is_reserved[index] && i < panel->dials[index].count; i++) {
        const struct dial *dial = &panel->dials[index].items[i];
        wattif_error cause;
        if (dial->drive->restore(dial, dial->first, &cause) != WATTIF_OK) {
            status =
                error_set(err, WATTIF_ESYSTEM, "cannot put %s back: %s", knob->name, cause.text);
        }
    }
    return status;
}

wattif_status panel_close(struct panel *panel, wattif_error *err)
{
    if (!panel) {
        return WATTIF_OK;
    }
    struct recovery recovery = {0};
    if (panel->is_guarded) {
        journal_replay(&panel->journal, panel->node, panel->dials, &recovery);
        guardian_dismiss(&panel->guardian);
        journal_close(&panel->journal);
    }
    wattif_status status =
        recovery.failures.lines.count > 0
            ? error_set(err, WATTIF_ESYSTEM, "%s", recovery.failures.lines.items[0])
            : WATTIF_OK;
    recovery_clear(&recovery);
    for (size_t i = 0; i < COUNT_OF(panel->dials); i++) {
        free(panel->dials[i].items);
    }
    free(panel);
    return status;
}
