# SPDX-License-Identifier: BSD-3-Clause
file(GLOB harnesses CONFIGURE_DEPENDS harnesses/*.c)
add_library(fuzz_harnesses STATIC harness.c mutate.c replays.c runs.c traces.c ${harnesses}
                                  ${PROJECT_SOURCE_DIR}/src/cli/share/scenario.c)
target_include_directories(fuzz_harnesses PUBLIC ${PROJECT_SOURCE_DIR}/tests
                                          PRIVATE ${PROJECT_BINARY_DIR}/rooms/cli/src)
target_link_libraries(fuzz_harnesses PUBLIC wattif_campaign wattif_share)

add_executable(fuzz_seeded seeded.c)
target_link_libraries(fuzz_seeded PRIVATE fuzz_harnesses)
wattif_script_test(seeded)

if(CMAKE_C_FLAGS MATCHES fuzzer-no-link)
  add_executable(fuzzer libfuzzer.c)
  target_link_libraries(fuzzer PRIVATE fuzz_harnesses)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
