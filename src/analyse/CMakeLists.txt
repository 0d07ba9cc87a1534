# SPDX-License-Identifier: BSD-3-Clause
wattif_room(analyse USES base record SOURCES
  changes.c
  comparison.c
  history.c
  metrics.c
  repetitions.c
  scaling.c
  sweep_table.c
)
