// SPDX-License-Identifier: BSD-3-Clause
// The highest clock of an Intel package's caches and memory controllers.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "energy/dial.h"

static const struct drive drive;

static void list_domains(const struct node *node, const char *pattern, dials *found)
{
    struct path class = path_join(node->sysfs.text, "devices/system/cpu/intel_uncore_frequency");
    struct listing domains = sysfs_list(class.text, pattern);
    for (size_t i = 0; i < domains.count; i++) {
        const char *name = domains.entries[i]->d_name;
        struct path folder = path_join(class.text, name);
        struct dial *dial =
            dial_add_file(found, &drive, label_format("%s", name), folder.text, "max_freq_khz");
        if (dial) {
            dial->share = share_of_package(node, text_starts_with(name, "package_")
                                                     ? strtod(name + strlen("package_"), NULL)
                                                     : sysfs_number(folder.text, "package_id"));
            dial->least = sysfs_number(folder.text, "initial_min_freq_khz") * 1e3;
            dial->most = sysfs_number(folder.text, "initial_max_freq_khz") * 1e3;
            dial->detail = limits_describe(dial->least, dial->most);
        }
    }
    listing_clear(&domains);
}

// A write to a package would overwrite all its domains, whose ranges differ.
static void list(const struct node *node, dials *found)
{
    list_domains(node, "uncore*", found);
    if (found->count == 0) {
        list_domains(node, "package_*", found);
    }
}

static const struct drive drive = {list,        limits_save,    limits_turn,  limits_restore,
                                   limits_read, .grain = 100e6, .step = 100e6};

static const struct knob_ops ops = {
    .drives = {&drive},
    .title = "uncore clock",
    .if_absent = "no intel_uncore_frequency driver",
    .remedy = "let users write min_freq_khz and max_freq_khz under intel_uncore_frequency",
};

const struct knob cpu_uncore_knob = {"cpu.uncore", UNIT_HERTZ, NULL,
                                     "The highest clock of Intel's caches and memory controllers",
                                     &ops};
