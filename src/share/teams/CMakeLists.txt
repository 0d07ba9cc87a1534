# SPDX-License-Identifier: BSD-3-Clause
# Preloaded by `wattif share run --resize-teams`, and by nothing else.
add_library(wattif-teams MODULE gomp.c ompt.c teams.c)
target_link_libraries(wattif-teams PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_compile_options(wattif-teams PRIVATE -fno-sanitize=all)
target_link_options(wattif-teams PRIVATE -fno-sanitize=all)
set_target_properties(wattif-teams PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${WATTIF_PROBE_FOLDER})
install(TARGETS wattif-teams DESTINATION ${CMAKE_INSTALL_LIBDIR}/wattif)
