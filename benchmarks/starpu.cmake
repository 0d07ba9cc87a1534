# SPDX-License-Identifier: BSD-3-Clause
if(TARGET wattif_starpu)
  add_executable(starpu_split ${CMAKE_CURRENT_LIST_DIR}/starpu_split.c)
  target_link_libraries(starpu_split PRIVATE wattif::starpu)
  set_target_properties(starpu_split PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/benchmarks/bin)
endif()
