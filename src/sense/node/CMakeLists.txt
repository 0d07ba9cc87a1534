# SPDX-License-Identifier: BSD-3-Clause
set(sources
  amdgpu.c
  cpufreq.c
  cray.c
  energy.c
  facts.c
  hwmon.c
  load.c
  monitor.c
  node.c
  nvidia.c
  nvml.c
  perf_power.c
  powercap.c
  slurm.c
  sysfs.c
  tally.c
  visible.c
  watch.c
)
list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
target_sources(wattif_sense PRIVATE ${sources})
