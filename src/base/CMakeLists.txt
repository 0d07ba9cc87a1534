# SPDX-License-Identifier: BSD-3-Clause
wattif_room(base LINKS m SOURCES
  array.c
  calendar.c
  error.c
  files.c
  map.c
  notes.c
  options.c
  settings.c
  spill.c
  process.c
  team.c
  text.c
  textfile.c
  units.c
  words.c
)
# Probes link this room into shared libraries.
set_target_properties(wattif_base PROPERTIES POSITION_INDEPENDENT_CODE ON)
