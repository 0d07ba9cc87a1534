# SPDX-License-Identifier: BSD-3-Clause
wattif_room(sense GUEST USES base record LINKS PkgConfig::HWLOC Threads::Threads ${CMAKE_DL_LIBS}
            SOURCES
  blocks.c
  catalogue.c
  code.c
  cores.c
  counters.c
  counts.c
  domains.c
  events.c
  formula.c
  generic.c
  native.c
  papi_recipes.c
  perf.c
  presets.c
  ratios.c
  rdpmc.c
  split.c
  switches.c
)

foreach(library PAPI LIBPFM)
  if(WATTIF_HAVE_${library})
    target_include_directories(wattif_sense SYSTEM PRIVATE ${${library}_INCLUDE_DIR})
    target_compile_definitions(wattif_sense PRIVATE WATTIF_HAVE_${library})
  endif()
endforeach()

wattif_kinds(sense node)
