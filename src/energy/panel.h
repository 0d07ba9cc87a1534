// SPDX-License-Identifier: BSD-3-Clause
// The knobs of the CPUs and GPUs that this job has on this host. All changes of the machine go
// through here, and each is journalled before it is made.
#ifndef WATTIF_ENERGY_PANEL_H
#define WATTIF_ENERGY_PANEL_H

#include "energy/knobs.h"
#include "sense/node/node.h"

struct panel;

enum knob_access {
    KNOB_ABSENT,
    KNOB_CLOSED,
    KNOB_OPEN,         // panel_set can change it while the program runs
    KNOB_BEFORE_START, // through the program's environment, or Slurm
};

enum { KNOB_MOST_VALUES = 256 };

struct knob_range {
    enum knob_access access;
    struct reason why; // it is absent or closed, with the remedy; else a detail such as the driver
    double values[KNOB_MOST_VALUES]; // ascending; in sensible steps where any would do
    size_t count;
    double present; // what a run that leaves it alone gets
};

// It only reads. `node` must outlive it. NULL when memory runs out.
struct panel *panel_open(const struct node *node);
void panel_range(struct panel *panel, const struct knob *knob, struct knob_range *range);

// Takes the knob from other wattifs, journals its present values and posts the guardian, but
// changes nothing. After that, whatever is written to it, by whomever, is put back.
wattif_status panel_reserve(struct panel *panel, const struct knob *knob, wattif_error *err);

// Reserves it if need be, changes it, and checks that. After a failure the knob is as it was found.
// Later calls for the same knob are cheap enough for a live policy.
wattif_status panel_set(struct panel *panel, struct knob_setting setting, wattif_error *err);

// Whether the value is within the hardware's range, as panel_set asks first.
wattif_status panel_check(struct panel *panel, struct knob_setting setting, wattif_error *err);

// What the hardware made of the last panel_set: the highest, where its parts differ.
double panel_granted(struct panel *panel, const struct knob *knob);

// Whether any of the job's hardware has that value now, whoever has set it.
bool panel_shows(struct panel *panel, struct knob_setting setting);

// The knob stays reserved.
wattif_status panel_put_back(struct panel *panel, const struct knob *knob, wattif_error *err);

// Puts everything back and frees the panel, which may be NULL. What fails stays in the journal.
wattif_status panel_close(struct panel *panel, wattif_error *err);

#endif
