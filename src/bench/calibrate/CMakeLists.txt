# SPDX-License-Identifier: BSD-3-Clause
foreach(abi IN LISTS WATTIF_MPIS)
  wattif_mpi_executable(wattif-calibrate-${abi} ${abi} main.c pair.c)
  target_link_libraries(wattif-calibrate-${abi} PRIVATE wattif_base_guest)
  if(WATTIF_SANITIZE)
    target_link_options(wattif-calibrate-${abi} PRIVATE -fsanitize=undefined)
  endif()
  set_target_properties(wattif-calibrate-${abi} PROPERTIES
    INSTALL_RPATH_USE_LINK_PATH ON
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${WATTIF_PROBE_FOLDER})
  add_dependencies(wattif_guests wattif-calibrate-${abi})
  install(TARGETS wattif-calibrate-${abi} DESTINATION ${CMAKE_INSTALL_LIBDIR}/wattif)
endforeach()
