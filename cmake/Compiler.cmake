# SPDX-License-Identifier: BSD-3-Clause
# The language level, warnings and instrumentation that all targets share.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)
add_compile_options("$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;-Wshadow;-Wformat=2;-Wvla>"
                    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
# Fused multiply-adds would make predictions differ between processors.
add_compile_options($<$<COMPILE_LANGUAGE:C>:-ffp-contract=off>)
# A library in the user's process must not load what it does not call.
add_link_options(LINKER:--as-needed)
if(WATTIF_WERROR)
  add_compile_options($<$<COMPILE_LANGUAGE:C>:-Werror>)
endif()

if(WATTIF_SANITIZE)
  # Their reports need only line numbers, and the rest slows the build.
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -g1
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()
