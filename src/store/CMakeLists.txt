# SPDX-License-Identifier: BSD-3-Clause
wattif_room(store USES base record LINKS PkgConfig::SQLITE PkgConfig::JANSSON SOURCES
  store.c
)
