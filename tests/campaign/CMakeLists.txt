# SPDX-License-Identifier: BSD-3-Clause
wattif_script_test(measuring)
wattif_script_test(passthrough)
foreach(abi IN LISTS WATTIF_MPIS)
  wattif_script_test(launching ${abi})
  wattif_script_test(ranks ${abi})
endforeach()

# These do not depend on the ABI.
if(WATTIF_MPIS)
  list(GET WATTIF_MPIS -1 abi)
  wattif_script_test(failures ${abi})
  wattif_script_test(full_disk ${abi})
endif()
