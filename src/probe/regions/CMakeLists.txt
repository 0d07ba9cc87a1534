# SPDX-License-Identifier: BSD-3-Clause
target_sources(wattif-preload PRIVATE
  ../clock.c
  background.c
  functions.c
  mistakes.c
  names.c
  report.c
  selection.c
  sensors.c
  symbols.c
  table.c
  track.c
  tracks.c
)
