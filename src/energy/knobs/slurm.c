// SPDX-License-Identifier: BSD-3-Clause
// srun's --cpu-freq and --gpu-freq.
#include <stdlib.h>

#include "energy/slurm_knobs.h"

#define CPU_VARIABLE "SLURM_CPU_FREQ_REQ"
#define GPU_VARIABLE "SLURM_GPU_FREQ"

const char *slurm_knob_flag(const struct knob *knob)
{
    if (knob == &cpu_frequency_knob) {
        return "--cpu-freq";
    }
    return knob == &gpu_frequency_knob || knob == &gpu_memory_frequency_knob ? "--gpu-freq" : NULL;
}

bool slurm_knobs_give(const struct knob_settings *settings, struct exporter exporter)
{
    struct label cpu = {0};
    struct label gpu = {0};
    for (size_t i = 0; i < settings->count; i++) {
        struct knob_setting setting = settings->items[i];
        if (setting.knob == &cpu_frequency_knob) {
            // A lone value would need the userspace governor, which the newer drivers lack.
            cpu = label_format("%.0f-%.0f:Performance", setting.value / 1e3, setting.value / 1e3);
        } else {
            label_append(&gpu, "%s%s%.0f", *gpu.text ? "," : "",
                         setting.knob == &gpu_frequency_knob ? "" : "memory=", setting.value / 1e6);
        }
    }
    return (!*cpu.text || exporter.put(exporter.context, CPU_VARIABLE, cpu.text)) &&
           (!*gpu.text || exporter.put(exporter.context, GPU_VARIABLE, gpu.text));
}

bool slurm_knob_was_asked(const struct knob *knob)
{
    return slurm_knob_flag(knob) &&
           getenv(knob == &cpu_frequency_knob ? CPU_VARIABLE : GPU_VARIABLE);
}
