# SPDX-License-Identifier: BSD-3-Clause
# Man pages, completions and the reference page, made from the tables of commands and settings.
add_executable(wattif-reference bash.c choices.c files.c main.c manual.c markdown.c roff.c zsh.c)
target_link_libraries(wattif-reference PRIVATE wattif_cli)
set_target_properties(wattif-reference PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
  message(STATUS "Man pages and completions are left out: their generator cannot run here")
  return()
endif()

set(share ${PROJECT_BINARY_DIR}/share)
set(bash ${share}/bash-completion/completions)
set(zsh ${share}/zsh/site-functions)
add_custom_command(OUTPUT ${share}/reference.md
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${share}/man
  COMMAND ${CMAKE_COMMAND} -E make_directory ${share}/man/man1 ${share}/man/man5 ${bash} ${zsh}
  COMMAND wattif-reference ${CMAKE_CURRENT_SOURCE_DIR}/completion.sh ${share}
  DEPENDS wattif-reference completion.sh
  COMMENT "Writing man pages, completions and the reference"
  VERBATIM)
add_custom_target(wattif-pages ALL DEPENDS ${share}/reference.md)

install(DIRECTORY ${share}/man/ DESTINATION ${CMAKE_INSTALL_MANDIR})
install(FILES ${bash}/wattif DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ${zsh}/_wattif DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
