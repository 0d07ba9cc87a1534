# SPDX-License-Identifier: BSD-3-Clause
target_sources(wattif_replay PRIVATE
  anneal.c
  blocks.c
  embed.c
  graph.c
  optimise.c
  orders.c
  pairing.c
  rule.c
  seating.c
)

if(WATTIF_HAVE_SCOTCH)
  target_sources(wattif_replay PRIVATE scotch.c)
  target_include_directories(wattif_replay SYSTEM PRIVATE ${SCOTCH_INCLUDE_DIR})
  target_compile_definitions(wattif_replay PRIVATE SCOTCH_LIBRARY="${WATTIF_SCOTCH_FILE}"
                             SCOTCH_ERROR_LIBRARY="${WATTIF_SCOTCH_ERROR_FILE}")
  target_link_libraries(wattif_replay PRIVATE ${CMAKE_DL_LIBS})
else()
  target_sources(wattif_replay PRIVATE no_scotch.c)
endif()
