# SPDX-License-Identifier: BSD-3-Clause
find_path(CUPTI_INCLUDE_DIR cupti_activity.h HINTS ENV CUDA_HOME ENV CUDA_PATH
          PATHS /usr/local/cuda /opt/cuda PATH_SUFFIXES include extras/CUPTI/include)
find_path(CUDA_INCLUDE_DIR cuda.h HINTS ${CUPTI_INCLUDE_DIR} ${CUPTI_INCLUDE_DIR}/../../../include)

# A toolkit with nothing but CUPTI, and a program that acts as the driver too.
add_library(stand_in_cupti SHARED stand_in_cupti.c)
set_target_properties(stand_in_cupti PROPERTIES OUTPUT_NAME cupti SUFFIX .so.13
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/toolkit/lib64)
add_executable(stand_in_cuda stand_in_cuda.c)
target_link_libraries(stand_in_cuda PRIVATE ${CMAKE_DL_LIBS})
foreach(target stand_in_cupti stand_in_cuda)
  target_compile_options(${target} PRIVATE -fno-sanitize=all)
  target_link_options(${target} PRIVATE -fno-sanitize=all)
endforeach()
target_include_directories(stand_in_cupti PRIVATE ${PROJECT_BINARY_DIR}/rooms/probe/src
                                                  ${PROJECT_SOURCE_DIR}/include)

if(CUPTI_INCLUDE_DIR AND CUDA_INCLUDE_DIR)
  target_sources(stand_in_cupti PRIVATE declarations.c)
  target_compile_definitions(stand_in_cupti PRIVATE HAS_VENDOR_HEADERS)
  target_include_directories(stand_in_cupti SYSTEM PRIVATE ${CUPTI_INCLUDE_DIR} ${CUDA_INCLUDE_DIR})
endif()

wattif_script_test(records)
wattif_script_test(rehearsal)

# So that a copy of the build tree is all that a machine with a GPU needs.
configure_file(on_device.sh on_device.sh COPYONLY)
add_custom_command(OUTPUT libraries/stamp DEPENDS wattif carry_libraries.sh
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/carry_libraries.sh $<TARGET_FILE:wattif> libraries)
add_custom_target(carried_libraries ALL DEPENDS libraries/stamp)
