// SPDX-License-Identifier: BSD-3-Clause
// RAPL's counters as powercap shows them, on Intel and AMD processors.
#include "sense/node/source.h"

#include <math.h>
#include <string.h>

// How far a counter can move between two reads that follow each other.
#define TWIN_JOULES 2.0

static const struct {
    const char *zone;
    const char *meter;
    enum reach reach;
} children[] = {
    {"dram", "dram", REACH_MEMORY}, // a child in the tree, but not in the package's count
    {"core", "cores", REACH_OVERLAP},
    {"uncore", "graphics", REACH_OVERLAP},
};

// `package` is the name of the top-level zone.
static void name_child(struct meter *meter, const char *zone, const char *package)
{
    const char *place = strchr(package, '-') ? strchr(package, '-') : "";
    meter->name = label_format("%s%s", zone, place);
    for (size_t i = 0; i < COUNT_OF(children); i++) {
        if (strcmp(zone, children[i].zone) == 0) {
            meter->name = label_format("%s%s", children[i].meter, place);
            meter->reach = children[i].reach;
        }
    }
}

// On some AMD processors every die shows the counter of the whole socket.
static struct label find_twin(const struct node *node, const char *name, const char *folder)
{
    const char *die = strstr(name, "-die-");
    for (size_t i = 0; die && i < node->meters.count; i++) {
        const struct meter *other = &node->meters.items[i];
        if (strncmp(other->name.text, name, (size_t)(die - name) + strlen("-die-")) != 0) {
            continue;
        }
        double before = sensor_read(&other->joules);
        double own = sysfs_number(folder, "energy_uj") * 1e-6;
        if (own >= before - TWIN_JOULES && own <= sensor_read(&other->joules) + TWIN_JOULES) {
            return other->name;
        }
    }
    return (struct label){0};
}

static void add_zone(struct node *node, const char *class, const char *entry, const char *source)
{
    struct path folder = path_join(class, entry);
    struct meter meter = {
        .name = sysfs_text(folder.text, "name"),
        .source = source,
        .reach = REACH_OVERLAP,
        .range_joules = sysfs_number(folder.text, "max_energy_range_uj") * 1e-6,
        .trust_seconds = RAPL_TRUST_SECONDS,
    };
    struct label zone = meter.name;
    if (!*zone.text) {
        return;
    }
    const char *last_colon = strrchr(entry, ':');
    if (last_colon != strchr(entry, ':')) {
        struct label parent = label_format("%.*s/name", (int)(last_colon - entry), entry);
        name_child(&meter, zone.text, sysfs_text(class, parent.text).text);
    } else if (text_starts_with(zone.text, "package-")) {
        meter.reach = REACH_PACKAGE;
    }
    meter.range_joules = meter.range_joules > 0 ? meter.range_joules : NAN;
    meter.twin = find_twin(node, meter.name.text, folder.text);
    node_add_counter(node, meter, folder.text, "energy_uj", 1e-6);
}

static size_t add_zones(struct node *node, const char *pattern, const char *source)
{
    struct path class = path_join(node->sysfs.text, "class/powercap");
    struct listing zones = sysfs_list(class.text, pattern);
    size_t count = zones.count;
    for (size_t i = 0; i < count; i++) {
        add_zone(node, class.text, zones.entries[i]->d_name, source);
    }
    listing_clear(&zones);
    return count;
}

static void discover(struct node *node)
{
    size_t count = add_zones(node, "intel-rapl:*", node->source);
    if (!node_has(node, REACH_PACKAGE)) {
        count += add_zones(node, "intel-rapl-mmio:*", "powercap MMIO");
    }
    if (count == 0) {
        node_add_absence(node, "no RAPL zones: a virtual machine, or intel_rapl_msr is not loaded");
    }
}

const struct node_source powercap_source = {"powercap", discover};
