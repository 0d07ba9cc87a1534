# SPDX-License-Identifier: BSD-3-Clause
wattif_room(cli USES base workload LINKS PkgConfig::JANSSON SOURCES
  command.c
)

add_executable(wattif main.c)
target_link_libraries(wattif PRIVATE wattif_cli)
install(TARGETS wattif)
