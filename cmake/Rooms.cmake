# SPDX-License-Identifier: BSD-3-Clause
# wattif_room(NAME SOURCES file... [USES room...] [LINKS library...])
#
# Makes the static library wattif_NAME from the current folder. Its headers are included as
# "NAME/header.h", and only by rooms that list it under USES: each room exports a folder that
# holds nothing but a link to itself, so a stray #include does not compile.
function(wattif_room name)
  cmake_parse_arguments(room "" "" "SOURCES;USES;LINKS" ${ARGN})
  set(exported ${PROJECT_BINARY_DIR}/rooms/${name}/src)
  file(MAKE_DIRECTORY ${exported})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${exported}/${name} SYMBOLIC)

  add_library(wattif_${name} STATIC ${room_SOURCES})
  target_include_directories(wattif_${name} PUBLIC ${exported} ${PROJECT_SOURCE_DIR}/include
                                                   ${PROJECT_BINARY_DIR}/include)
  foreach(used IN LISTS room_USES)
    if(NOT TARGET wattif_${used})
      message(FATAL_ERROR "Room ${name} uses ${used}, which does not come before it")
    endif()
    target_link_libraries(wattif_${name} PUBLIC wattif_${used})
  endforeach()
  target_link_libraries(wattif_${name} PUBLIC ${room_LINKS})
endfunction()
