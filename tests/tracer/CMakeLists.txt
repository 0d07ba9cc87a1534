# SPDX-License-Identifier: BSD-3-Clause
wattif_script_test(examples)
wattif_script_test(reference)
wattif_script_test(synthetic bigsim)
wattif_script_test(synthetic command)
wattif_script_test(synthetic edits)
if(openmpi IN_LIST WATTIF_MPIS)
  wattif_script_test(parallel)
  # Its processes wait for each other thousands of times, which takes minutes beside other tests.
  set_tests_properties(tracer/parallel PROPERTIES RUN_SERIAL ON)
endif()
