# SPDX-License-Identifier: BSD-3-Clause
find_package(Threads REQUIRED)

set(wrappers "")
foreach(abi IN LISTS WATTIF_MPIS)
  string(APPEND wrappers "${abi} ${WATTIF_MPICC_${abi}}\n")
  foreach(name collectives communicators exchange messages profiled threads unmodelled)
    wattif_mpi_executable(${name}-${abi} ${abi} programs/${name}.c)
  endforeach()
  target_link_libraries(profiled-${abi} PRIVATE Threads::Threads)
  target_link_libraries(threads-${abi} PRIVATE Threads::Threads)
  foreach(name clocks languages loading profile rank_counts records)
    wattif_script_test(${name} ${abi})
  endforeach()
endforeach()
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/wrappers.txt "${wrappers}")

if(openmpi IN_LIST WATTIF_MPIS)
  wattif_script_test(lammps openmpi 1)
  wattif_script_test(lammps openmpi 2)
  wattif_script_test(remote_host openmpi)
endif()

wattif_unit_test(packing wattif_record)
wattif_unit_test(timeline wattif_record)
wattif_unit_test(polls wattif_record Threads::Threads)
target_sources(polls_test PRIVATE ${PROJECT_SOURCE_DIR}/src/probe/clock.c
                                  ${PROJECT_SOURCE_DIR}/src/probe/output.c
                                  ${PROJECT_SOURCE_DIR}/src/probe/threads.c)
target_include_directories(polls_test PRIVATE ${PROJECT_BINARY_DIR}/rooms/probe/src)
