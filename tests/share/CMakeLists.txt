# SPDX-License-Identifier: BSD-3-Clause
wattif_unit_test(share_calls wattif_share)
wattif_unit_test(share_properties wattif_share)
wattif_script_test(pool)
wattif_script_test(threads)

# ThreadSanitizer must see all the code, so the stress test has its own copy of the room.
include(CheckCSourceCompiles)
set(CMAKE_REQUIRED_FLAGS -fsanitize=thread)
check_c_source_compiles("int main(void) { return 0; }" WATTIF_HAS_TSAN)
unset(CMAKE_REQUIRED_FLAGS)
if(WATTIF_HAS_TSAN)
  set(room ${PROJECT_SOURCE_DIR}/src/share)
  file(GLOB sources CONFIGURE_DEPENDS ${room}/policies/*.c)
  foreach(name choice contexts decision hypervisor log plan policies reports snapshot speeds thread
               workers ../base/error ../base/text)
    list(APPEND sources ${room}/${name}.c)
  endforeach()
  add_executable(share_stress stress.c ${sources})
  target_include_directories(share_stress PRIVATE ${PROJECT_SOURCE_DIR}/src
                                                  ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(share_stress PRIVATE Threads::Threads m)
  target_compile_options(share_stress PRIVATE -fno-sanitize=all -fsanitize=thread -O1)
  target_link_options(share_stress PRIVATE -fno-sanitize=all -fsanitize=thread)
endif()
