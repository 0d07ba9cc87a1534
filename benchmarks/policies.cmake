# SPDX-License-Identifier: BSD-3-Clause
add_executable(policies_table ${CMAKE_CURRENT_LIST_DIR}/policies_table.c)
target_link_libraries(policies_table PRIVATE policy_simulation)
set_target_properties(policies_table PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/benchmarks/bin)
