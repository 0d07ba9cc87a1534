# SPDX-License-Identifier: BSD-3-Clause
# It stands for a user's program, so it is not sanitized.
add_executable(study_subject subject.c)
target_link_libraries(study_subject PRIVATE wattif::wattif)
target_compile_options(study_subject PRIVATE -fno-sanitize=all -fsanitize-coverage=trace-pc)
target_link_options(study_subject PRIVATE -fno-sanitize=all)

foreach(name own_core planning stored)
  wattif_script_test(${name})
endforeach()
