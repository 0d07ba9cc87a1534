# SPDX-License-Identifier: BSD-3-Clause
# Debian's EZTrace, the yardstick, is built for Open MPI.
if(openmpi IN_LIST WATTIF_MPIS)
  wattif_mpi_executable(tracing_loop openmpi ${CMAKE_CURRENT_LIST_DIR}/tracing_loop.c)
  set_target_properties(tracing_loop PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/benchmarks/bin)
endif()
