# SPDX-License-Identifier: BSD-3-Clause
wattif_room(campaign USES base record sense energy store noise workload network replay analyse SOURCES
  archives.c
  command_line.c
  disturbance.c
  energy_total.c
  environment.c
  gathering.c
  history_results.c
  launch.c
  observer.c
  setting.c
  spool_folder.c
  stored_runs.c
  totals.c
  trace_folder.c
)
target_compile_definitions(wattif_campaign PRIVATE PROBE_FOLDER="${WATTIF_PROBE_FOLDER}")

# The files that make Open MPI pass a variable to other hosts. They cannot lie in the spool, whose
# path is the user's: mpirun splits it at commas and shows it to a remote shell.
set(forward ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${WATTIF_PROBE_FOLDER}/forward)
cmake_path(NORMAL_PATH forward)
foreach(variable ASAN_OPTIONS CUDA_INJECTION64_PATH LD_LIBRARY_PATH LD_PRELOAD WATTIF_PROBE_SPOOL
                 WATTIF_STATE OMP_NUM_THREADS OMP_WAIT_POLICY)
  file(WRITE ${forward}/${variable} "-x ${variable}\n")
endforeach()
install(DIRECTORY ${forward} DESTINATION ${CMAKE_INSTALL_LIBDIR}/wattif)

add_subdirectory(sweep)
add_subdirectory(ranking)
add_subdirectory(tune)
add_subdirectory(calibrate)
