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

set(WATTIF_SCOTCH AUTO CACHE STRING "Optimise placements with Scotch: AUTO, ON or OFF")
set_property(CACHE WATTIF_SCOTCH PROPERTY STRINGS AUTO ON OFF)
if(WATTIF_SCOTCH)
  find_path(SCOTCH_INCLUDE_DIR scotch.h PATH_SUFFIXES scotch)
  find_library(SCOTCH_LIBRARY ${CMAKE_SHARED_LIBRARY_PREFIX}scotch${CMAKE_SHARED_LIBRARY_SUFFIX})
  find_library(SCOTCH_ERROR_LIBRARY
               ${CMAKE_SHARED_LIBRARY_PREFIX}scotcherr${CMAKE_SHARED_LIBRARY_SUFFIX})
  if(SCOTCH_INCLUDE_DIR AND SCOTCH_LIBRARY AND SCOTCH_ERROR_LIBRARY)
    # Contexts came with version 7.
    file(STRINGS ${SCOTCH_INCLUDE_DIR}/scotch.h has_contexts REGEX SCOTCH_contextBindGraph)
  endif()
endif()

if(has_contexts)
  # They are loaded at run time, when the development package's links may be absent.
  file(REAL_PATH ${SCOTCH_LIBRARY} library)
  file(REAL_PATH ${SCOTCH_ERROR_LIBRARY} error_library)
  message(STATUS "Scotch: ${library}")
  target_sources(wattif_replay PRIVATE scotch.c)
  target_include_directories(wattif_replay SYSTEM PRIVATE ${SCOTCH_INCLUDE_DIR})
  target_compile_definitions(wattif_replay PRIVATE SCOTCH_LIBRARY="${library}"
                                                   SCOTCH_ERROR_LIBRARY="${error_library}")
  target_link_libraries(wattif_replay PRIVATE ${CMAKE_DL_LIBS})
elseif(WATTIF_SCOTCH AND NOT WATTIF_SCOTCH STREQUAL AUTO)
  message(FATAL_ERROR "WATTIF_SCOTCH is on, but Scotch 7's shared libraries were not found")
else()
  message(STATUS "Scotch: none, so there is no --placement optimise")
  target_sources(wattif_replay PRIVATE no_scotch.c)
endif()
