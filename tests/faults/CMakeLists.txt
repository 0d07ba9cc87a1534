# SPDX-License-Identifier: BSD-3-Clause
add_library(injector MODULE injector.c)
target_link_libraries(injector PRIVATE ${CMAKE_DL_LIBS})
target_compile_options(injector PRIVATE -fno-sanitize=all)
target_link_options(injector PRIVATE -fno-sanitize=all)
set_target_properties(injector PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# gcov's own code does not survive a failed allocation.
if(NOT WATTIF_COVERAGE)
  foreach(subject run knob sweep tune)
    wattif_script_test(injected ${subject})
  endforeach()
  if(mpich IN_LIST WATTIF_MPIS)
    wattif_script_test(injected trace)
  endif()
endif()

wattif_script_test(limits)
wattif_script_test(links)

if(WATTIF_MPIS)
  list(GET WATTIF_MPIS -1 abi)
  wattif_mpi_executable(local_numbers-${abi} ${abi} local_numbers.c)
  target_link_libraries(local_numbers-${abi} PRIVATE wattif::wattif)
  wattif_test(ordinary_user bash ${CMAKE_CURRENT_SOURCE_DIR}/ordinary_user.sh ${abi}
              ${WATTIF_MPIRUN_${abi}})
endif()
