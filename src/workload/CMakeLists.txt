# SPDX-License-Identifier: BSD-3-Clause
wattif_room(workload USES base LINKS PkgConfig::OTF2 SOURCES
  otf2/errors.c
)
add_subdirectory(collectives)
