# SPDX-License-Identifier: BSD-3-Clause
add_executable(obey obey.c)
target_link_libraries(obey PRIVATE m)
target_compile_options(obey PRIVATE -fno-sanitize=address)
target_link_options(obey PRIVATE -fno-sanitize=address)
set_target_properties(obey PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

foreach(name curves faults fitted recorded stopping)
  wattif_script_test(${name})
endforeach()
