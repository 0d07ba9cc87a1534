# SPDX-License-Identifier: BSD-3-Clause
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

get_filename_component(beside_checkout ${PROJECT_SOURCE_DIR}/../shared ABSOLUTE)
set(WATTIF_SHARED ${beside_checkout} CACHE PATH "Public test files; tests skip without them")
set(test_environment BUILD=${PROJECT_BINARY_DIR} SOURCE=${PROJECT_SOURCE_DIR}
                     SHARED=${WATTIF_SHARED} WATTIF_STORE=${PROJECT_BINARY_DIR}/tests/store/runs.db)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

function(wattif_test name)
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  add_test(NAME ${folder}/${name} COMMAND ${ARGN})
  set_tests_properties(${folder}/${name} PROPERTIES ENVIRONMENT "${test_environment}"
                                                    SKIP_RETURN_CODE 77 TIMEOUT 240)
endfunction()

# wattif_unit_test(NAME library...) builds and registers NAME_test.c.
function(wattif_unit_test name)
  add_executable(${name}_test ${name}_test.c)
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name}_test PRIVATE ${ARGN} PkgConfig::CMOCKA)
  wattif_test(${name} ${name}_test)
endfunction()

# wattif_script_test(NAME [argument...]) registers NAME.sh, once for each set of arguments.
function(wattif_script_test name)
  string(JOIN - label ${name} ${ARGN})
  wattif_test(${label} bash ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh ${ARGN})
endfunction()

add_library(test_support STATIC support/machines.c support/program.c support/team.c)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC wattif_replay PkgConfig::CMOCKA pthread)

file(GLOB folders RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS */CMakeLists.txt)
list(TRANSFORM folders REPLACE "/CMakeLists.txt$" "")
foreach(folder IN LISTS folders)
  add_subdirectory(${folder})
endforeach()
