# SPDX-License-Identifier: BSD-3-Clause
if(WATTIF_HAVE_STARPU AND WATTIF_HAVE_OPENBLAS)
  add_executable(factorise factorise.c)
  target_link_libraries(factorise PRIVATE wattif::starpu PkgConfig::OPENBLAS m)
  set_target_properties(factorise PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endif()
