# SPDX-License-Identifier: BSD-3-Clause
wattif_unit_test(clock_plan test_support)
wattif_unit_test(power_fit wattif_analyse)
wattif_script_test(priced)
wattif_script_test(traced)
if(openmpi IN_LIST WATTIF_MPIS)
  wattif_test(parallel bash ${CMAKE_CURRENT_SOURCE_DIR}/parallel.sh ${WATTIF_MPIRUN_openmpi})
endif()
