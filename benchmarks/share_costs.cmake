# SPDX-License-Identifier: BSD-3-Clause
add_executable(share_costs ${CMAKE_CURRENT_LIST_DIR}/share_costs.c)
# The calls go through libwattif, as a user's do; the room only lists the policies.
target_link_libraries(share_costs PRIVATE wattif::wattif wattif_share)
set_target_properties(share_costs PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/benchmarks/bin)
