# SPDX-License-Identifier: BSD-3-Clause
add_library(policy_simulation STATIC simulation.c)
target_include_directories(policy_simulation PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(policy_simulation PUBLIC wattif_energy)

wattif_unit_test(adaptive policy_simulation)
wattif_unit_test(policy_parts wattif_energy)

add_executable(alternating alternating.c)
target_link_libraries(alternating PRIVATE ${CMAKE_DL_LIBS})
target_compile_options(alternating PRIVATE -fno-sanitize=all)
target_link_options(alternating PRIVATE -fno-sanitize=all)
wattif_script_test(alternating)
wattif_script_test(choosing)
