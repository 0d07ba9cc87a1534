# SPDX-License-Identifier: BSD-3-Clause
# The room needs no MPI. What does is in a helper program, one for each ABI.
wattif_room(bench GUEST USES base record LINKS ${CMAKE_DL_LIBS} SOURCES
  blas.c
  catalogue.c
  keys.c
  link_verdict.c
  memory.c
)

foreach(abi IN LISTS WATTIF_MPIS)
  wattif_mpi_executable(wattif-bench-${abi} ${abi}
    collectives.c
    links.c
    main.c
    matmul.c
    messaging.c
    pingpong.c
    session.c
    sort.c
    stream.c
  )
  target_link_libraries(wattif-bench-${abi} PRIVATE wattif_bench_guest wattif_sense_guest)
  set_target_properties(wattif-bench-${abi} PROPERTIES
    INSTALL_RPATH_USE_LINK_PATH ON
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${WATTIF_PROBE_FOLDER})
  add_dependencies(wattif_guests wattif-bench-${abi})
  install(TARGETS wattif-bench-${abi} DESTINATION ${CMAKE_INSTALL_LIBDIR}/wattif)
endforeach()

# Vector loops, and no memcpy in place of the copy: it would write past the caches, unlike the rest.
set_source_files_properties(stream.c PROPERTIES COMPILE_OPTIONS "-O3;-fno-builtin")
