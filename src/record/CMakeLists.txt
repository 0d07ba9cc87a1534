# SPDX-License-Identifier: BSD-3-Clause
wattif_room(record USES base SOURCES
  jobs.c
  launcher.c
  packing.c
  timeline.c
)
