# SPDX-License-Identifier: BSD-3-Clause
wattif_unit_test(noise_pattern wattif_noise)
wattif_unit_test(sampler wattif_noise)
wattif_script_test(sampling)
wattif_script_test(making)
wattif_script_test(beside)
foreach(abi IN LISTS WATTIF_MPIS)
  wattif_test(talking-${abi} bash ${CMAKE_CURRENT_SOURCE_DIR}/talking.sh ${abi}
              ${WATTIF_MPIRUN_${abi}})
endforeach()
