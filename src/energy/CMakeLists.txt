# SPDX-License-Identifier: BSD-3-Clause
wattif_room(energy GUEST USES base record sense SOURCES
  knobs.h
)
set_target_properties(wattif_energy PROPERTIES LINKER_LANGUAGE C)
add_subdirectory(policies)
