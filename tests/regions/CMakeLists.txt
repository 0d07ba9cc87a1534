# SPDX-License-Identifier: BSD-3-Clause
# These stand for users' programs, so they are not sanitized.
add_executable(region_cases programs/cases.c)
target_link_libraries(region_cases PRIVATE wattif::wattif Threads::Threads)
target_compile_options(region_cases PRIVATE -fno-sanitize=all)
target_link_options(region_cases PRIVATE -fno-sanitize=all)

foreach(name counts example functions lifetimes mistakes values)
  wattif_script_test(${name})
endforeach()
foreach(abi IN LISTS WATTIF_MPIS)
  wattif_mpi_executable(region_ranks-${abi} ${abi} programs/ranks.c)
  target_link_libraries(region_ranks-${abi} PRIVATE wattif::wattif)
  wattif_test(ranks-${abi} bash ${CMAKE_CURRENT_SOURCE_DIR}/ranks.sh ${abi} ${WATTIF_MPIRUN_${abi}})
  wattif_mpi_executable(region_traced-${abi} ${abi} programs/traced.c)
  target_link_libraries(region_traced-${abi} PRIVATE wattif::wattif Threads::Threads)
  wattif_script_test(traced ${abi})
endforeach()

set(regions ${PROJECT_SOURCE_DIR}/src/probe/regions)
wattif_unit_test(region_parts wattif_base ${CMAKE_DL_LIBS})
target_sources(region_parts_test PRIVATE ${regions}/names.c ${regions}/selection.c)
target_include_directories(region_parts_test PRIVATE ${PROJECT_BINARY_DIR}/rooms/probe/src)
