# SPDX-License-Identifier: BSD-3-Clause
add_executable(share_scenarios ${CMAKE_CURRENT_LIST_DIR}/share_scenarios.c)
target_include_directories(share_scenarios PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(share_scenarios PRIVATE wattif_share)
set_target_properties(share_scenarios PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/benchmarks/bin)
