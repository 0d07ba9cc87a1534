# SPDX-License-Identifier: BSD-3-Clause
wattif_room(base GUEST LINKS m SOURCES
  array.c
  calendar.c
  curve.c
  error.c
  files.c
  host.c
  kernel_file.c
  map.c
  notes.c
  options.c
  settings.c
  shell.c
  shelter.c
  spill.c
  statistics.c
  process.c
  team.c
  text.c
  textfile.c
  units.c
  witness.c
  words.c
)
