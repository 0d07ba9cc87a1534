# SPDX-License-Identifier: BSD-3-Clause
wattif_room(record GUEST USES base SOURCES
  jobs.c
  launcher.c
  orders.c
  packing.c
  piece.c
  run.c
  series.c
  timeline.c
  usage.c
)
