# SPDX-License-Identifier: BSD-3-Clause
wattif_room(energy GUEST USES base record sense SOURCES
  dial.c
  guardian.c
  journal.c
  knobs.c
  knobs/amdgpu.c
  knobs/cpu_frequency.c
  knobs/cpu_power.c
  knobs/cpu_turbo.c
  knobs/cpu_uncore.c
  knobs/gpu.c
  knobs/nvidia.c
  knobs/slurm.c
  knobs/threads.c
  knobs/wait.c
  limits.c
  panel.c
  pilot.c
  pilot_log.c
  pilot_senses.c
  pilot_waits.c
  recovery.c
  share.c
  slack.c
  steward.c
)
wattif_kinds(energy policies)
target_compile_definitions(wattif_energy PRIVATE PROBE_FOLDER="${WATTIF_PROBE_FOLDER}")

# Ranks start it with their own environment, where a preloaded library would upset AddressSanitizer.
add_executable(wattif-monitor monitor_main.c)
target_link_libraries(wattif-monitor PRIVATE wattif_energy_guest)
target_compile_options(wattif-monitor PRIVATE -fno-sanitize=address)
target_link_options(wattif-monitor PRIVATE -fno-sanitize=address)
set_target_properties(wattif-monitor PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${WATTIF_PROBE_FOLDER})
install(TARGETS wattif-monitor DESTINATION ${CMAKE_INSTALL_LIBDIR}/wattif)
