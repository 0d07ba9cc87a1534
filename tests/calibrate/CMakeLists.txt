# SPDX-License-Identifier: BSD-3-Clause
wattif_unit_test(fit wattif_campaign test_support)
wattif_script_test(command)
foreach(abi IN LISTS WATTIF_MPIS)
  wattif_script_test(real_mpi ${abi})
endforeach()
