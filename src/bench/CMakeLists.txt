# SPDX-License-Identifier: BSD-3-Clause
# The room needs no MPI. What does is in a helper program, one for each ABI.
wattif_room(bench GUEST USES base record LINKS ${CMAKE_DL_LIBS} SOURCES
  blas.c
  catalogue.c
  keys.c
  link_verdict.c
  memory.c
)

wattif_mpi_helper(bench LINKS wattif_bench_guest wattif_sense_guest SOURCES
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
add_subdirectory(calibrate)

# Vector loops, and no memcpy in place of the copy: it would write past the caches, unlike the rest.
set_source_files_properties(stream.c PROPERTIES COMPILE_OPTIONS "-O3;-fno-builtin")
