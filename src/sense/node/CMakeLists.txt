# SPDX-License-Identifier: BSD-3-Clause
set(sources
  amdgpu.c
  controls.c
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

# Ranks start it with their own environment, where a preloaded library would upset AddressSanitizer.
add_executable(wattif-monitor monitor_main.c)
target_link_libraries(wattif-monitor PRIVATE wattif_sense_guest)
target_compile_options(wattif-monitor PRIVATE -fno-sanitize=address)
target_link_options(wattif-monitor PRIVATE -fno-sanitize=address)
set_target_properties(wattif-monitor PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${WATTIF_PROBE_FOLDER})
install(TARGETS wattif-monitor DESTINATION ${CMAKE_INSTALL_LIBDIR}/wattif)
