// SPDX-License-Identifier: BSD-3-Clause
// The knobs of GPUs, each with a drive for every vendor that offers it.
#include "energy/dial.h"

#define NO_GPU "no GPU that offers it"
#define CLOCK_REMEDY "allow srun --gpu-freq, or grant root on the node, to set GPU clocks"

static const struct knob_ops clock_ops = {.drives = {&nvidia_clock_drive, &amdgpu_clock_drive},
                                          .title = "GPU clock",
                                          .if_absent = NO_GPU,
                                          .remedy = CLOCK_REMEDY};
static const struct knob_ops memory_clock_ops = {.drives = {&nvidia_memory_clock_drive},
                                                 .title = "GPU memory clock",
                                                 .if_absent = NO_GPU,
                                                 .remedy = CLOCK_REMEDY};
static const struct knob_ops power_ops = {.drives = {&nvidia_power_drive, &amdgpu_power_drive},
                                          .title = "GPU power cap",
                                          .if_absent = NO_GPU,
                                          .remedy =
                                              "grant root on the node, to cap the GPUs' power"};

const struct knob gpu_frequency_knob = {"gpu.frequency", UNIT_HERTZ, NULL,
                                        "The GPUs' highest clock, such as 1200MHz", &clock_ops};
const struct knob gpu_memory_frequency_knob = {"gpu.memory_frequency", UNIT_HERTZ, NULL,
                                               "The clock of NVIDIA GPUs' memory",
                                               &memory_clock_ops};
const struct knob gpu_power_knob = {"gpu.power", UNIT_WATTS, NULL,
                                    "The cap on each GPU's power, such as 250W", &power_ops};
