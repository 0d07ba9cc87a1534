# SPDX-License-Identifier: BSD-3-Clause
foreach(name completion machine_files mistakes reference replay usage)
  wattif_script_test(${name})
endforeach()
if(WATTIF_MPIS)
  wattif_script_test(demo)
endif()
