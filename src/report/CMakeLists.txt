# SPDX-License-Identifier: BSD-3-Clause
# The page's scripts share one scope. Views appear in this order.
set(scripts
  text.js
  elements.js
  chart.js
  plots.js
  lines.js
  forest.js
  menus.js
  topics.js
  list.js
  tuning.js
  summary.js
  stacks.js
  explanation.js
  recorded.js
  what_ifs.js
  timeline.js
  lane_data.js
  lane_raster.js
  lane_cursor.js
  lane_path.js
  replay_timeline.js
  sharing.js
  counters.js
  mpi.js
  correlations.js
  study_sums.js
  study_violins.js
  study_heat.js
  study_explorer.js
  study_ranking.js
  study.js
  sweep_charts.js
  sweep.js
  history.js
  compare.js
  heat.js
  traffic.js
  topology.js
  links.js
  main.js
)
list(TRANSFORM scripts PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/web/)

set(d3 "")
if(WATTIF_HAVE_D3)
  set(d3 ${WATTIF_D3} ${WATTIF_D3_LICENCE})
endif()

add_custom_command(OUTPUT frame.c VERBATIM
  COMMAND ${CMAKE_COMMAND} "-Dd3=${d3}" "-Dscripts=${scripts}"
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS embed.cmake web/page.html web/page.css ${scripts} ${d3})

wattif_room(report USES base record store network noise analyse campaign SOURCES
  bounds.c
  compare_topic.c
  history_topic.c
  report.c
  run_sets.c
  study.c
  study_tallies.c
  sweep_topic.c
  topics.c
  what_ifs.c
  ${CMAKE_CURRENT_BINARY_DIR}/frame.c
)

if(WATTIF_HAVE_MICROHTTPD)
  target_sources(wattif_report PRIVATE server.c)
  target_include_directories(wattif_report SYSTEM PRIVATE ${MICROHTTPD_INCLUDE_DIRS})
  target_compile_definitions(wattif_report PRIVATE MICROHTTPD_LIBRARY="${WATTIF_MICROHTTPD_FILE}")
  target_link_libraries(wattif_report PUBLIC ${CMAKE_DL_LIBS})
else()
  target_sources(wattif_report PRIVATE no_server.c)
endif()
