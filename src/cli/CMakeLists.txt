# SPDX-License-Identifier: BSD-3-Clause
wattif_room(cli USES base record sense energy share store noise workload network replay analyse campaign
                     report bench
                LINKS wattif_cupti PkgConfig::JANSSON ${CMAKE_DL_LIBS} SOURCES
  command.c
  commands.c
  figures.c
  glossaries.c
  help.c
  labels.c
  mpi_helper.c
  output.c
  page.c
  progress.c
  selection.c
  target.c
  campaign/cancel.c
  campaign/status.c
  campaign/sweep.c
  campaign/sweep_init.c
  campaign/sweep_launch.c
  campaign/sweep_preview.c
  campaign/sweep_results.c
  campaign/tracker.c
  campaign/tune.c
  campaign/tune_follow.c
  campaign/tune_report.c
  measure/bench.c
  measure/bench_report.c
  measure/checkup.c
  measure/doctor.c
  measure/measuring.c
  measure/restore.c
  measure/run.c
  measure/summary.c
  measure/summary_tables.c
  measure/trace_clock.c
  measure/trace_report.c
  noise/make.c
  noise/noise.c
  noise/rank.c
  noise/rank_follow_up.c
  noise/rank_output.c
  noise/sample.c
  noise/study.c
  replay/calibrate.c
  replay/explanation.c
  replay/explanation_data.c
  replay/job_list.c
  replay/lanes_json.c
  replay/parallel.c
  replay/prediction.c
  replay/prediction_clocks.c
  replay/prediction_energy.c
  replay/prediction_network.c
  replay/prediction_noise.c
  replay/prediction_recorded.c
  replay/prediction_run.c
  replay/replay.c
  replay/replay_energy.c
  replay/replay_explain.c
  replay/replay_noise.c
  replay/replay_power.c
  replay/replay_rows.c
  replay/trace.c
  runs/compare.c
  runs/export.c
  runs/history.c
  runs/history_check.c
  runs/import.c
  runs/list.c
  runs/remove.c
  runs/report.c
  runs/show.c
  share/run.c
  share/scenario.c
  share/share.c
  share/simulate.c
  share/status.c
  tracer/lines.c
  tracer/options.c
)

add_executable(wattif main.c)
target_link_libraries(wattif PRIVATE wattif_cli)
target_link_libraries(wattif_cli PUBLIC wattif_cores)
add_dependencies(wattif wattif_guests wattif-teams)

list(JOIN WATTIF_FEATURES " " built_in)
list(JOIN WATTIF_FEATURES_LEFT_OUT " " left_out)
target_compile_definitions(wattif PRIVATE FEATURES_BUILT_IN="${built_in}"
                                          FEATURES_LEFT_OUT="${left_out}")

add_executable(traceR tracer/main.c)
target_link_libraries(traceR PRIVATE wattif_cli)
install(TARGETS wattif traceR)

add_subdirectory(reference)

target_compile_definitions(wattif_cli PRIVATE PLUGIN_FOLDER="${WATTIF_PROBE_FOLDER}")
foreach(abi IN LISTS WATTIF_MPIS)
  add_library(wattif-team-${abi} MODULE replay/team_mpi.c)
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
