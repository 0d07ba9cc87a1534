# SPDX-License-Identifier: BSD-3-Clause
wattif_unit_test(closed_forms test_support)
wattif_unit_test(random_programs test_support)
wattif_unit_test(interruptions test_support)
wattif_unit_test(traffic_matrix test_support)
wattif_script_test(attachments)
wattif_script_test(noise)
wattif_script_test(reference)
wattif_script_test(torus_forms)

# MPICH spins while it waits, so it gets no more processes than a small machine has cores.
set(most_openmpi 4)
set(most_mpich 2)
foreach(abi IN LISTS WATTIF_MPIS)
  wattif_test(parallel-${abi} bash ${CMAKE_CURRENT_SOURCE_DIR}/parallel.sh ${WATTIF_MPIRUN_${abi}}
              ${most_${abi}})
  set_tests_properties(replay/parallel-${abi} PROPERTIES RUN_SERIAL ON)
endforeach()
