# SPDX-License-Identifier: BSD-3-Clause
add_executable(cluster_baseline ${CMAKE_CURRENT_LIST_DIR}/cluster_baseline.c)
target_link_libraries(cluster_baseline PRIVATE wattif_bench)
set_target_properties(cluster_baseline PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/benchmarks/bin)
