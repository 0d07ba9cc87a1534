# SPDX-License-Identifier: BSD-3-Clause
# A room of its own: it runs in wattif alone, and libwattif must not need hwloc for it.
wattif_room(cores USES base record sense energy LINKS PkgConfig::HWLOC SOURCES
  cpus.c
  demand.c
  family.c
  holdings.c
  layout.c
  rescuer.c
  roster.c
  split.c
  tenant.c
)
