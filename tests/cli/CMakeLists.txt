# SPDX-License-Identifier: BSD-3-Clause
foreach(name demo machine_files replay usage)
  wattif_script_test(${name})
endforeach()
