# SPDX-License-Identifier: BSD-3-Clause
add_executable(cores_split_test split_test.c)
target_include_directories(cores_split_test PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(cores_split_test PRIVATE wattif_cores PkgConfig::CMOCKA)
wattif_test(split cores_split_test)

foreach(name command handing table)
  wattif_script_test(${name})
endforeach()
wattif_script_test(teams gcc)
wattif_script_test(teams clang)
