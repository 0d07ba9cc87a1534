// SPDX-License-Identifier: BSD-3-Clause
// RAPL's long-term cap on the power of each package.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "energy/dial.h"

enum { LIMIT, ENABLED };

static const struct drive drive;

static double read_watts(const struct dial *dial)
{
    return sysfs_number(dial->folder.text, dial->file.text) / 1e6;
}

static void list_zone(const struct node *node, const char *zone, struct label name, dials *found)
{
    for (int i = 0; sysfs_has(zone, label_format("constraint_%d_name", i).text); i++) {
        struct label kind = sysfs_text(zone, label_format("constraint_%d_name", i).text);
        struct dial *dial =
            strcmp(kind.text, "long_term") == 0
                ? dial_add_file(found, &drive, name, zone,
                                label_format("constraint_%d_power_limit_uw", i).text)
                : NULL;
        if (dial) {
            double rated = sysfs_number(zone, label_format("constraint_%d_max_power_uw", i).text);
            double now = read_watts(dial);
            dial->share = share_of_package(node, strtod(name.text + strlen("package-"), NULL));
            dial->most = rated > 0 ? rated / 1e6 : now > 0 ? now : NAN;
            dial->least = 1;
            dial->detail = now > 0 ? label_format("now %.0f W for a package", now)
                                   : label_format("none is set");
        }
    }
}

static void list(const struct node *node, dials *found)
{
    struct path class = path_join(node->sysfs.text, "class/powercap");
    struct listing zones = sysfs_list(class.text, "intel-rapl:*");
    for (size_t i = 0; i < zones.count; i++) {
        struct path zone = path_join(class.text, zones.entries[i]->d_name);
        struct label name = sysfs_text(zone.text, "name");
        if (text_starts_with(name.text, "package-")) {
            list_zone(node, zone.text, name, found);
        }
    }
    listing_clear(&zones);
}

static wattif_status save(const struct dial *dial, struct dial_state *state, wattif_error *err)
{
    state->numbers[ENABLED] = sysfs_number(dial->folder.text, "enabled") != 0;
    return dial_save_file(dial, state, err);
}

static wattif_status turn(const struct dial *dial, double watts, wattif_error *err)
{
    wattif_status status = dial_store(dial, dial->file.text, llround(watts * 1e6), err);
    return status == WATTIF_OK && !dial->first.numbers[ENABLED]
               ? dial_store(dial, "enabled", 1, err)
               : status;
}

// Writing a limit may enable it, so that comes last.
static wattif_status restore(const struct dial *dial, struct dial_state state, wattif_error *err)
{
    wattif_status status = dial_store(dial, dial->file.text, state.numbers[LIMIT], err);
    return status == WATTIF_OK && !state.numbers[ENABLED] ? dial_store(dial, "enabled", 0, err)
                                                          : status;
}

static const struct drive drive = {list, save, turn, restore, read_watts, .grain = 1, .step = 5};

static const struct knob_ops ops = {
    .drives = {&drive},
    .title = "CPU power cap",
    .if_absent = "no RAPL limits",
    .remedy = "let users write powercap's constraint_*_power_limit_uw",
};

const struct knob cpu_power_knob = {"cpu.power", UNIT_WATTS, NULL,
                                    "The cap on each package's power, such as 150W", &ops};
