# SPDX-License-Identifier: BSD-3-Clause
add_executable(regions_loop ${CMAKE_CURRENT_LIST_DIR}/regions_loop.c)
target_link_libraries(regions_loop PRIVATE wattif::wattif)
target_compile_options(regions_loop PRIVATE -finstrument-functions -fno-sanitize=all)
target_link_options(regions_loop PRIVATE -fno-sanitize=all)
set_target_properties(regions_loop PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/benchmarks/bin)
