# SPDX-License-Identifier: BSD-3-Clause
add_executable(peak_memory peak_memory.c)

wattif_script_test(public)
foreach(name messages timing collectives damage streaming regions)
  wattif_script_test(synthetic ${name})
endforeach()

foreach(abi IN LISTS WATTIF_MPIS)
  wattif_script_test(round_trip ${abi})
endforeach()
if(openmpi IN_LIST WATTIF_MPIS)
  foreach(name melt hpcc)
    wattif_script_test(application openmpi ${name} 1)
    wattif_script_test(application openmpi ${name} 2)
  endforeach()
endif()
