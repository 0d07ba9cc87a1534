# SPDX-License-Identifier: BSD-3-Clause
add_executable(search_curves ${CMAKE_CURRENT_LIST_DIR}/search_curves.c)
target_link_libraries(search_curves PRIVATE wattif_analyse)
set_target_properties(search_curves PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/benchmarks/bin)
