# SPDX-License-Identifier: BSD-3-Clause
wattif_unit_test(events wattif_sense)

# AddressSanitizer has page faults of its own.
wattif_unit_test(kernel wattif_sense_guest)
target_compile_options(kernel_test PRIVATE -fno-sanitize=address)
target_link_options(kernel_test PRIVATE -fno-sanitize=address)
wattif_test(kernel-nobody kernel_test nobody)

wattif_unit_test(hardware wattif_sense)
target_sources(hardware_test PRIVATE pmu.c)
wattif_test(hardware-unknown-cpu hardware_test perf)

if(WATTIF_HAVE_PAPI AND PAPI_LIBRARY AND NOT WATTIF_SANITIZE)
  wattif_unit_test(beside_papi wattif_sense ${PAPI_LIBRARY})
  target_include_directories(beside_papi_test SYSTEM PRIVATE ${PAPI_INCLUDE_DIR})
  wattif_test(before_papi beside_papi_test before)
  wattif_test(after_papi beside_papi_test after)
endif()

wattif_script_test(library)
wattif_script_test(against_perf)
wattif_script_test(blocks gcc)
wattif_script_test(blocks clang)
