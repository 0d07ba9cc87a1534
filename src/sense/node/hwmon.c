// SPDX-License-Identifier: BSD-3-Clause
// Hardware monitoring chips: AMD's counters, ACPI's power meters, Intel's GPUs, CPU temperatures.
#include "sense/node/source.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sense/node/visible.h"

// The package as a whole is slow to warm up.
#define TEMPERATURE_LEAST_SECONDS 1.0
// Of a meter's averages.
enum { TRUSTED_UPDATES = 10 };

struct search {
    struct node *node;
    size_t meters; // found, whether or not another source has them too
    size_t power_supplies;
    size_t thermometers;
    size_t intel_gpus;
};

// The number after `prefix`, or -1 if the text starts otherwise.
static long number_after(const char *text, const char *prefix)
{
    return text_starts_with(text, prefix) ? strtol(text + strlen(prefix), NULL, 10) : -1;
}

static void add_amd_sockets(struct search *search, const char *folder)
{
    struct listing labels = sysfs_list(folder, "energy*_label");
    // The sockets follow the cores, of which there may be hundreds.
    size_t first = labels.count;
    while (first > 0 && text_starts_with(sysfs_text(folder, labels.entries[first - 1]->d_name).text,
                                         "Esocket")) {
        first--;
    }
    for (size_t i = first < labels.count ? first : 0; i < labels.count; i++) {
        const char *label = labels.entries[i]->d_name;
        long socket = number_after(sysfs_text(folder, label).text, "Esocket");
        if (socket >= 0) {
            struct meter meter = {.name = label_format("package-%ld", socket),
                                  .reach = REACH_PACKAGE,
                                  .trust_seconds = RAPL_TRUST_SECONDS};
            struct label input = label_format("energy%ld_input", number_after(label, "energy"));
            node_add_counter(search->node, meter, folder, input.text, 1e-6);
            search->meters++;
        }
    }
    listing_clear(&labels);
}

static void add_power_meter(struct search *search, const char *folder)
{
    // The rails of NVIDIA's Grace, each of which contains those after it.
    static const struct {
        const char *title;
        const char *meter;
        enum reach reach;
    } rails[] = {
        {"Module Power Socket ", "module", REACH_MODULE},
        {"Grace Power Socket ", "grace", REACH_PACKAGE},
        {"CPU Power Socket ", "cores", REACH_OVERLAP},
        {"SysIO Power Socket ", "io", REACH_OVERLAP},
    };
    double window_seconds = sysfs_number(folder, "power1_average_interval") / 1000;
    struct meter meter = {.trust_seconds =
                              TRUSTED_UPDATES * (window_seconds > 0 ? window_seconds : 1)};
    struct label title = sysfs_text(folder, "power1_oem_info");
    for (size_t i = 0; i < COUNT_OF(rails); i++) {
        long socket = number_after(title.text, rails[i].title);
        if (socket >= 0) {
            meter.name = label_format("%s-%ld", rails[i].meter, socket);
            meter.reach = rails[i].reach;
        }
    }
    if (!*meter.name.text) {
        // Nothing says how a second one is wired.
        size_t index = search->power_supplies++;
        meter.name = index ? label_format("supply-%zu", index) : label_format("node");
        meter.reach = index ? REACH_OVERLAP : REACH_NODE;
    }
    meter.watts = node_file_sensor(search->node, folder, "power1_average", 1e-6);
    if (!meter.watts.read) {
        meter.fault = reason_unreadable(folder, "power1_average");
    }
    node_add_meter(search->node, meter);
    search->meters++;
}

static void add_intel_gpu(struct search *search, const char *folder)
{
    // The first is the card; the second is the package on it.
    const char *input = sysfs_has(folder, "energy1_input") ? "energy1_input" : "energy2_input";
    if (!sysfs_has(folder, input)) {
        return;
    }
    struct gpu gpu = {.model = {"Intel GPU"},
                      .driver = sysfs_text(folder, "name"),
                      .memory_bytes = NAN,
                      .is_visible = visible_intel_gpu(search->intel_gpus++)};
    search->meters++;
    if (node_add_gpu(search->node, &gpu) && gpu.is_visible) {
        struct meter meter = {
            .name = gpu.name, .reach = REACH_GPU, .trust_seconds = GPU_TRUST_SECONDS};
        node_add_counter(search->node, meter, folder, input, 1e-6);
    }
}

static void add_thermometer(struct search *search, const char *folder)
{
    node_add_gauge(search->node, label_format("package-%zu", search->thermometers++).text,
                   "temperature_celsius",
                   node_file_sensor(search->node, folder, "temp1_input", 1e-3),
                   TEMPERATURE_LEAST_SECONDS);
}

static const struct {
    const char *name;
    const char *file; // that shows which folder has the values
    void (*add)(struct search *search, const char *folder);
} chips[] = {
    {"amd_energy", "energy1_label", add_amd_sockets},
    {"power_meter", "power1_average", add_power_meter},
    {"i915", "energy1_input", add_intel_gpu},
    {"xe", "energy1_input", add_intel_gpu},
    {"coretemp", "temp1_input", add_thermometer},
    {"k10temp", "temp1_input", add_thermometer},
};

// Older drivers keep their files in the device's folder.
static void add_chip(struct search *search, const char *folder)
{
    struct path device = path_join(folder, "device");
    struct label name = sysfs_text(sysfs_has(folder, "name") ? folder : device.text, "name");
    for (size_t i = 0; i < COUNT_OF(chips); i++) {
        if (strcmp(name.text, chips[i].name) == 0) {
            chips[i].add(search, sysfs_has(device.text, chips[i].file) ? device.text : folder);
        }
    }
}

static void discover(struct node *node)
{
    struct search search = {.node = node};
    struct path class = path_join(node->sysfs.text, "class/hwmon");
    struct listing found = sysfs_list(class.text, "hwmon*");
    for (size_t i = 0; i < found.count; i++) {
        add_chip(&search, path_join(class.text, found.entries[i]->d_name).text);
    }
    listing_clear(&found);
    if (search.meters == 0) {
        node_add_absence(node, "no chip that reports energy or power");
    }
}

const struct node_source hwmon_source = {"hwmon", discover};
