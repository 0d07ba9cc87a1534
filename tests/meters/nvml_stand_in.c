// SPDX-License-Identifier: BSD-3-Clause
// A libnvidia-ml.so.1 whose GPUs are the folders nvml/0, nvml/1, ... of the working folder.
// What has no file there is not supported.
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

enum { MOST_GPUS = 8, NOT_FOUND = 6, NO_DRIVER = 9 };

// A handle points at one of these. The second half are the MIG instances of the first.
static char devices[2 * MOST_GPUS];

static int read_text(nvml_device device, const char *name, char *text, unsigned size)
{
    char path[64];
    snprintf(path, sizeof path, "nvml/%td/%s", (char *)device - devices, name);
    FILE *file = fopen(path, "re");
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
    return read_small(device, clock == NVML_SM_CLOCK ? "sm_mhz" : "memory_mhz", megahertz);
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
