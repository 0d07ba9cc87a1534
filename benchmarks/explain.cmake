# SPDX-License-Identifier: BSD-3-Clause
add_executable(explain_cost ${CMAKE_CURRENT_LIST_DIR}/explain_cost.c)
target_link_libraries(explain_cost PRIVATE wattif_replay)
set_target_properties(explain_cost PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/benchmarks/bin)
