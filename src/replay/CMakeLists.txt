# SPDX-License-Identifier: BSD-3-Clause
wattif_room(replay USES base workload network SOURCES
  clock_file.c
  clock_plan.c
  collectives.c
  costs.c
  interruption_sources.c
  interruptions.c
  joules.c
  map_files.c
  matching.c
  noise_effect.c
  placement.c
  ranks.c
  remote.c
  replay.c
  results.c
  slowdown.c
  statistics.c
  stuck.c
  tasks.c
  traffic.c
  transfers.c
  what_if.c
)
add_subdirectory(placement)
