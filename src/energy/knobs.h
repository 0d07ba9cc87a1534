// SPDX-License-Identifier: BSD-3-Clause
// The settings that bear on a program's energy, and values for them.
#ifndef WATTIF_ENERGY_KNOBS_H
#define WATTIF_ENERGY_KNOBS_H

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"

struct knob {
    const char *name; // "cpu.frequency"
    enum unit unit;
    const char *choices; // "off|on", whose values are 0 and 1; or NULL for a quantity
    const char *help;
    const struct knob_ops *ops;
};

extern const struct knob *const knobs[]; // ends with NULL

// Ignores letter case. An unknown name is an error that gives the nearest.
wattif_status knob_find(const char *name, const struct knob **out, wattif_error *err);

struct knob_setting {
    const struct knob *knob;
    double value; // in hertz or watts, a count, or the index of a choice
};

// Reads "2GHz" as the value of the setting's knob.
wattif_status knob_parse(const char *text, struct knob_setting *setting, wattif_error *err);

enum { KNOB_MOST_SETTINGS = 16, KNOB_TEXT_BYTES = 512 };

// Zeroed, it changes nothing.
struct knob_settings {
    struct knob_setting items[KNOB_MOST_SETTINGS];
    size_t count;
};

// Adds or replaces those of "cpu.frequency=2GHz,wait=passive". It does not look at the machine.
wattif_status knob_settings_parse(struct knob_settings *settings, const char *text,
                                  wattif_error *err);

// "2GHz". It is exact: parsing it gives the same value.
struct label knob_format(struct knob_setting setting);
void knob_settings_format(const struct knob_settings *settings, char text[KNOB_TEXT_BYTES]);

#endif
