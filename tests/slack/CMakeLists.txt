# SPDX-License-Identifier: BSD-3-Clause
find_package(Threads REQUIRED)

foreach(abi IN LISTS WATTIF_MPIS)
  wattif_mpi_executable(slack-late-${abi} ${abi} programs/late.c)
  wattif_mpi_executable(slack-phases-${abi} ${abi} programs/phases.c)
  target_link_libraries(slack-late-${abi} PRIVATE Threads::Threads)
endforeach()

foreach(abi IN LISTS WATTIF_MPIS)
  wattif_script_test(sleeping ${abi})
endforeach()
if(WATTIF_MPIS)
  list(GET WATTIF_MPIS -1 abi)
  wattif_script_test(lowering ${abi})
endif()
