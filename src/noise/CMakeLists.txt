# SPDX-License-Identifier: BSD-3-Clause
wattif_room(noise USES base record LINKS PkgConfig::HWLOC Threads::Threads SOURCES
  crew.c
  generator.c
  kind.c
  kinds/cache.c
  kinds/cpu.c
  kinds/io.c
  kinds/memory.c
  kinds/network.c
  pattern.c
  placement.c
  playing.c
  sampler.c
  talkers.c
)
target_compile_definitions(wattif_noise PRIVATE HELPER_FOLDER="${WATTIF_PROBE_FOLDER}")
# Without vectors, one CPU cannot load the memory system.
set_source_files_properties(kinds/memory.c PROPERTIES COMPILE_OPTIONS -O3)

wattif_mpi_helper(noise LINKS wattif_base_guest SOURCES talker_main.c)
foreach(abi IN LISTS WATTIF_MPIS)
  target_include_directories(wattif-noise-${abi} PRIVATE ${PROJECT_BINARY_DIR}/rooms/noise/src)
endforeach()
