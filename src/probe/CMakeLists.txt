# SPDX-License-Identifier: BSD-3-Clause
set(exported ${PROJECT_BINARY_DIR}/rooms/probe/src)
file(MAKE_DIRECTORY ${exported})
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${exported}/probe SYMBOLIC)

# A library that runs inside the user's process.
function(wattif_guest name)
  add_library(${name} MODULE ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_BINARY_DIR}/rooms/probe/src)
  target_link_libraries(${name} PRIVATE wattif_sense_guest Threads::Threads ${CMAKE_DL_LIBS})
  target_compile_options(${name} PRIVATE -fno-sanitize=address -fno-plt)
  target_link_options(${name} PRIVATE -fno-sanitize=address)
  set_target_properties(${name} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${WATTIF_PROBE_FOLDER})
  install(TARGETS ${name} DESTINATION ${CMAKE_INSTALL_LIBDIR}/wattif)
  add_dependencies(wattif_guests ${name})
endfunction()

add_custom_target(wattif_guests)
add_dependencies(wattif_guests wattif-monitor)
wattif_guest(wattif-preload
  block_totals.c guest.c holders.c imports.c inside.c loader.c own_pages.c preload.c rank.c
  watcher.c weak.c work_counter.c)
target_include_directories(wattif-preload PRIVATE ${PROJECT_BINARY_DIR}/rooms/share/src)
add_subdirectory(regions)
add_subdirectory(cuda)

foreach(abi IN LISTS WATTIF_MPIS)
  wattif_guest(wattif-probe-${abi}
    clock.c
    collectives.c
    communicators.c
    imports.c
    lifecycle.c
    messages.c
    output.c
    profile.c
    regions/names.c
    requests.c
    slack/core.c
    slack/diary.c
    slack/hooks.c
    slack/loops.c
    slack/slack.c
    slack/waits.c
    threads.c
    visits.c
    work.c
    wrappers.c
  )
  target_link_libraries(wattif-probe-${abi} PRIVATE wattif_energy_guest wattif_${abi}_headers)
endforeach()
