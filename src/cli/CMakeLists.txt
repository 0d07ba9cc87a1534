# SPDX-License-Identifier: BSD-3-Clause
wattif_room(cli USES base record sense energy share store noise workload network replay analyse campaign
                     report bench
                LINKS wattif_cupti PkgConfig::JANSSON ${CMAKE_DL_LIBS} SOURCES
  bench.c
  bench_report.c
  calibrate.c
  cancel.c
  checkup.c
  command.c
  commands.c
  compare.c
  doctor.c
  explanation.c
  explanation_data.c
  export.c
  glossaries.c
  help.c
  history.c
  history_check.c
  import.c
  job_list.c
  labels.c
  lanes_json.c
  list.c
  measuring.c
  mpi_helper.c
  noise.c
  noise_make.c
  noise_rank.c
  noise_rank_follow_up.c
  noise_rank_output.c
  noise_study.c
  noise_sample.c
  output.c
  page.c
  parallel.c
  prediction.c
  prediction_clocks.c
  prediction_energy.c
  prediction_network.c
  prediction_noise.c
  prediction_recorded.c
  prediction_run.c
  progress.c
  remove.c
  replay.c
  replay_energy.c
  replay_explain.c
  replay_noise.c
  report.c
  restore.c
  replay_power.c
  replay_rows.c
  run.c
  selection.c
  share.c
  share_run.c
  share_scenario.c
  share_simulate.c
  share_status.c
  show.c
  status.c
  summary.c
  summary_tables.c
  sweep.c
  sweep_init.c
  sweep_launch.c
  sweep_preview.c
  sweep_results.c
  trace.c
  trace_clock.c
  trace_report.c
  tracer_lines.c
  tracer_options.c
  tracker.c
  tune.c
  tune_follow.c
  tune_report.c
)

add_executable(wattif main.c)
target_link_libraries(wattif PRIVATE wattif_cli)
target_link_libraries(wattif_cli PUBLIC wattif_cores)
add_dependencies(wattif wattif_guests wattif-teams)

list(JOIN WATTIF_FEATURES " " built_in)
list(JOIN WATTIF_FEATURES_LEFT_OUT " " left_out)
target_compile_definitions(wattif PRIVATE FEATURES_BUILT_IN="${built_in}"
                                          FEATURES_LEFT_OUT="${left_out}")

add_executable(traceR tracer_main.c)
target_link_libraries(traceR PRIVATE wattif_cli)
install(TARGETS wattif traceR)

add_subdirectory(reference)

target_compile_definitions(wattif_cli PRIVATE PLUGIN_FOLDER="${WATTIF_PROBE_FOLDER}")
foreach(abi IN LISTS WATTIF_MPIS)
  add_library(wattif-team-${abi} MODULE team_mpi.c)
  target_include_directories(wattif-team-${abi} PRIVATE ${PROJECT_BINARY_DIR}/rooms/cli/src)
  target_link_libraries(wattif-team-${abi} PRIVATE wattif_base_guest wattif_${abi}_headers
                                                   "${WATTIF_MPI_LINK_${abi}}")
  # GCC takes MPICH's MPI_STATUSES_IGNORE for an array that is too short.
  target_compile_options(wattif-team-${abi} PRIVATE -Wno-unknown-warning-option
                                                    -Wno-stringop-overflow)
  set_target_properties(wattif-team-${abi} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${WATTIF_PROBE_FOLDER})
  add_dependencies(wattif_cli wattif-team-${abi})
  install(TARGETS wattif-team-${abi} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/wattif)
endforeach()
