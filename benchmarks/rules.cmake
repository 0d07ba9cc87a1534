# SPDX-License-Identifier: BSD-3-Clause
add_executable(rules_decide ${CMAKE_CURRENT_LIST_DIR}/rules_decide.c)
target_link_libraries(rules_decide PRIVATE share_scene)
set_target_properties(rules_decide PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/benchmarks/bin)
