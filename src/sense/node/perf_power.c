// SPDX-License-Identifier: BSD-3-Clause
// RAPL's counters through perf's power PMU, which may be open where powercap's files are not.
#include "sense/node/source.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static const struct domain {
    const char *event;
    const char *meter;
    enum reach reach;
    bool is_single; // for the whole node, not for each CPU of the mask
} domains[] = {
    {"events/energy-pkg", "package", REACH_PACKAGE, false},
    {"events/energy-ram", "dram", REACH_MEMORY, false},
    {"events/energy-cores", "cores", REACH_OVERLAP, false},
    {"events/energy-gpu", "graphics", REACH_OVERLAP, false},
    {"events/energy-psys", "psys", REACH_OVERLAP, true},
};

struct pmu {
    struct path folder;
    uint32_t type;
    struct cpu_list mask; // a CPU for each package, or for each die
    bool has_told;        // of a failure
};

static double read_count(const struct sensor *sensor)
{
    uint64_t count;
    return read(sensor->file, &count, sizeof count) == sizeof count ? (double)count : NAN;
}

static int package_of(const struct node *node, const struct pmu *pmu, size_t index)
{
    struct label file = label_format("devices/system/cpu/cpu%u/topology/physical_package_id",
                                     pmu->mask.cpus[index]);
    double package = sysfs_number(node->sysfs.text, file.text);
    return package >= 0 && package < CPUS_MOST ? (int)package : (int)index;
}

// As powercap names it.
static void name_meter(const struct node *node, const struct pmu *pmu, size_t index,
                       struct meter *meter)
{
    int package = package_of(node, pmu, index);
    size_t dies = 0;
    size_t die = 0;
    for (size_t i = 0; i < pmu->mask.count; i++) {
        bool is_beside = package_of(node, pmu, i) == package;
        dies += is_beside;
        die += is_beside && i < index;
    }
    label_append(&meter->name, "-%d", package);
    // AMD's dies repeat one counter. Intel's, which are on processors with a DRAM domain, do not.
    if (die > 0 && !sysfs_has(pmu->folder.text, "events/energy-ram")) {
        meter->twin = label_format("%s-die-0", meter->name.text);
    }
    if (dies > 1) {
        label_append(&meter->name, "-die-%zu", die);
    }
}

static struct reason why_closed(void)
{
    if (errno == EACCES || errno == EPERM) {
        return reason_format("this user may not open perf's power events" REMEDY_MARK
                             "set kernel.perf_event_paranoid=0, or grant CAP_PERFMON");
    }
    return reason_format("perf's power events do not open: %s", strerror(errno));
}

static void add_domain(struct node *node, struct pmu *pmu, const struct domain *domain)
{
    struct label event = sysfs_text(pmu->folder.text, domain->event);
    double scale = sysfs_number(pmu->folder.text, label_format("%s.scale", domain->event).text);
    if (!text_starts_with(event.text, "event=") || !(scale > 0)) {
        return;
    }
    struct perf_event_attr attributes = {
        .type = pmu->type,
        .size = sizeof attributes,
        .config = strtoull(event.text + strlen("event="), NULL, 0),
    };
    for (size_t i = 0; i < (domain->is_single ? 1 : pmu->mask.count); i++) {
        struct meter meter = {.name = label_format("%s", domain->meter),
                              .reach = domain->reach,
                              .trust_seconds = RAPL_TRUST_SECONDS};
        if (!domain->is_single) {
            name_meter(node, pmu, i, &meter);
        }
        int file = node_keep_file(node, (int)syscall(SYS_perf_event_open, &attributes, -1,
                                                     pmu->mask.cpus[i], -1, PERF_FLAG_FD_CLOEXEC));
        if (file >= 0) {
            meter.joules = (struct sensor){read_count, scale, file, NULL};
        } else {
            meter.fault = why_closed();
        }
        if (file < 0 && !pmu->has_told) {
            node_add_obstacle(node, meter.fault);
            pmu->has_told = true;
        }
        node_add_meter(node, meter);
    }
}

static void discover(struct node *node)
{
    struct pmu pmu = {.folder = path_join(node->sysfs.text, "bus/event_source/devices/power")};
    double type = sysfs_number(pmu.folder.text, "type");
    sysfs_cpus(pmu.folder.text, "cpumask", &pmu.mask);
    if (!(type >= 0 && type <= UINT32_MAX) || pmu.mask.count == 0) {
        node_add_absence(node, "no power PMU");
        return;
    }
    // Both show the same registers.
    if (node_has(node, REACH_PACKAGE) && !node_has_fault(node)) {
        return;
    }
    pmu.type = (uint32_t)type;
    for (size_t i = 0; i < COUNT_OF(domains); i++) {
        add_domain(node, &pmu, &domains[i]);
    }
}

const struct node_source perf_power_source = {"perf", discover};
