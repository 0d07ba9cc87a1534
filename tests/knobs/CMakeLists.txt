# SPDX-License-Identifier: BSD-3-Clause
add_library(kernel_stand_in MODULE kernel_stand_in.c)
target_compile_options(kernel_stand_in PRIVATE -fno-sanitize=address)
target_link_options(kernel_stand_in PRIVATE -fno-sanitize=address)
set_target_properties(kernel_stand_in PROPERTIES
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

wattif_unit_test(settings wattif_energy)
foreach(name cpus faults gpus journal program ranks sweep)
  wattif_script_test(${name})
endforeach()
foreach(tree alderlake-hybrid broadwell-passive icelake-2s ivybridge-2s-old rome-2s sierraforest-2s
             turin-2s)
  wattif_script_test(recorded ${tree})
endforeach()

if(openmpi IN_LIST WATTIF_MPIS)
  wattif_mpi_executable(between openmpi between.c)
  wattif_script_test(hosts)
endif()
