# SPDX-License-Identifier: BSD-3-Clause
wattif_room(workload USES base LINKS PkgConfig::OTF2 SOURCES
  otf2/errors.c
)
include(otf2/writer.cmake)
add_subdirectory(collectives)
