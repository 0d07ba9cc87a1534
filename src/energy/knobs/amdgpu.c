// SPDX-License-Identifier: BSD-3-Clause
// The clock levels and power caps of AMD's GPUs.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "energy/dial.h"
#include "sense/node/source.h"

#define MODE_FILE "power_dpm_force_performance_level"
#define LEVELS_FILE "pp_dpm_sclk"

enum { MANUAL, MOST_LEVELS = 32 };
static const char *const modes[] = {[MANUAL] = "manual",
                                    "auto",
                                    "low",
                                    "high",
                                    "profile_peak",
                                    "profile_standard",
                                    "profile_min_sclk",
                                    "profile_min_mclk"};

struct levels {
    double hertz[MOST_LEVELS];
    size_t count;
    double present_hertz;
};

// Lines such as "1: 991Mhz *". The level for sleep has a letter, and cannot be chosen.
static struct levels read_levels(const struct dial *dial)
{
    struct levels levels = {.present_hertz = NAN};
    FILE *file = fopen(path_join(dial->folder.text, LEVELS_FILE).text, "re");
    for (char line[80]; file && levels.count < MOST_LEVELS && fgets(line, sizeof line, file);) {
        const char *colon = strchr(line, ':');
        double hertz = colon ? strtod(colon + 1, NULL) * 1e6 : NAN;
        if (colon && *line != 'S') {
            levels.hertz[levels.count++] = hertz;
        }
        levels.present_hertz = strchr(line, '*') ? hertz : levels.present_hertz;
    }
    if (file) {
        fclose(file);
    }
    return levels;
}

static struct dial *add_gpu(const struct gpu *gpu, const struct drive *drive, const char *folder,
                            const char *file, dials *found)
{
    // The device's path ends with its PCI address, and holds the card's number if it is no link.
    const char *device = gpu->handle;
    const char *name = device + strlen(device) - MIN(strlen(device), strlen("0000:00:00.0"));
    struct dial *dial = dial_add_file(found, drive, label_format("%s", name), folder, file);
    if (dial) {
        dial->share = share_of_gpu(gpu);
        dial->detail = label_format("through %s", file);
    }
    return dial;
}

static void list_clocks(const struct node *node, dials *found)
{
    for (size_t i = 0; i < node->gpus.count; i++) {
        const struct gpu *gpu = &node->gpus.items[i];
        struct dial *dial = gpu->source == amdgpu_source.name
                                ? add_gpu(gpu, &amdgpu_clock_drive, gpu->handle, LEVELS_FILE, found)
                                : NULL;
        if (dial) {
            struct levels levels = read_levels(dial);
            for (size_t level = 0; level < levels.count; level++) {
                stops_add(dial->stops, &dial->stop_count, levels.hertz[level]);
            }
            dial->least = dial->stop_count ? dial->stops[0] : NAN;
            dial->most = dial->stop_count ? dial->stops[dial->stop_count - 1] : NAN;
            dial->is_writable &= dial_may_write(dial, MODE_FILE);
        }
    }
}

static wattif_status save_mode(const struct dial *dial, struct dial_state *state, wattif_error *err)
{
    struct label mode = sysfs_text(dial->folder.text, MODE_FILE);
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        if (strcmp(mode.text, modes[i]) == 0) {
            state->numbers[0] = (int64_t)i;
            return WATTIF_OK;
        }
    }
    return error_set(err, WATTIF_EUNAVAILABLE,
                     "%s/" MODE_FILE " is '%s', which could not be put back; set it to auto",
                     dial->folder.text, mode.text);
}

static wattif_status allow_up_to(const struct dial *dial, double hertz, wattif_error *err)
{
    struct levels levels = read_levels(dial);
    struct label allowed = label_format("0");
    for (size_t level = 1; level < levels.count && levels.hertz[level] <= hertz; level++) {
        label_append(&allowed, " %zu", level);
    }
    wattif_status status = dial_store_text(dial, MODE_FILE, modes[MANUAL], err);
    return status == WATTIF_OK ? dial_store_text(dial, LEVELS_FILE, allowed.text, err) : status;
}

// Which levels were allowed by hand cannot be read, so then all are.
static wattif_status restore_mode(const struct dial *dial, struct dial_state state,
                                  wattif_error *err)
{
    uint64_t mode = (uint64_t)state.numbers[0];
    if (mode >= COUNT_OF(modes)) {
        return error_set(err, WATTIF_EINPUT, "the journal's entry is damaged");
    }
    return mode == MANUAL ? allow_up_to(dial, INFINITY, err)
                          : dial_store_text(dial, MODE_FILE, modes[mode], err);
}

static double read_clock(const struct dial *dial)
{
    return read_levels(dial).present_hertz;
}

static void list_powers(const struct node *node, dials *found)
{
    for (size_t i = 0; i < node->gpus.count; i++) {
        const struct gpu *gpu = &node->gpus.items[i];
        struct dial *dial =
            gpu->source == amdgpu_source.name
                ? add_gpu(gpu, &amdgpu_power_drive, amdgpu_hwmon_folder(gpu->handle).text,
                          "power1_cap", found)
                : NULL;
        if (dial) {
            // A cap of 0 means the default.
            dial->least = fmax(1, sysfs_number(dial->folder.text, "power1_cap_min") / 1e6);
            dial->most = sysfs_number(dial->folder.text, "power1_cap_max") / 1e6;
        }
    }
}

static wattif_status cap_power(const struct dial *dial, double watts, wattif_error *err)
{
    return dial_store(dial, dial->file.text, llround(watts * 1e6), err);
}

static double read_cap(const struct dial *dial)
{
    return sysfs_number(dial->folder.text, dial->file.text) / 1e6;
}

const struct drive amdgpu_clock_drive = {
    list_clocks, save_mode,           allow_up_to,   restore_mode,
    read_clock,  .reads_clock = true, .grain = 25e6, .patience_seconds = 1};
const struct drive amdgpu_power_drive = {list_powers, dial_save_file, cap_power, dial_restore_file,
                                         read_cap,    .grain = 1,     .step = 5};
