# SPDX-License-Identifier: BSD-3-Clause
foreach(name example_maps map_files optimise orders slowdown)
  wattif_script_test(${name})
endforeach()
