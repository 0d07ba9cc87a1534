# SPDX-License-Identifier: BSD-3-Clause
wattif_room(sense GUEST USES base record LINKS PkgConfig::HWLOC Threads::Threads ${CMAKE_DL_LIBS}
            SOURCES
  counters.c
)
add_subdirectory(node)
