# SPDX-License-Identifier: BSD-3-Clause
# wattif_room(NAME [GUEST|SHARED] SOURCES file... [USES room...] [LINKS library...])
#
# Makes the static library wattif_NAME from the current folder. Its headers are included as
# "NAME/header.h", and only by rooms that list it under USES: each room exports a folder that
# holds nothing but a link to itself, so a stray #include does not compile.
#
# A GUEST room may also run inside the user's process, where it is linked as wattif_NAME_guest.
# AddressSanitizer cannot join a process late, so that copy is built without it. A SHARED room is
# also part of a shared library.
function(wattif_room name)
  cmake_parse_arguments(room "GUEST;SHARED" "" "SOURCES;USES;LINKS" ${ARGN})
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
  if(room_GUEST OR room_SHARED)
    set_target_properties(wattif_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  endif()

  if(room_GUEST AND WATTIF_SANITIZE)
    add_library(wattif_${name}_guest STATIC $<TARGET_PROPERTY:wattif_${name},SOURCES>)
    list(TRANSFORM room_USES REPLACE "(.+)" "wattif_\\1_guest")
    target_link_libraries(wattif_${name}_guest PUBLIC ${room_USES} ${room_LINKS})
    target_include_directories(wattif_${name}_guest PUBLIC
                               $<TARGET_PROPERTY:wattif_${name},INCLUDE_DIRECTORIES>)
    target_compile_definitions(wattif_${name}_guest PRIVATE
                               $<TARGET_PROPERTY:wattif_${name},COMPILE_DEFINITIONS>)
    target_compile_options(wattif_${name}_guest PRIVATE -fno-sanitize=address -fPIC)
    target_link_options(wattif_${name}_guest INTERFACE -fsanitize=undefined)
  elseif(room_GUEST)
    add_library(wattif_${name}_guest ALIAS wattif_${name})
  endif()
endfunction()

# wattif_kinds(ROOM FOLDER)
#
# Adds every C file of the folder to the room, so that a new kind needs no line in a CMake file.
function(wattif_kinds room folder)
  file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.c)
  target_sources(wattif_${room} PRIVATE ${sources})
endfunction()
