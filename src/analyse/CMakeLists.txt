# SPDX-License-Identifier: BSD-3-Clause
wattif_room(analyse USES base record SOURCES
  changes.c
  comparison.c
  health.c
  history.c
  metrics.c
  repetitions.c
  rounds.c
  scaling.c
  slowdown.c
  sweep_table.c
)
