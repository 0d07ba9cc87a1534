# SPDX-License-Identifier: BSD-3-Clause
add_executable(store_fill ${CMAKE_CURRENT_LIST_DIR}/store_fill.c)
target_link_libraries(store_fill PRIVATE wattif_store)
set_target_properties(store_fill PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/benchmarks/bin)
