// SPDX-License-Identifier: BSD-3-Clause
// A libnvidia-ml.so.1 whose GPUs are the folders nvml/0, nvml/1, ... of the working folder.
// What has no file there is not supported. Every call opens its file anew, so that another process
// can drive millijoules, milliwatts and busy, and see what is set:
//   sm_clocks, memory_clocks          the MHz on offer, on one line
//   locked_sm_mhz, locked_memory_mhz  the upper bound; there only while the clock is locked
//   limit_milliwatts                  between least_milliwatts and most_milliwatts
//   denied                            if it is there, every setter lacks permission
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "sense/node/nvml.h"

#pragma GCC visibility push(default)
#define NVML_CALL(member, symbol, parameters) int symbol parameters;
#include "sense/node/nvml_calls.def"
const char *nvmlErrorString(int status);
#pragma GCC visibility pop

enum { MOST_GPUS = 8, INVALID = 2, NOT_FOUND = 6, NO_DRIVER = 9 };

// A handle points at one of these. The second half are the MIG instances of the first.
static char devices[2 * MOST_GPUS];

struct place {
    char path[64];
};

static struct place place_of(nvml_device device, const char *name)
{
    struct place place;
    snprintf(place.path, sizeof place.path, "nvml/%td/%s", (char *)device - devices, name);
    return place;
}

static int read_text(nvml_device device, const char *name, char *text, unsigned size)
{
    FILE *file = fopen(place_of(device, name).path, "re");
    if (!file) {
        return NVML_UNSUPPORTED;
    }
    int status = fgets(text, (int)size, file) ? NVML_DONE : NVML_UNSUPPORTED;
    fclose(file);
    if (status == NVML_DONE) {
        text[strcspn(text, "\n")] = '\0';
    }
    return status;
}

static int read_large(nvml_device device, const char *name, unsigned long long *number)
{
    char text[32] = "";
    int status = read_text(device, name, text, sizeof text);
    *number = strtoull(text, NULL, 10);
    return status;
}

static int read_small(nvml_device device, const char *name, unsigned *number)
{
    unsigned long long large;
    int status = read_large(device, name, &large);
    *number = (unsigned)large;
    return status;
}

const char *nvmlErrorString(int status)
{
    if (status == NVML_NO_PERMISSION) {
        return "Insufficient Permissions";
    }
    return status == NO_DRIVER ? "Driver Not Loaded" : "Not Supported";
}

int nvmlInit_v2(void)
{
    return access("nvml/broken", F_OK) == 0 ? NO_DRIVER : NVML_DONE;
}

int nvmlSystemGetDriverVersion(char *text, unsigned size)
{
    snprintf(text, size, "555.42");
    return NVML_DONE;
}

int nvmlDeviceGetCount_v2(unsigned *count)
{
    char uuid[NVML_TEXT_BYTES];
    for (*count = 0; read_text(devices + *count, "uuid", uuid, sizeof uuid) == NVML_DONE;) {
        ++*count;
    }
    return NVML_DONE;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, nvml_device *device)
{
    *device = devices + index;
    return NVML_DONE;
}

int nvmlDeviceGetHandleByUUID(const char *uuid, nvml_device *device)
{
    char own[NVML_TEXT_BYTES];
    for (int i = 0; i < MOST_GPUS; i++) {
        if (read_text(devices + i, "mig", own, sizeof own) == NVML_DONE && !strcmp(own, uuid)) {
            *device = devices + MOST_GPUS + i;
            return NVML_DONE;
        }
    }
    return NOT_FOUND;
}

int nvmlDeviceGetDeviceHandleFromMigDeviceHandle(nvml_device instance, nvml_device *parent)
{
    *parent = (char *)instance - MOST_GPUS;
    return NVML_DONE;
}

int nvmlDeviceGetName(nvml_device device, char *text, unsigned size)
{
    return read_text(device, "name", text, size);
}

int nvmlDeviceGetUUID(nvml_device device, char *text, unsigned size)
{
    return read_text(device, "uuid", text, size);
}

int nvmlDeviceGetTotalEnergyConsumption(nvml_device device, unsigned long long *millijoules)
{
    return read_large(device, "millijoules", millijoules);
}

int nvmlDeviceGetPowerUsage(nvml_device device, unsigned *milliwatts)
{
    return read_small(device, "milliwatts", milliwatts);
}

int nvmlDeviceGetClockInfo(nvml_device device, nvml_clock clock, unsigned *megahertz)
{
    bool is_sm = clock == NVML_SM_CLOCK;
    unsigned locked;
    int status = read_small(device, is_sm ? "sm_mhz" : "memory_mhz", megahertz);
    if (read_small(device, is_sm ? "locked_sm_mhz" : "locked_memory_mhz", &locked) == NVML_DONE &&
        locked < *megahertz) {
        *megahertz = locked;
    }
    return status;
}

int nvmlDeviceGetUtilizationRates(nvml_device device, nvml_utilisation *utilisation)
{
    utilisation->memory = 0;
    return read_small(device, "busy", &utilisation->gpu);
}

int nvmlDeviceGetMemoryInfo(nvml_device device, nvml_memory *memory)
{
    memory->total = 80ULL << 30;
    return read_large(device, "used", &memory->used);
}

int nvmlDeviceGetComputeRunningProcesses_v3(nvml_device device, unsigned *count,
                                            nvml_process *processes)
{
    *count = read_small(device, "pid", &processes->pid) == NVML_DONE;
    return NVML_DONE;
}

static int read_list(nvml_device device, const char *name, unsigned *count, unsigned *numbers)
{
    char text[4096] = "";
    int status = read_text(device, name, text, sizeof text);
    unsigned room = *count;
    char *at = text;
    *count = 0;
    for (unsigned number; (number = (unsigned)strtoul(at, &at, 10)) > 0; ++*count) {
        if (*count < room) {
            numbers[*count] = number;
        }
    }
    return *count > room ? NVML_TOO_SMALL : status;
}

static bool is_denied(nvml_device device)
{
    return access(place_of(device, "denied").path, F_OK) == 0;
}

// A reader sees the old number or the new one. 0 removes the file.
static int set(nvml_device device, const char *name, unsigned number)
{
    if (is_denied(device)) {
        return NVML_NO_PERMISSION;
    }
    if (number == 0) {
        unlink(place_of(device, name).path);
        return NVML_DONE;
    }
    FILE *file = fopen(place_of(device, "staged").path, "we");
    if (!file) {
        return NVML_UNSUPPORTED;
    }
    fprintf(file, "%u\n", number);
    fclose(file);
    return rename(place_of(device, "staged").path, place_of(device, name).path) ? NVML_UNSUPPORTED
                                                                                : NVML_DONE;
}

int nvmlDeviceGetSupportedMemoryClocks(nvml_device device, unsigned *count, unsigned *megahertz)
{
    return read_list(device, "memory_clocks", count, megahertz);
}

int nvmlDeviceGetSupportedGraphicsClocks(nvml_device device, unsigned memory_megahertz,
                                         unsigned *count, unsigned *megahertz)
{
    return memory_megahertz ? read_list(device, "sm_clocks", count, megahertz) : NOT_FOUND;
}

int nvmlDeviceGetAPIRestriction(nvml_device device, nvml_right right, nvml_switch *is_restricted)
{
    *is_restricted = is_denied(device) ? NVML_ON : NVML_OFF;
    return right == NVML_SETTING_CLOCKS ? NVML_DONE : INVALID;
}

int nvmlDeviceSetGpuLockedClocks(nvml_device device, unsigned least, unsigned most)
{
    return least <= most ? set(device, "locked_sm_mhz", most) : INVALID;
}

int nvmlDeviceResetGpuLockedClocks(nvml_device device)
{
    return set(device, "locked_sm_mhz", 0);
}

int nvmlDeviceSetMemoryLockedClocks(nvml_device device, unsigned least, unsigned most)
{
    return least <= most ? set(device, "locked_memory_mhz", most) : INVALID;
}

int nvmlDeviceResetMemoryLockedClocks(nvml_device device)
{
    return set(device, "locked_memory_mhz", 0);
}

int nvmlDeviceGetPowerManagementLimitConstraints(nvml_device device, unsigned *least,
                                                 unsigned *most)
{
    int status = read_small(device, "least_milliwatts", least);
    return status == NVML_DONE ? read_small(device, "most_milliwatts", most) : status;
}

int nvmlDeviceGetPowerManagementLimit(nvml_device device, unsigned *milliwatts)
{
    return read_small(device, "limit_milliwatts", milliwatts);
}

int nvmlDeviceSetPowerManagementLimit(nvml_device device, unsigned milliwatts)
{
    unsigned least = 0;
    unsigned most = 0;
    nvmlDeviceGetPowerManagementLimitConstraints(device, &least, &most);
    return milliwatts >= least && milliwatts <= most ? set(device, "limit_milliwatts", milliwatts)
                                                     : INVALID;
}
