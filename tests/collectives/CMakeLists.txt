# SPDX-License-Identifier: BSD-3-Clause
add_library(collective_samples STATIC sample.c)
target_include_directories(collective_samples PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(collective_samples PUBLIC wattif_workload)

wattif_unit_test(properties collective_samples)
target_sources(properties_test PRIVATE execute.c)
wattif_unit_test(counts wattif_workload)

# The sets describe these releases; others choose differently.
pkg_check_modules(MODELLED_OPENMPI QUIET IMPORTED_TARGET ompi-c>=4.1 ompi-c<4.2)
pkg_check_modules(MODELLED_MPICH QUIET IMPORTED_TARGET mpich>=4.0 mpich<4.1 ucx)

if(WATTIF_HAVE_OPENMPI AND MODELLED_OPENMPI_FOUND)
  add_executable(openmpi_traffic openmpi_traffic.c traffic.c mpi_calls.c)
  target_link_libraries(openmpi_traffic PRIVATE collective_samples PkgConfig::MODELLED_OPENMPI)
  add_executable(openmpi_choices openmpi_choices.c)
  target_link_libraries(openmpi_choices PRIVATE collective_samples PkgConfig::MODELLED_OPENMPI
                                                ${CMAKE_DL_LIBS})
  set_target_properties(openmpi_choices PROPERTIES ENABLE_EXPORTS ON)
endif()
if(WATTIF_HAVE_MPICH AND MODELLED_MPICH_FOUND)
  add_executable(mpich_traffic mpich_traffic.c traffic.c mpi_calls.c)
  target_link_libraries(mpich_traffic PRIVATE collective_samples PkgConfig::MODELLED_MPICH
                                              ${CMAKE_DL_LIBS})
endif()
foreach(abi IN LISTS WATTIF_MPIS)
  wattif_script_test(real_mpi ${abi})
endforeach()
