# SPDX-License-Identifier: BSD-3-Clause
foreach(name example_maps map_files orders slowdown)
  wattif_script_test(${name})
endforeach()
if(WATTIF_HAVE_SCOTCH)
  wattif_script_test(optimise)
endif()
