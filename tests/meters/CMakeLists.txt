# SPDX-License-Identifier: BSD-3-Clause
add_library(meters_tree STATIC tree.c)
target_include_directories(meters_tree PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(meters_tree PUBLIC wattif_sense PkgConfig::CMOCKA)

# wattif-monitor loads it too, and that is built without AddressSanitizer.
add_library(nvml_stand_in MODULE nvml_stand_in.c)
target_include_directories(nvml_stand_in PRIVATE
                           $<TARGET_PROPERTY:wattif_sense,INCLUDE_DIRECTORIES>)
target_compile_options(nvml_stand_in PRIVATE -fno-sanitize=address)
target_link_options(nvml_stand_in PRIVATE -fno-sanitize=address)
set_target_properties(nvml_stand_in PROPERTIES OUTPUT_NAME nvidia-ml SUFFIX .so.1
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/stand-in)

foreach(name nodes nvidia rapl slurm)
  wattif_unit_test(${name} meters_tree)
  add_dependencies(${name}_test nvml_stand_in)
endforeach()
foreach(name declarations doctor recorded run)
  wattif_script_test(${name})
endforeach()

if(openmpi IN_LIST WATTIF_MPIS)
  wattif_mpi_executable(consume openmpi consume.c)
  wattif_script_test(ranks 1)
  wattif_script_test(ranks 2)
endif()

# The stand-in also hides any real GPU from the tests.
get_directory_property(tests TESTS)
set_property(TEST ${tests} APPEND PROPERTY
             ENVIRONMENT LD_LIBRARY_PATH=${CMAKE_CURRENT_BINARY_DIR}/stand-in)
