# SPDX-License-Identifier: BSD-3-Clause
pkg_check_modules(OPENBLAS QUIET IMPORTED_TARGET openblas)
if(TARGET wattif_starpu AND OPENBLAS_FOUND)
  add_executable(factorise factorise.c)
  target_link_libraries(factorise PRIVATE wattif::starpu PkgConfig::OPENBLAS m)
  set_target_properties(factorise PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endif()
