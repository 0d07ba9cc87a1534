// SPDX-License-Identifier: BSD-3-Clause
// Whether the CPUs may run above their base clock.
#include <math.h>
#include <string.h>

#include "energy/dial.h"

static const struct drive drive;

// The same both ways, between the knob's value and the file's.
static double translate(const struct dial *dial, double value)
{
    return strstr(dial->file.text, "no_turbo") ? 1 - value : value;
}

static double read_switch(const struct dial *dial)
{
    return translate(dial, sysfs_number(dial->folder.text, dial->file.text));
}

static wattif_status turn(const struct dial *dial, double value, wattif_error *err)
{
    return dial_store(dial, dial->file.text, (int64_t)translate(dial, value), err);
}

static bool add(const struct node *node, const char *file, enum share share, dials *found)
{
    struct dial *dial = dial_add_file(found, &drive, label_format("%s", file),
                                      path_join(node->sysfs.text, "devices/system/cpu").text, file);
    if (dial) {
        dial->most = 1;
        dial->share = share;
        dial->detail = label_format("%s (%s)", read_switch(dial) == 1 ? "on" : "off", file);
    }
    return dial;
}

// The machine's own switch overwrites those of the CPUs, so where they have one it is left alone.
static void list(const struct node *node, dials *found)
{
    enum share of_node = share_of_package(node, NAN);
    if (add(node, "intel_pstate/no_turbo", of_node, found)) {
        return;
    }
    struct cpu_list online;
    struct cpu_list one = {.count = 1};
    node_list_cpus(node->sysfs.text, &online);
    for (size_t i = 0; i < online.count; i++) {
        one.cpus[0] = online.cpus[i];
        add(node, label_format("cpu%u/cpufreq/boost", one.cpus[0]).text, share_of_cpus(node, &one),
            found);
    }
    if (found->count == 0) {
        add(node, "cpufreq/boost", of_node, found);
    }
}

static const struct drive drive = {list,        dial_save_file, turn,      dial_restore_file,
                                   read_switch, .grain = 1,     .step = 1, .patience_seconds = 0.1};

static const struct knob_ops ops = {
    .drives = {&drive},
    .title = "turbo",
    .if_absent = "no turbo switch in cpufreq, as in a virtual machine",
    .remedy = "let users write intel_pstate/no_turbo or cpufreq's boost",
    .disturbs = &cpu_frequency_knob,
};

const struct knob cpu_turbo_knob = {"cpu.turbo", UNIT_NONE, "off|on",
                                    "Clocks above the base: off or on", &ops};
