# SPDX-License-Identifier: BSD-3-Clause
wattif_room(cli USES base workload network replay campaign LINKS PkgConfig::JANSSON SOURCES
  command.c
  output.c
  prediction.c
  progress.c
  replay.c
  run.c
  trace.c
)

add_executable(wattif main.c)
target_link_libraries(wattif PRIVATE wattif_cli)
add_dependencies(wattif wattif_guests)
install(TARGETS wattif)
