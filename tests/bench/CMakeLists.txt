# SPDX-License-Identifier: BSD-3-Clause
wattif_unit_test(keys wattif_bench)
wattif_unit_test(link_verdict wattif_bench)

set(helper ${PROJECT_SOURCE_DIR}/src/bench)
foreach(abi IN LISTS WATTIF_MPIS)
  wattif_mpi_executable(bench_sizes-${abi} ${abi} sizes.c ${helper}/matmul.c ${helper}/session.c
                                                  ${helper}/sort.c)
  target_link_libraries(bench_sizes-${abi} PRIVATE wattif_bench_guest wattif_sense_guest)
  foreach(name awkward commands)
    wattif_test(${name}-${abi} bash ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh ${abi}
                               ${WATTIF_MPIRUN_${abi}})
  endforeach()
endforeach()

if(openmpi IN_LIST WATTIF_MPIS)
  add_library(bench_faults MODULE faults.c)
  target_link_libraries(bench_faults PRIVATE wattif_openmpi_headers ${CMAKE_DL_LIBS})
  target_compile_options(bench_faults PRIVATE -fno-sanitize=all -fvisibility=default)
  target_link_options(bench_faults PRIVATE -fno-sanitize=all)
  wattif_test(faults bash ${CMAKE_CURRENT_SOURCE_DIR}/faults.sh ${WATTIF_MPIRUN_openmpi})
  wattif_script_test(usage)
endif()
