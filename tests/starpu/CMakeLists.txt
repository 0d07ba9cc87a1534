# SPDX-License-Identifier: BSD-3-Clause
if(TARGET wattif_starpu)
  add_executable(starpu_adapter_test adapter_test.c)
  target_include_directories(starpu_adapter_test PRIVATE ${PROJECT_SOURCE_DIR}/tests
                                                         ${PROJECT_BINARY_DIR}/rooms/base/src)
  target_link_libraries(starpu_adapter_test PRIVATE wattif::starpu PkgConfig::CMOCKA)
  wattif_script_test(starpu adapter)
endif()
if(TARGET factorise)
  wattif_script_test(starpu example)
endif()
