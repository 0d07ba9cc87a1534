# SPDX-License-Identifier: BSD-3-Clause
# libwattif, which users link with, and the plugin that does its replays.
add_library(wattif_library SHARED counters.c regions.c replay.c)
add_library(wattif::wattif ALIAS wattif_library)
target_include_directories(wattif_library PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                 $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>
                                                 $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_include_directories(wattif_library PRIVATE ${PROJECT_BINARY_DIR}/rooms/probe/src)
target_link_libraries(wattif_library PRIVATE wattif_sense_guest wattif_share_guest
                                             ${CMAKE_DL_LIBS})
# One function of each file of the hypervisor, which nothing here calls.
foreach(function create add_context add_worker pushed)
  target_link_options(wattif_library PRIVATE LINKER:--undefined=wattif_share_${function})
endforeach()
target_compile_options(wattif_library PRIVATE -fno-sanitize=address)
target_link_options(wattif_library PRIVATE -fno-sanitize=address LINKER:--no-undefined)
set_target_properties(wattif_library PROPERTIES
  OUTPUT_NAME wattif EXPORT_NAME wattif VERSION ${PROJECT_VERSION} SOVERSION 0
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR})

add_library(wattif-replay MODULE replayer.c)
target_link_libraries(wattif-replay PRIVATE wattif_replay)
set_target_properties(wattif-replay PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR}/wattif)
add_dependencies(wattif_library wattif-replay)
install(TARGETS wattif-replay DESTINATION ${CMAKE_INSTALL_LIBDIR}/wattif)

install(TARGETS wattif_library EXPORT wattif-targets)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ ${PROJECT_BINARY_DIR}/include/ TYPE INCLUDE
        FILES_MATCHING PATTERN "*.h")
