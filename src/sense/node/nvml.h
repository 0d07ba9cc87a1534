// SPDX-License-Identifier: BSD-3-Clause
// NVIDIA's management library, loaded at run time and declared here, so that no toolkit is needed.
#ifndef WATTIF_SENSE_NODE_NVML_H
#define WATTIF_SENSE_NODE_NVML_H

#include "base/error.h"

enum {
    NVML_DONE = 0,
    NVML_UNSUPPORTED = 3,
    NVML_NO_PERMISSION = 4,
    NVML_TOO_SMALL = 7,
    NVML_NO_FUNCTION = 13,
    NVML_TEXT_BYTES = 96,
};

typedef void *nvml_device;
typedef enum { NVML_SM_CLOCK = 1, NVML_MEMORY_CLOCK = 2 } nvml_clock;
typedef enum { NVML_DIE_THERMOMETER = 0 } nvml_thermometer;
typedef enum { NVML_SETTING_CLOCKS = 0 } nvml_right;
typedef enum { NVML_OFF = 0, NVML_ON = 1 } nvml_switch;

typedef struct {
    unsigned gpu;
    unsigned memory;
} nvml_utilisation;

typedef struct {
    unsigned long long total;
    unsigned long long free;
    unsigned long long used;
} nvml_memory;

typedef struct {
    unsigned pid;
    unsigned long long memory_bytes;
    unsigned gpu_instance;
    unsigned compute_instance;
} nvml_process;

// A function that the driver lacks is NULL; call them through NVML.
struct nvml {
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares
#define NVML_CALL(member, symbol, parameters) int(*member) parameters;
#include "sense/node/nvml_calls.def"
#undef NVML_CALL
    const char *(*error_text)(int status);
};

#define NVML(nvml, member, ...) ((nvml)->member ? (nvml)->member(__VA_ARGS__) : NVML_NO_FUNCTION)

// Fails with WATTIF_EUNAVAILABLE if the library is not installed, and with WATTIF_ESYSTEM if it
// does not start.
wattif_status nvml_open(struct nvml **out, wattif_error *err);
void nvml_close(struct nvml *nvml); // accepts NULL

const char *nvml_explain(const struct nvml *nvml, int status);

#endif
