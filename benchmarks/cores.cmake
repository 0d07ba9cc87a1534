# SPDX-License-Identifier: BSD-3-Clause
find_package(OpenMP COMPONENTS C)
if(OpenMP_C_FOUND)
  add_executable(cores_stencil ${CMAKE_CURRENT_LIST_DIR}/cores_stencil.c)
  target_link_libraries(cores_stencil PRIVATE OpenMP::OpenMP_C)
  target_compile_options(cores_stencil PRIVATE -fno-sanitize=all)
  target_link_options(cores_stencil PRIVATE -fno-sanitize=all)
  set_target_properties(cores_stencil PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/benchmarks/bin)
endif()
