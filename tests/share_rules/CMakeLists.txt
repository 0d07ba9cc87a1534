# SPDX-License-Identifier: BSD-3-Clause
add_library(share_scene STATIC scene.c)
target_include_directories(share_scene PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(share_scene PUBLIC wattif_share m)

wattif_unit_test(ispeed_vectors share_scene PkgConfig::JANSSON)
wattif_unit_test(share_goals share_scene)
wattif_unit_test(share_rules share_scene)
