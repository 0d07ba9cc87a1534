// SPDX-License-Identifier: BSD-3-Clause
// NVIDIA's GPUs, through NVML.
#include "sense/node/source.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sense/node/nvml.h"
#include "sense/node/visible.h"

enum { MOST_PROCESSES = 128 };

enum quantity {
    MILLIJOULES,
    MILLIWATTS,
    LIMIT_MILLIWATTS,
    SM_MEGAHERTZ,
    MEMORY_MEGAHERTZ,
    BUSY_PERCENT,
    MEMORY_BUSY_PERCENT,
    USED_BYTES,
    CELSIUS,
    FAN_PERCENT,
};

// Every reading is a call into the driver, and its utilisation covers a sixth of a second or more.
static const struct {
    const char *name;
    enum quantity quantity;
    double scale;
    double least_seconds;
} gauges[] = {
    {"clock_hertz", SM_MEGAHERTZ, 1e6, 0.2},
    {"utilisation_percent", BUSY_PERCENT, 1, 0.2},
    {"memory_utilisation_percent", MEMORY_BUSY_PERCENT, 1, 1},
    {"memory_clock_hertz", MEMORY_MEGAHERTZ, 1e6, 1},
    {"memory_bytes", USED_BYTES, 1, 0.5},
    {"temperature_celsius", CELSIUS, 1, 1},
    {"fan_percent", FAN_PERCENT, 1, 5},
    {"power_limit_watts", LIMIT_MILLIWATTS, 1e-3, 5},
};

struct question {
    const struct nvml *nvml;
    nvml_device device;
    enum quantity quantity;
};

static int ask(const struct question *question, double *answer)
{
    const struct nvml *nvml = question->nvml;
    nvml_device device = question->device;
    unsigned small = 0;
    nvml_memory memory = {0};
    nvml_utilisation busy = {0};
    unsigned long long large = 0;
    int status = NVML_UNSUPPORTED;
    switch (question->quantity) {
    case MILLIJOULES:
        status = NVML(nvml, millijoules, device, &large);
        break;
    case MILLIWATTS:
        status = NVML(nvml, milliwatts, device, &small);
        break;
    case LIMIT_MILLIWATTS:
        status = NVML(nvml, limit_milliwatts, device, &small);
        break;
    case SM_MEGAHERTZ:
        status = NVML(nvml, megahertz, device, NVML_SM_CLOCK, &small);
        break;
    case MEMORY_MEGAHERTZ:
        status = NVML(nvml, megahertz, device, NVML_MEMORY_CLOCK, &small);
        break;
    case BUSY_PERCENT:
    case MEMORY_BUSY_PERCENT:
        status = NVML(nvml, utilisation, device, &busy);
        small = question->quantity == BUSY_PERCENT ? busy.gpu : busy.memory;
        break;
    case USED_BYTES:
        status = NVML(nvml, memory, device, &memory);
        large = memory.used;
        break;
    case CELSIUS:
        status = NVML(nvml, celsius, device, NVML_DIE_THERMOMETER, &small);
        break;
    case FAN_PERCENT:
        status = NVML(nvml, fan_percent, device, &small);
        break;
    }
    *answer = status == NVML_DONE ? (double)(large + small) : NAN;
    return status;
}

static double read_answer(const struct sensor *sensor)
{
    double answer;
    ask(sensor->context, &answer);
    return answer;
}

// There is a sensor only if it answers now.
static int make_sensor(struct node *node, struct question question, double scale,
                       struct sensor *sensor)
{
    double answer;
    int status = ask(&question, &answer);
    struct question *kept = status == NVML_DONE ? node_allocate(node, sizeof *kept) : NULL;
    *sensor = (struct sensor){0};
    if (kept) {
        *kept = question;
        *sensor = (struct sensor){read_answer, scale, -1, kept};
    }
    return status;
}

static void add_sensors(struct node *node, const struct gpu *gpu)
{
    struct meter meter = {
        .name = gpu->name, .reach = REACH_GPU, .trust_seconds = GPU_TRUST_SECONDS};
    struct question question = {node->nvml, gpu->handle, MILLIJOULES};
    make_sensor(node, question, 1e-3, &meter.joules);
    question.quantity = MILLIWATTS;
    int status = make_sensor(node, question, 1e-3, &meter.watts);
    if (!meter.joules.read && !meter.watts.read) {
        meter.fault = reason_format("%s reports neither energy nor power (NVML: %s)",
                                    gpu->name.text, nvml_explain(node->nvml, status));
    }
    node_add_meter(node, meter);
    for (size_t i = 0; i < COUNT_OF(gauges); i++) {
        struct sensor sensor;
        question.quantity = gauges[i].quantity;
        make_sensor(node, question, gauges[i].scale, &sensor);
        node_add_gauge(node, gpu->name.text, gauges[i].name, sensor, gauges[i].least_seconds);
    }
}

// Before the program starts, any process is another's. Among ranks, only another user's surely is.
static bool has_strangers(const struct nvml *nvml, nvml_device device)
{
    nvml_process processes[MOST_PROCESSES];
    unsigned count = MOST_PROCESSES;
    if (NVML(nvml, processes, device, &count, processes) != NVML_DONE) {
        return false;
    }
    for (unsigned i = 0; i < MIN(count, MOST_PROCESSES); i++) {
        struct stat owner;
        if (!is_among_ranks() ||
            (stat(label_format("/proc/%u", processes[i].pid).text, &owner) == 0 &&
             owner.st_uid != getuid())) {
            return true;
        }
    }
    return false;
}

static void find_sharing(const struct nvml *nvml, struct gpu *gpu)
{
    unsigned mig = 0;
    unsigned pending = 0;
    if (NVML(nvml, mig_mode, gpu->handle, &mig, &pending) == NVML_DONE && mig) {
        gpu->shared = label_format(SHARED_BY_MIG);
    } else if (has_strangers(nvml, gpu->handle)) {
        gpu->shared = label_format("was in use by another process");
    }
}

static size_t find_instance(const struct gpu_set *set, const char *id)
{
    const struct nvml *nvml = set->context;
    nvml_device instance = NULL;
    nvml_device parent = NULL;
    if (NVML(nvml, by_uuid, id, &instance) != NVML_DONE ||
        NVML(nvml, mig_parent, instance, &parent) != NVML_DONE) {
        return set->count;
    }
    size_t index = 0;
    while (index < set->count && set->gpus[index].handle != parent) {
        index++;
    }
    return index;
}

static void list_gpus(const struct nvml *nvml, struct gpu_set *set)
{
    unsigned count = 0;
    struct label driver = {0};
    (void)NVML(nvml, count, &count);
    (void)NVML(nvml, driver_version, driver.text, NVML_TEXT_BYTES);
    for (unsigned i = 0; i < count && set->count < GPUS_MOST; i++) {
        struct gpu gpu = {.driver = driver};
        nvml_memory memory;
        // One that the job may not open is not in CUDA's numbering either.
        if (NVML(nvml, by_index, i, &gpu.handle) != NVML_DONE) {
            continue;
        }
        if (NVML(nvml, name, gpu.handle, gpu.model.text, NVML_TEXT_BYTES) != NVML_DONE) {
            gpu.model = label_format("NVIDIA GPU");
        }
        (void)NVML(nvml, uuid, gpu.handle, gpu.id.text, NVML_TEXT_BYTES);
        bool has_size = NVML(nvml, memory, gpu.handle, &memory) == NVML_DONE;
        gpu.memory_bytes = has_size ? (double)memory.total : NAN;
        set->gpus[set->count++] = gpu;
    }
}

static void discover(struct node *node)
{
    wattif_error err;
    wattif_status status = nvml_open(&node->nvml, &err);
    if (status == WATTIF_EUNAVAILABLE) {
        node_add_absence(node, err.text);
        return;
    }
    if (status != WATTIF_OK) {
        node_add_obstacle(node,
                          reason_format("%s" REMEDY_MARK
                                        "check the NVIDIA driver, if this node has such a GPU",
                                        err.text));
        return;
    }
    struct gpu_set set = {.find_instance = find_instance, .context = node->nvml};
    list_gpus(node->nvml, &set);
    if (set.count == 0) {
        node_add_absence(node, "the NVIDIA driver has no GPU for this job");
        return;
    }
    visible_nvidia_gpus(&set, &node->notes);
    for (size_t i = 0; i < set.count; i++) {
        struct gpu *gpu = &set.gpus[i];
        if (gpu->is_visible) {
            find_sharing(node->nvml, gpu);
        }
        if (node_add_gpu(node, gpu) && gpu->is_visible) {
            add_sensors(node, gpu);
        }
    }
}

const struct node_source nvidia_source = {"nvml", discover};
