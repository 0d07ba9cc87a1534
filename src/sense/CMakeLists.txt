# SPDX-License-Identifier: BSD-3-Clause
wattif_room(sense GUEST USES base record LINKS PkgConfig::HWLOC Threads::Threads ${CMAKE_DL_LIBS}
            SOURCES
  code.c
  cores.c
  counters.c
  counts.c
  events.c
  generic.c
  perf.c
  ratios.c
  rdpmc.c
  split.c
  switches.c
)
add_subdirectory(node)
