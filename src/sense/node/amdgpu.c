// SPDX-License-Identifier: BSD-3-Clause
// AMD's GPUs, through the files of their driver.
#include "sense/node/source.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "sense/node/visible.h"

enum { AMD_VENDOR = 0x1002 };

static const struct {
    const char *name;
    const char *file;
    bool is_in_hwmon;
    double scale;
    double least_seconds; // most readings are a message to the GPU's controller
} gauges[] = {
    {"clock_hertz", "freq1_input", true, 1, 0.2},
    {"utilisation_percent", "gpu_busy_percent", false, 1, 0.2},
    {"memory_clock_hertz", "freq2_input", true, 1, 1},
    {"memory_bytes", "mem_info_vram_used", false, 1, 0.5},
    {"temperature_celsius", "temp1_input", true, 1e-3, 1},
    {"power_limit_watts", "power1_cap", true, 1e-6, 5},
};

struct path amdgpu_hwmon_folder(const char *device)
{
    struct path folder = path_join(device, "hwmon");
    struct listing chips = sysfs_list(folder.text, "hwmon*");
    if (chips.count > 0) {
        folder = path_join(folder.text, chips.entries[0]->d_name);
    }
    listing_clear(&chips);
    return folder;
}

static void add_sensors(struct node *node, const struct gpu *gpu)
{
    const char *device = gpu->handle;
    struct path hwmon = amdgpu_hwmon_folder(device);
    struct meter meter = {
        .name = gpu->name, .reach = REACH_GPU, .trust_seconds = GPU_TRUST_SECONDS};
    // Only a GPU inside a processor has this voltage, and its power includes the CPU's.
    if (strcmp(sysfs_text(hwmon.text, "in1_label").text, "vddnb") == 0 &&
        node_has(node, REACH_PACKAGE)) {
        meter.reach = REACH_OVERLAP;
    }
    meter.watts = node_file_sensor(node, hwmon.text, "power1_average", 1e-6);
    if (!meter.watts.read && (errno == ENOENT || sysfs_has(hwmon.text, "power1_input"))) {
        meter.watts = node_file_sensor(node, hwmon.text, "power1_input", 1e-6);
    }
    if (!meter.watts.read) {
        meter.fault = errno == ENOENT ? reason_format("%s reports no power", gpu->name.text)
                                      : reason_unreadable(hwmon.text, "power1_*");
    }
    node_add_meter(node, meter);
    for (size_t i = 0; i < COUNT_OF(gauges); i++) {
        const char *folder = gauges[i].is_in_hwmon ? hwmon.text : device;
        node_add_gauge(node, gpu->name.text, gauges[i].name,
                       node_file_sensor(node, folder, gauges[i].file, gauges[i].scale),
                       gauges[i].least_seconds);
    }
}

// The handle is the device's real path, which ends with its PCI address.
static void list_card(struct node *node, const char *link, struct gpu_set *set)
{
    char *device = sysfs_number(link, "vendor") == AMD_VENDOR && set->count < GPUS_MOST
                       ? node_allocate(node, PATH_MAX)
                       : NULL;
    if (!device || !realpath(link, device)) {
        return;
    }
    struct label model = sysfs_text(device, "product_name");
    struct label version = sysfs_text(node->sysfs.text, "module/amdgpu/version");
    set->gpus[set->count++] = (struct gpu){
        .model = *model.text ? model : label_format("AMD GPU"),
        .id = label_format("GPU-%s", sysfs_text(device, "unique_id").text),
        .driver = label_format("amdgpu%s%s", *version.text ? " " : "", version.text),
        .memory_bytes = sysfs_number(device, "mem_info_vram_total"),
        .handle = device,
    };
}

static int by_address(const void *a, const void *b)
{
    return strcmp(((const struct gpu *)a)->handle, ((const struct gpu *)b)->handle);
}

static void discover(struct node *node)
{
    struct gpu_set set = {0};
    struct path class = path_join(node->sysfs.text, "class/drm");
    struct listing cards = sysfs_list(class.text, "card*");
    for (size_t i = 0; i < cards.count; i++) {
        const char *card = cards.entries[i]->d_name;
        if (!strchr(card, '-')) { // card0-DP-1 is a connector
            list_card(node, path_join(path_join(class.text, card).text, "device").text, &set);
        }
    }
    listing_clear(&cards);
    if (set.count == 0) {
        node_add_absence(node, "no AMD GPU");
        return;
    }
    qsort(set.gpus, set.count, sizeof *set.gpus, by_address);
    visible_amd_gpus(&set, &node->notes);
    for (size_t i = 0; i < set.count; i++) {
        if (node_add_gpu(node, &set.gpus[i]) && set.gpus[i].is_visible) {
            add_sensors(node, &set.gpus[i]);
        }
    }
}

const struct node_source amdgpu_source = {"amdgpu", discover};
