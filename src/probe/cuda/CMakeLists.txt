# SPDX-License-Identifier: BSD-3-Clause
# Apart from the rest, so that a command can ask whether CUPTI is there.
add_library(wattif_cupti STATIC cupti.c)
set_target_properties(wattif_cupti PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(wattif_cupti PUBLIC ${PROJECT_BINARY_DIR}/rooms/probe/src)
target_include_directories(wattif_cupti PRIVATE
                           $<TARGET_PROPERTY:wattif_base,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_options(wattif_cupti PRIVATE -fno-sanitize=address)
target_link_libraries(wattif_cupti PRIVATE ${CMAKE_DL_LIBS})

wattif_guest(wattif-cuda injection.c live_waits.c totals.c ../regions/names.c
             ../regions/selection.c)
target_link_libraries(wattif-cuda PRIVATE wattif_energy_guest)
target_sources(wattif-cuda PRIVATE $<TARGET_OBJECTS:wattif_cupti>)
# CUPTI's threads call back into it until the process is gone.
target_link_options(wattif-cuda PRIVATE LINKER:-z,nodelete)
